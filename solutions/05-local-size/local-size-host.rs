//! Dispatch just enough groups, and return an error if the device allows too few.

use gpu_core::{Gpu, Kernel, Result};

/// Returns `values`, each multiplied by `factor` in one dispatch.
pub fn multiply(gpu: &Gpu, kernel: &Kernel, values: &[f32], factor: f32) -> Result<Vec<f32>> {
    let data = gpu.buffer(values)?;
    let bindings = kernel.bind(&[(0, &data)])?;
    let n = values.len() as u32;
    let params = [factor.to_ne_bytes(), n.to_ne_bytes()].concat();

    let mut commands = gpu.commands();
    let [size, _, _] = kernel.workgroup_size();
    commands.dispatch(kernel, &bindings, &params, [n.div_ceil(size), 1, 1])?;
    gpu.submit(commands)?;
    gpu.read(&data)
}
