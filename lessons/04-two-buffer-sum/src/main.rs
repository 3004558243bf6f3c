//! Adds one buffer to another, and shows how each reaches its place in the kernel.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let bills = [12.0_f32, 30.5, 8.25, 100.0, 47.0, 5.5];
    let tips = [2.0_f32, 4.5, 1.0, 15.0, 0.0, 0.5];

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;

    // Each pair is a @binding number from the shader, and the buffer that goes there.
    let bill_buffer = gpu.buffer(&bills)?;
    let tip_buffer = gpu.buffer(&tips)?;
    let bindings = kernel.bind(&[(0, &bill_buffer), (1, &tip_buffer)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?;
    // Only the buffer that the kernel wrote is worth the trip back.
    let result = commands.copy_back(&bill_buffer)?;
    gpu.submit(commands)?;
    gpu.wait()?;

    let from_cpu: Vec<f32> = bills.iter().zip(tips).map(|(bill, tip)| bill + tip).collect();
    println!("{}", side_by_side(&gpu, &result.read()?, &from_cpu));
    Ok(())
}
