//! Have the supplied kernel add 1 to each element.
//! The lesson is in lessons/{{folder}}/README.md.

use gpu_core::{Gpu, Kernel, Result};

/// Returns `x`, with 1 added to each element on the device.
pub fn run(gpu: &Gpu, kernel: &Kernel, x: &[f32]) -> Result<Vec<f32>> {
    let input = gpu.buffer(x)?;
    let output = gpu.zeros::<f32>(x.len())?;
    let bindings = kernel.bind(&[(0, &input), (1, &output)])?;

    {{body}}
}
