//! Doubles eight numbers on the GPU, and prints them beside the CPU's.
//!
//! For eight numbers a CPU loop is thousands of times faster than this. The steps are the same for
//! eight million, and lesson 6 finds out where the GPU starts to win.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let input = [1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];

    // A real GPU if there is one, or else the simulator.
    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;

    // The GPU has its own memory. Copy the input there, and plug it into @binding(0).
    let numbers = gpu.buffer(&input)?;
    let bindings = kernel.bind(&[(0, &numbers)])?;

    let mut commands = gpu.commands(); // a list of work; nothing runs yet
    commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?; // one workgroup
    let result = commands.copy_back(&numbers)?;

    gpu.submit(commands)?; // hand the list over
    gpu.wait()?; // until the GPU is done
    let from_gpu = result.read()?;

    let from_cpu = input.map(|x| x * 2.0);
    println!("{}", side_by_side(&gpu, &from_gpu, &from_cpu));
    Ok(())
}
