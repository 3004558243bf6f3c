//! A kernel that only copies. It measures the speed limit of memory, and it warms the GPU up.
//!
//! An idle GPU drops its clock within seconds, as while the CPU makes a large input, and needs a
//! good part of a second of work to raise it again. A few warm-up runs are not enough.

use std::time::{Duration, Instant};

use gpu_core::{Bindings, Commands, Gpu, Kernel, Result};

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

/// One long chain of arithmetic. Its time follows the clock even where memory's does not.
const CHAIN: &str = "
    @group(0) @binding(0) var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(1)
    fn main() {
        var value = y[0];
        for (var i = 0; i < 30000; i++) { value = value * 0.5 + 1.0; }
        y[0] = value;
    }";

/// Floats that one row of 16 groups copies.
const ROW: usize = 4 * 4096;
/// How long a GPU is given to raise its clock.
const WARM_UP: Duration = Duration::from_secs(2);

pub(crate) struct Ceiling {
    gpu: Gpu,
    copy: (Kernel, Bindings),
    chain: (Kernel, Bindings),
    rows: u32,
    /// What a burst of both kernels takes when the GPU is warm.
    warm_burst: Duration,
}

impl Ceiling {
    /// Warms the GPU up and measures it.
    pub(crate) fn measure(gpu: &Gpu, patience: Duration) -> Result<(Self, Bandwidth)> {
        // Several times any GPU's cache. A software driver's speed means little at any size.
        let wanted = if gpu.is_hardware() { 1 << 26 } else { ROW };
        let rows = wanted.min(gpu.buffer_limit() as usize / 4) / ROW;
        // Not zeros, which some GPUs compress.
        let values: Vec<f32> = checker::case::Data::ramp(rows * ROW).items();
        let (x, y) = (gpu.buffer(&values)?, gpu.zeros::<f32>(values.len())?);
        let (copy, chain) = (gpu.kernel(COPY)?, gpu.kernel(CHAIN)?);
        let bindings = (copy.bind(&[(0, &x), (1, &y)])?, chain.bind(&[(0, &y)])?);
        let mut ceiling = Self {
            gpu: gpu.clone(),
            copy: (copy, bindings.0),
            chain: (chain, bindings.1),
            rows: rows as u32,
            warm_burst: Duration::ZERO,
        };
        ceiling.warm_up()?;
        let time = repeat(patience, || kernel_time(gpu, |commands| ceiling.copy(commands)))?;
        let bytes = 2 * size_of_val(values.as_slice()) as u64;
        Ok((ceiling, Bandwidth { bytes, time, gb_per_s: time.rate(bytes) }))
    }

    /// Measures on a warm GPU, and again if it turns out to have slowed down meanwhile.
    pub(crate) fn while_warm<T, E: From<gpu_core::Error>>(
        &mut self,
        mut measure: impl FnMut() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.warm_up()?;
        for _ in 0..2 {
            let measured = measure()?;
            if self.warm_up()? {
                return Ok(measured);
            }
        }
        measure()
    }

    /// Keeps the GPU busy until it is as fast as it has been. Returns whether it already was.
    fn warm_up(&mut self) -> Result<bool> {
        if !self.gpu.is_hardware() {
            return Ok(true);
        }
        let (started, mut best, mut bursts) = (Instant::now(), Duration::MAX, 0);
        while best > self.warm_burst.mul_f64(1.03) && started.elapsed() < WARM_UP {
            best = best.min(kernel_time(&self.gpu, |commands| {
                (0..4).try_for_each(|_| self.copy(commands))?;
                commands.dispatch(&self.chain.0, &self.chain.1, &[], [1; 3])
            })?);
            bursts += 1;
        }
        // The first time, or on a laptop that has grown hot, this is as fast as it gets.
        if best < self.warm_burst || started.elapsed() >= WARM_UP {
            self.warm_burst = best;
        }
        // One slow burst may be another program's doing.
        Ok(bursts <= 2)
    }

    fn copy(&self, commands: &mut Commands) -> Result<()> {
        commands.dispatch(&self.copy.0, &self.copy.1, &[], [16, self.rows, 1])
    }
}
