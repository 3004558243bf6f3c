//! Build a runner in plain wgpu that compiles and allocates once, and runs many times.
//! The lesson is in lessons/07-raw-wgpu/README.md.

use wgpu::BufferUsages;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs one kernel on one input after another.
pub struct Runner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    // TODO: add all that `run` needs and that can be made once.
}

impl Runner {
    /// Prepares for inputs of up to `capacity` values, which may be 0.
    ///
    /// `wgsl` has the entry point `main`, groups of 64, and an `array<u32>` at binding 0.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, wgsl: &str, capacity: usize) -> Self {
        // TODO: make the pipeline, the buffers and the bind group.

        // A clone of a wgpu object is another handle to the same thing.
        Self { device: device.clone(), queue: queue.clone() }
    }

    /// Returns what the kernel makes of `values`, which may be empty.
    pub fn run(&mut self, values: &[u32]) -> Result<Vec<u32>> {
        // TODO: upload, dispatch, copy, submit, map, wait, read and unmap.
        todo!()
    }
}
