//! Falls into the vec3 trap, and then climbs out: four points, sent packed and sent padded.

use bytemuck::{Pod, Zeroable};
use gpu_core::{Bindable, Gpu, Result};

/// A lone number fits into the gap after a vec3, so this struct needs no padding.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Ruler {
    direction: [f32; 3],
    zero: f32,
}

/// One element of an `array<vec3f>`, which takes 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Point {
    position: [f32; 3],
    _pad: f32,
}

fn main() -> Result<()> {
    let points = [[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0], [1.0, 1.0, 1.0]];
    let padded = points.map(|position| Point { position, _pad: 0.0 });

    let gpu = Gpu::open()?;
    println!("{}, packed: {:?}", gpu.heading(), measure(&gpu, &gpu.buffer(&points)?)?);
    println!("{}, padded: {:?}", gpu.heading(), measure(&gpu, &gpu.buffer(&padded)?)?);
    println!("CPU: {:?}", points.map(|[x, y, z]| 100.0 * x + 10.0 * y + z));
    Ok(())
}

fn measure(gpu: &Gpu, points: &dyn Bindable) -> Result<Vec<f32>> {
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    // Along this direction, a point's three numbers become the digits of its result.
    let ruler = gpu.uniform(&Ruler { direction: [100.0, 10.0, 1.0], zero: 0.0 })?;
    let lengths = gpu.zeros::<f32>(4)?;
    let bindings = kernel.bind(&[(0, &ruler), (1, points), (2, &lengths)])?;
    let mut commands = gpu.commands();
    commands.dispatch(&kernel, &bindings, &[], [1, 1, 1])?;
    gpu.submit(commands)?;
    gpu.read(&lengths)
}
