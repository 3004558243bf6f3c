//! Gives every kernel the same list of bindings, and submits twice.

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
    let bind = |kernel: &Kernel| kernel.bind(&[(0, x), (1, count), (2, roots), (3, &groups)]);
    let Kernels { pick, plan, root } = kernels;

    let mut commands = gpu.commands();
    commands.dispatch(pick, &bind(pick)?, &[], [(x.len() as u32).div_ceil(64), 1, 1])?;
    commands.dispatch(plan, &bind(plan)?, &[], [1; 3])?;
    gpu.submit(commands)?;

    let mut commands = gpu.commands();
    commands.dispatch_indirect(root, &bind(root)?, &[], &groups)?;
    gpu.submit(commands)
}
