//! Run Life for many generations, and keep the board on the device until the end.
//! The lesson is in lessons/12-passes/README.md.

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
    // TODO: upload once, record a dispatch for each generation, and read back once.
    todo!()
}
