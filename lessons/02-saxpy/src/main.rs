//! Converts 65 temperatures with a*x + b, sending a, b and the count as push constants.

use bytemuck::{Pod, Zeroable};
use gpu_core::{Gpu, Result, side_by_side};

/// The shader's `Scale`, field for field. Only the bytes travel, so the order is all that counts.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Scale {
    slope: f32,
    offset: f32,
    count: u32,
}

fn main() -> Result<()> {
    let input: Vec<f32> = (0..65).map(|i| i as f32 * 2.5 - 40.0).collect();

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;

    // The results go to a second buffer, so the input survives.
    let celsius = gpu.buffer(&input)?;
    let fahrenheit = gpu.zeros::<f32>(input.len())?;
    let bindings = kernel.bind(&[(0, &celsius), (1, &fahrenheit)])?;

    let scale = Scale { slope: 1.8, offset: 32.0, count: input.len() as u32 };
    let groups = scale.count.div_ceil(64); // 2 groups: 128 invocations for 65 elements
    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, bytemuck::bytes_of(&scale), [groups, 1, 1])?;
    let result = commands.copy_back(&fahrenheit)?;
    gpu.submit(commands)?;
    gpu.wait()?;

    let from_cpu: Vec<f32> = input.iter().map(|x| scale.slope * x + scale.offset).collect();
    println!("{}", side_by_side(&gpu, &result.read()?, &from_cpu));
    Ok(())
}
