// expect: host-failed
// mistake: the board visits the CPU between generations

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
    let mut cells = cells.to_vec();
    for _ in 0..generations {
        let (before, after) = (gpu.buffer(&cells)?, gpu.zeros::<u32>(cells.len())?);
        let bindings = kernel.bind(&[(0, &before), (1, &after)])?;
        let mut commands = gpu.commands();
        commands.dispatch(kernel, &bindings, bytemuck::bytes_of(&size), groups)?;
        gpu.submit(commands)?;
        cells = gpu.read(&after)?;
    }
    Ok(cells)
}
