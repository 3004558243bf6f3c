//! Swaps the buffers themselves, and binds and submits for each generation.

use gpu_core::{Gpu, Kernel, Result};

/// Returns the board as it is `generations` later, which may be 0.
///
/// `kernel` computes one generation from binding 0 into binding 1. Its groups are 8 x 8, and its
/// push constants are `size`: the width, then the height.
pub fn evolve(
    gpu: &Gpu,
    kernel: &Kernel,
    cells: &[u32],
    size: [u32; 2],
    generations: u32,
) -> Result<Vec<u32>> {
    let groups = [size[0].div_ceil(8), size[1].div_ceil(8), 1];
    let (mut now, mut next) = (gpu.buffer(cells)?, gpu.buffer(cells)?);
    for _ in 0..generations {
        let bindings = kernel.bind(&[(0, &now), (1, &next)])?;
        let mut commands = gpu.commands();
        commands.dispatch(kernel, &bindings, bytemuck::cast_slice(&size), groups)?;
        gpu.submit(commands)?;
        std::mem::swap(&mut now, &mut next);
    }
    gpu.read(&now)
}
