//! Counts the pixels of a mostly dark picture into eight bands of brightness.

use gpu_core::{Gpu, Result, side_by_side};

fn main() -> Result<()> {
    // A ramp from 0 to 1, cubed.
    let ramp = (0..=1000).map(|i| i as f32 / 1000.0);
    let pixels: Vec<f32> = ramp.map(|t| t * t * t).collect();

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let brightness = gpu.buffer(&pixels)?;
    // The kernel only adds, so the counts must start at zero. A second run would double them.
    let bands = gpu.zeros::<u32>(8)?;
    let bindings = kernel.bind(&[(0, &brightness), (1, &bands)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [(pixels.len() as u32).div_ceil(64), 1, 1])?;
    gpu.submit(commands)?;

    let mut from_cpu = [0_u32; 8];
    for pixel in pixels {
        from_cpu[((pixel * 8.0) as usize).min(7)] += 1;
    }
    println!("{}", side_by_side(&gpu, &gpu.read(&bands)?, &from_cpu));
    Ok(())
}
