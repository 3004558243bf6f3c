//! The worked example of lesson {{n}}. Give it another interface than the exercises have, so that
//! pasting it does not pass.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let input = [1.0_f32, 2.0, 3.0, 4.0];
    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let numbers = gpu.buffer(&input)?;
    let bindings = kernel.bind(&[(0, &numbers)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?;
    let result = commands.copy_back(&numbers)?;
    gpu.submit(commands)?;
    gpu.wait()?;

    println!("{}", side_by_side(&gpu, &result.read()?, &input.map(|x| x + 1.0)));
    Ok(())
}
