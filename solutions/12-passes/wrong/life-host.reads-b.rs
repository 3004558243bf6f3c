// expect: wrong-output
// mistake: the result is one generation old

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
    let (a, b) = (gpu.buffer(cells)?, gpu.zeros::<u32>(cells.len())?);
    let a_to_b = kernel.bind(&[(0, &a), (1, &b)])?;
    let b_to_a = kernel.bind(&[(0, &b), (1, &a)])?;

    let groups = [size[0].div_ceil(8), size[1].div_ceil(8), 1];
    let mut commands = gpu.commands();
    for generation in 0..generations {
        let bindings = if generation % 2 == 0 { &a_to_b } else { &b_to_a };
        commands.dispatch(kernel, bindings, bytemuck::bytes_of(&size), groups)?;
    }
    gpu.submit(commands)?;
    gpu.read(&b)
}
