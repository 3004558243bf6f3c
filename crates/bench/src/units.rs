//! Sizes and times as people read them.

/// `4,194,304`.
pub fn count(value: impl Into<u64>) -> String {
    let mut text = value.into().to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// Microseconds to three figures, in the unit that suits them: `6.21 us`, `183 us`, `2.66 ms`.
pub fn time(microseconds: f64) -> String {
    let (value, unit) = match microseconds {
        ..999.5 => (microseconds, "us"),
        ..999_500.0 => (microseconds / 1e3, "ms"),
        _ => (microseconds / 1e6, "s"),
    };
    format!("{} {unit}", figure(value))
}

/// A number to three figures, or to the nearest whole number if it has more.
pub fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => count(value.round() as u64),
    }
}
