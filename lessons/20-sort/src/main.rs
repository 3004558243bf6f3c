//! Sorts eight numbers with six dispatches, each of which puts four pairs in order.

use gpu_core::{Gpu, Result, side_by_side};

/// The bitonic network for eight. No index appears twice in a step, so nothing races.
const STEPS: [[[u32; 2]; 4]; 6] = [
    [[0, 1], [2, 3], [4, 5], [6, 7]], // span 2, gap 1: mirror
    [[0, 3], [1, 2], [4, 7], [5, 6]], // span 4, gap 2: mirror
    [[0, 1], [2, 3], [4, 5], [6, 7]], // span 4, gap 1
    [[0, 7], [1, 6], [2, 5], [3, 4]], // span 8, gap 4: mirror
    [[0, 2], [1, 3], [4, 6], [5, 7]], // span 8, gap 2
    [[0, 1], [2, 3], [4, 5], [6, 7]], // span 8, gap 1
];

fn main() -> Result<()> {
    let input = [6_u32, 3, 8, 1, 7, 2, 5, 4];

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let numbers = gpu.buffer(&input)?;

    // Each dispatch sees what the last one wrote, so all six go in one submit.
    let mut commands = gpu.commands();
    for pairs in STEPS {
        let bindings = kernel.bind(&[(0, &numbers), (1, &gpu.buffer(&pairs)?)])?;
        commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?;
    }
    gpu.submit(commands)?;

    let mut from_cpu = input;
    from_cpu.sort_unstable();
    println!("{}", side_by_side(&gpu, &gpu.read(&numbers)?, &from_cpu));
    Ok(())
}
