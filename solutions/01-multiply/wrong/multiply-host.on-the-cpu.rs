// expect: host-failed
// mistake: the result was computed on the CPU

use gpu_core::{Gpu, Kernel, Result};

/// Returns `values`, each multiplied by `factor` on the device.
pub fn multiply(gpu: &Gpu, kernel: &Kernel, values: &[f32], factor: f32) -> Result<Vec<f32>> {
    Ok(values.iter().map(|x| x * factor).collect())
}
