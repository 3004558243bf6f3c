//! Whether the next size will fit, judged before its inputs are made.

use checker::Case;
use checker::case::Form;
use gpu_core::Gpu;

use crate::report::{Reason, Stop};
use crate::units::count;

/// The CPU holds a case's bytes this many times over: for the lesson, its loop, a tuned kernel's
/// copy, expected results, and what comes back.
const COPIES: f64 = 7.0;

/// What a case takes, for each of its elements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footprint {
    largest_buffer: f64,
    all: f64,
    /// Of the longest side of a texture, which grows with the root of the size.
    side_squared: f64,
}

impl Footprint {
    pub(crate) fn of(case: &Case, size: u32) -> Self {
        let (mut buffer, mut side) = (0, 0);
        for slot in &case.slots {
            buffer = buffer.max(slot.initial.bytes.len());
            if let Form::Texture(shape) = slot.form {
                side = side.max(shape.size[0].max(shape.size[1]));
            }
        }
        let size = f64::from(size);
        Self {
            largest_buffer: buffer as f64 / size,
            all: case.size() as f64 / size,
            side_squared: f64::from(side).powi(2) / size,
        }
    }

    /// Fails if a case of `size` elements is past the device's limits, or past `memory` bytes.
    pub(crate) fn check(self, gpu: &Gpu, size: u32, memory: Option<u64>) -> Result<(), Stop> {
        let scaled = |each: f64| (each * f64::from(size)) as u64;
        let stop = |reason, need: String| {
            Err(Stop::new(reason, format!("{} elements need {need}", count(size))))
        };
        let (buffer, limit) = (scaled(self.largest_buffer), gpu.buffer_limit());
        if buffer > limit {
            let (buffer, limit) = (count(buffer), count(limit));
            let need = format!("a buffer of {buffer} bytes, and this device allows {limit}");
            return stop(Reason::Limit, need);
        }
        let side = scaled(self.side_squared).isqrt();
        let limit = gpu.device().limits().max_texture_dimension_2d;
        if side > limit.into() {
            let need = format!("a texture {side} wide, and this device allows {limit}");
            return stop(Reason::Limit, need);
        }
        let needed = scaled(self.all * COPIES);
        if let Some(free) = memory.filter(|&free| needed > free) {
            let (needed, free) = (count(needed >> 20), count(free >> 20));
            return stop(
                Reason::Memory,
                format!("about {needed} MiB of memory, and {free} are free"),
            );
        }
        Ok(())
    }
}

/// The bytes that Linux can still give. It kills a process that takes more, where others swap.
pub(crate) fn free_memory() -> Option<u64> {
    let number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
    let read = |path| std::fs::read_to_string(path).ok();
    let machine = number(read("/proc/meminfo")?.split_once("MemAvailable:")?.1)? << 10;
    let container = read("/sys/fs/cgroup/memory.max").and_then(|text| number(&text));
    Some(machine.min(container.unwrap_or(u64::MAX)))
}
