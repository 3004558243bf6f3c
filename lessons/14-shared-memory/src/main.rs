//! Rotates each block of four numbers in place, through workgroup memory.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let input: Vec<u32> = (0..8).map(|i| 10 * i).collect();

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let numbers = gpu.buffer(&input)?;
    // The tile has no binding: the host can neither fill it nor read it.
    let bindings = kernel.bind(&[(0, &numbers)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [2, 1, 1])?;
    gpu.submit(commands)?;

    let mut from_cpu = input;
    from_cpu.chunks_mut(4).for_each(|block| block.rotate_left(1));
    println!("{}", side_by_side(&gpu, &gpu.read(&numbers)?, &from_cpu));
    Ok(())
}
