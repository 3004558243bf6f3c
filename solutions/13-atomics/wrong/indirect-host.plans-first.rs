// expect: wrong-output
// mistake: `root` ran on no elements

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
    let groups = gpu.zeros::<u32>(3)?;
    let pick = kernels.pick.bind(&[(0, x), (1, count), (2, roots)])?;
    let plan = kernels.plan.bind(&[(1, count), (3, &groups)])?;
    let root = kernels.root.bind(&[(1, count), (2, roots)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&kernels.plan, &plan, &[], [1, 1, 1])?;
    commands.dispatch(&kernels.pick, &pick, &[], [x.len().div_ceil(64) as u32, 1, 1])?;
    commands.dispatch_indirect(&kernels.root, &root, &[], &groups)?;
    gpu.submit(commands)
}
