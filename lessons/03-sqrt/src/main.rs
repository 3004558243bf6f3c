//! Takes square roots on the GPU, and shows why `==` is the wrong way to compare them.

use approx::abs_diff_eq;
use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let input = [2.0_f32, 3.0, 4.0, 7.0, 10.0, 49.0, 1000.0, 9999.0];

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let numbers = gpu.buffer(&input)?;
    let bindings = kernel.bind(&[(0, &numbers)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?;
    gpu.submit(commands)?;
    let from_gpu = gpu.read(&numbers)?; // copies back, waits and reads

    let from_cpu = input.map(f32::sqrt);
    println!("{}", side_by_side(&gpu, &from_gpu, &from_cpu));

    let pairs = || from_gpu.iter().zip(&from_cpu);
    let equal = pairs().filter(|(gpu, cpu)| gpu == cpu).count();
    let close = pairs().filter(|(gpu, cpu)| abs_diff_eq!(gpu, cpu, epsilon = 0.0001)).count();
    println!("{equal} are equal, and {close} are within 0.0001");
    Ok(())
}
