//! The table that every worked example ends with.

use std::fmt::Display;

use crate::Gpu;

/// The device's name, its first results beside the CPU's, and the largest difference of all.
pub fn side_by_side<T: Copy + Display + Into<f64>>(gpu: &Gpu, device: &[T], cpu: &[T]) -> String {
    const ROWS: usize = 8;
    let mut lines = vec![match gpu.simulator_handle() {
        Some(_) => "No GPU was found, so this ran on the simulator.".to_owned(),
        None => format!("This ran on {}.", gpu.name()),
    }];
    lines.push(format!("{:>5} {:>12} {:>12}", "i", gpu.heading(), "CPU"));
    let pairs = || device.iter().zip(cpu);
    let rows = pairs().take(ROWS).enumerate();
    lines.extend(rows.map(|(i, (got, want))| format!("{i:>5} {got:>12} {want:>12}")));

    // `total_cmp` puts NaN above every number, where `f64::max` would hide it.
    let differences = pairs().map(|(&got, &want)| (got.into() - want.into()).abs());
    let largest = differences.max_by(f64::total_cmp).unwrap_or(0.0) as f32;
    lines.push(match (device.len(), cpu.len()) {
        (got, want) if got != want => format!("{got} values came back, but the CPU has {want}"),
        (1, _) => format!("1 value, difference {largest}"),
        (count, _) => format!("{count} values, largest difference {largest}"),
    });
    lines.join("\n")
}
