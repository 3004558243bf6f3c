//! Chain three kernels, and let the device size the last dispatch from its own counter.
//! The lesson is in lessons/13-atomics/README.md.

use gpu_core::{Buffer, Gpu, Kernel, Result};

/// None of them has push constants.
pub struct Kernels {
    /// Appends the positive elements of `x` (binding 0) to `roots` (2), and counts them in `count`
    /// (1). Its groups have 64 invocations.
    pub pick: Kernel,
    /// Reads `count` (1), and writes the three group counts that `root` needs to `groups` (3).
    pub plan: Kernel,
    /// Replaces the first `count` (1) elements of `roots` (2) with their square roots.
    pub root: Kernel,
}

/// Submits the work that fills `count`, which starts at 0, and `roots`, which is as long as `x`.
pub fn roots_of_positives(
    gpu: &Gpu,
    kernels: &Kernels,
    x: &Buffer<f32>,
    count: &Buffer<u32>,
    roots: &Buffer<f32>,
) -> Result<()> {
    // TODO: record the three dispatches and submit them. Read nothing back.
    todo!()
}
