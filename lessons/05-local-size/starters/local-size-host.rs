//! Dispatch just enough groups, and return an error if the device allows too few.
//! The lesson is in lessons/05-local-size/README.md.

use gpu_core::{Gpu, Kernel, Result};

/// Returns `values`, each multiplied by `factor` in one dispatch.
pub fn multiply(gpu: &Gpu, kernel: &Kernel, values: &[f32], factor: f32) -> Result<Vec<f32>> {
    let data = gpu.buffer(values)?;
    let bindings = kernel.bind(&[(0, &data)])?;
    let n = values.len() as u32;
    let params = [factor.to_ne_bytes(), n.to_ne_bytes()].concat();

    let mut commands = gpu.commands();
    // TODO: ask the kernel for its workgroup size, and record a dispatch that covers n elements.
    gpu.submit(commands)?;
    gpu.read(&data)
}
