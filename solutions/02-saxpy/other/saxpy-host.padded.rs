//! Packs the parameters as an array of words, padded to 16 bytes.

use gpu_core::{Gpu, Kernel, Result};

/// Returns a * x + b for each element of `x`.
pub fn saxpy(gpu: &Gpu, kernel: &Kernel, a: f32, x: &[f32], b: f32) -> Result<Vec<f32>> {
    let n = x.len() as u32;
    let input = gpu.buffer(x)?;
    let output = gpu.zeros::<f32>(x.len())?;
    let bindings = kernel.bind(&[(0, &input), (1, &output)])?;

    let params = [n, a.to_bits(), b.to_bits(), 0];
    let mut commands = gpu.commands();
    commands.dispatch(kernel, &bindings, bytemuck::bytes_of(&params), [n.div_ceil(64), 1, 1])?;
    let result = commands.copy_back(&output)?;
    gpu.submit(commands)?;
    gpu.wait()?;
    result.read()
}
