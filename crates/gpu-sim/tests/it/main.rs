//! Tests of the simulator, all through wgpu's own interface.

mod backend;
mod gpu;
mod kernels;
