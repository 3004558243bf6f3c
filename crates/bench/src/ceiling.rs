//! A kernel that only copies. It measures the speed limit of memory, and it warms the GPU up.
//!
//! An idle GPU drops its clock within seconds, as while the CPU makes a large input, and needs a
//! good part of a second of work to raise it again. A few warm-up runs are not enough.

use std::time::{Duration, Instant};

use gpu_core::{Bindings, Gpu, Kernel, Result};

use crate::measure::{kernel_time, repeat};
use crate::report::Bandwidth;

const COPY: &str = "
    @group(0) @binding(0) var<storage, read> x: array<vec4f>;
    @group(0) @binding(1) var<storage, read_write> y: array<vec4f>;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = id.y * 4096 + id.x;
        y[i] = x[i];
    }";

/// Floats that one row of 16 groups copies.
const ROW: usize = 4 * 4096;
/// How long a GPU is given to raise its clock.
const WARM_UP: Duration = Duration::from_millis(1500);

pub(crate) struct Ceiling {
    gpu: Gpu,
    kernel: Kernel,
    bindings: Bindings,
    rows: u32,
    /// What a burst of copies takes when the GPU is warm.
    warm_burst: Duration,
}

impl Ceiling {
    /// Warms the GPU up and measures it.
    pub(crate) fn measure(gpu: &Gpu, patience: Duration) -> Result<(Self, Bandwidth)> {
        // Several times any GPU's cache. A software driver's speed means little at any size.
        let wanted = if gpu.is_hardware() { 1 << 26 } else { ROW };
        let rows = wanted.min(crate::room::buffer_limit(gpu) as usize / 4) / ROW;
        // Not zeros, which some GPUs compress.
        let values: Vec<_> = (0..rows * ROW).map(|i| i as f32).collect();
        let (x, y) = (gpu.buffer(&values)?, gpu.zeros::<f32>(values.len())?);
        let kernel = gpu.kernel(COPY)?;
        let bindings = kernel.bind(&[(0, &x), (1, &y)])?;
        let (gpu, rows) = (gpu.clone(), rows as u32);
        let mut ceiling = Self { gpu, kernel, bindings, rows, warm_burst: Duration::ZERO };
        ceiling.warm_up()?;
        let time = repeat(patience, || ceiling.copy(1))?;
        let bytes = 2 * size_of_val(values.as_slice()) as u64;
        Ok((ceiling, Bandwidth { bytes, time, gb_per_s: time.rate(bytes) }))
    }

    /// Keeps the GPU busy until it copies as fast as it did before.
    pub(crate) fn warm_up(&mut self) -> Result<()> {
        let started = Instant::now();
        while self.gpu.is_hardware() {
            let burst = self.copy(8)?;
            if burst <= self.warm_burst.mul_f64(1.03) {
                break;
            }
            // The first time, or on a laptop that has grown hot, this is as fast as it gets.
            if started.elapsed() > WARM_UP {
                self.warm_burst = burst;
                break;
            }
        }
        Ok(())
    }

    fn copy(&self, times: u32) -> Result<Duration> {
        let groups = [16, self.rows, 1];
        kernel_time(&self.gpu, |commands| {
            (0..times)
                .try_for_each(|_| commands.dispatch(&self.kernel, &self.bindings, &[], groups))
        })
    }
}
