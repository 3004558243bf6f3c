//! Adds the numbers 1 to 512 with a kernel that adds eight: 512 become 64, then 8, then 1.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let input: Vec<u32> = (1..=512).collect();

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;

    // No barrier spans workgroups, so their totals meet in the next dispatch.
    let mut commands = gpu.commands();
    let mut numbers = gpu.buffer(&input)?;
    while numbers.len() > 1 {
        let totals = gpu.zeros::<u32>(numbers.len() / 8)?;
        let bindings = kernel.bind(&[(0, &numbers), (1, &totals)])?;
        commands.dispatch(&kernel, &bindings, &[], [totals.len() as u32, 1, 1])?;
        numbers = totals;
    }
    gpu.submit(commands)?;

    let from_cpu: u32 = input.iter().sum();
    println!("{}", side_by_side(&gpu, &gpu.read(&numbers)?, &[from_cpu]));
    Ok(())
}
