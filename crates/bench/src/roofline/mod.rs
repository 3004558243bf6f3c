//! The roofline model: a kernel is no faster than the device's memory and its arithmetic allow.
//!
//! These types are also the JSON: fields may be added, but never renamed.

mod labels;
mod list;
mod marks;
mod plot;

use serde::Serialize;

pub use crate::peak::Peak;
use crate::report::{Bandwidth, Sweep};
use crate::{Field, simulate};

/// A device's two speed limits, and where each kernel stands below them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Roofline {
    /// The speed limit of memory, which is the speed of a copy.
    pub gb_per_s: f64,
    /// The speed limit of f32 arithmetic.
    pub peak: Peak,
    /// Each kernel that was timed.
    pub kernels: Vec<Standing>,
}

/// One kernel, at the largest size that it reached.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The exercise's id.
    pub exercise: String,
    /// The name of its series.
    pub name: String,
    /// Elements.
    pub size: u32,
    /// The inputs once and the results once, over the kernel's time.
    pub gb_per_s: f64,
    /// Its arithmetic intensity: floating-point operations for each of those bytes. It is 0 for a
    /// kernel that has none, and missing if they could not be counted.
    pub flops_per_byte: Option<f64>,
    /// Whether the simulator counted that at a small size, because the lesson gives no formula.
    pub is_estimate: bool,
    /// Its speed of arithmetic.
    pub gflop_per_s: Option<f64>,
    /// Its speed over that of the lower roof. Data in a cache and matrix units can pass 1.
    pub share_of_roof: f64,
    #[serde(skip)]
    short_name: String,
}

impl Roofline {
    /// The two roofs, with no kernels yet.
    pub fn new(copy: Bandwidth, peak: Peak) -> Self {
        Self { gb_per_s: copy.gb_per_s, peak, kernels: Vec::new() }
    }

    /// The arithmetic intensity at which the two roofs meet.
    pub fn ridge(&self) -> f64 {
        self.peak.gflop_per_s / self.gb_per_s
    }

    /// Adds the kernels of `field` that `sweep` has timed.
    pub fn add(&mut self, field: &Field, sweep: &Sweep) {
        let timed = sweep.kernels.iter().zip(&field.entries).filter_map(|(series, (_, entry))| {
            // A clock that was too coarse to see the kernel gives it no speed.
            let last = series.points.last().filter(|point| point.gb_per_s > 0.0);
            Some((series, last?, entry.as_ref().ok()?))
        });
        // A kernel must not look faster for doing operations that the work does not need.
        let estimated = timed.clone().filter(|(_, point, _)| point.gflop_per_s.is_none());
        let counted =
            estimated.map(|(_, point, kernel)| simulate::intensity(field, kernel, point.size));
        let estimate = counted.flatten().reduce(f64::min);
        for (series, point, _) in timed {
            let flops_per_byte = point.gflop_per_s.map(|speed| speed / point.gb_per_s).or(estimate);
            let gflop_per_s = flops_per_byte.map(|intensity| intensity * point.gb_per_s);
            let of_peak = gflop_per_s.unwrap_or(0.0) / self.peak.gflop_per_s;
            self.kernels.push(Standing {
                exercise: sweep.id.clone(),
                name: series.name.clone(),
                size: point.size,
                gb_per_s: point.gb_per_s,
                flops_per_byte,
                is_estimate: point.gflop_per_s.is_none(),
                gflop_per_s,
                share_of_roof: of_peak.max(point.gb_per_s / self.gb_per_s),
                short_name: series.short_name(),
            });
        }
    }
}

impl Standing {
    /// Its intensity and its speed, if it has a place on logarithmic axes.
    fn place(&self) -> Option<[f64; 2]> {
        Some([self.flops_per_byte.filter(|&intensity| intensity > 0.0)?, self.gflop_per_s?])
    }

    fn title(&self) -> String {
        format!("{}, {}", self.exercise, self.short_name)
    }
}
