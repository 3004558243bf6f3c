//! Paints 256 x 256 texels with 32 x 32 groups, and then again with groups that are too small.

use gpu_core::wgpu::TextureFormat;
use gpu_core::{Gpu, Result, TextureShape};

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let wgsl = include_str!("../example.wgsl");

    let texels = paint(&gpu, wgsl)?;
    println!("{:<12}{:<22}CPU", "texel", gpu.heading());
    for (x, y) in [(0, 0), (255, 0), (100, 50), (255, 255)] {
        let (place, from_gpu) = (format!("({x}, {y})"), format!("{:?}", texels[y * 256 + x]));
        println!("{place:<12}{from_gpu:<22}{:?}", [x, y, 0, 255]);
    }

    // The host knows nothing of this change, and still dispatches 32 x 32 groups.
    let smaller = paint(&gpu, &wgsl.replace("@workgroup_size(8, 8)", "@workgroup_size(4, 4)"))?;
    for (size, texels) in [("8 x 8", texels), ("4 x 4", smaller)] {
        let painted = texels.iter().filter(|[.., alpha]| *alpha == 255).count();
        println!("32 x 32 groups of {size} painted {painted} of {} texels", texels.len());
    }
    Ok(())
}

fn paint(gpu: &Gpu, wgsl: &str) -> Result<Vec<[u8; 4]>> {
    let kernel = gpu.kernel(wgsl)?;
    let canvas = gpu.blank_texture(TextureShape::flat(256, 256, TextureFormat::Rgba8Unorm))?;
    let bindings = kernel.bind(&[(0, &canvas)])?;
    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [32, 32, 1])?;
    gpu.submit(commands)?;
    Ok(bytemuck::pod_collect_to_vec(&gpu.read_texture(&canvas)?))
}
