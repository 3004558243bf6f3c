//! Lets 100 invocations count and collect the multiples of 13.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;

    // To the host, an atomic is a plain u32. The list has room for the worst case: everything.
    let total = gpu.zeros::<u32>(1)?;
    let found = gpu.zeros::<u32>(100)?;
    let bindings = kernel.bind(&[(0, &total), (1, &found)])?;
    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [4, 1, 1])?;
    gpu.submit(commands)?;

    let count = gpu.read(&total)?[0] as usize;
    let mut from_gpu = gpu.read_range(&found, 0..count)?;
    from_gpu.sort(); // the order may differ in every run

    let from_cpu: Vec<u32> = (0..100).step_by(13).collect();
    println!("{}", side_by_side(&gpu, &from_gpu, &from_cpu));
    Ok(())
}
