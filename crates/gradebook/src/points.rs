//! Points, counted in hundredths so that sums are exact.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::refuse;

/// A number of points, to two decimal places. A whole one is written with no fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const HUNDREDTH: Self = Self(1);
    pub(crate) const ONE: Self = Self(100);

    /// Gives `None` for a negative number, or one with more than two decimal places.
    pub(crate) fn exactly(value: f64) -> Option<Self> {
        let nearest = Self::nearest(value);
        ((0.0..1e9).contains(&value) && (nearest.value() - value).abs() < 1e-7).then_some(nearest)
    }

    pub(crate) fn nearest(value: f64) -> Self {
        Self((value * 100.0).round() as u64)
    }

    pub(crate) fn value(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub(crate) fn hundredths(self) -> u64 {
        self.0
    }

    pub(crate) fn is_whole(self) -> bool {
        self.0.is_multiple_of(100)
    }

    /// To the nearest whole point, for the public fields that hold no fraction.
    pub(crate) fn rounded(self) -> u32 {
        u32::try_from((self.0 + 50) / 100).unwrap_or(u32::MAX)
    }

    /// `part / whole` of these points, to the nearest `step`. A half is rounded up.
    pub(crate) fn share(self, part: u64, whole: u64, step: Self) -> Self {
        let divisor = u128::from(whole.max(1)) * u128::from(step.0);
        let steps = (2 * u128::from(self.0) * u128::from(part) + divisor) / (2 * divisor);
        Self(steps as u64 * step.0)
    }

    /// These points without `other`, and never below zero.
    pub(crate) fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<u32> for Points {
    fn from(whole: u32) -> Self {
        Self(u64::from(whole) * 100)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.is_whole() {
            true => to.serialize_u64(self.0 / 100),
            false => to.serialize_f64(self.value()),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let expected = "expected points such as 10 or 2.5, with at most two decimal places";
        Self::exactly(f64::deserialize(from)?).ok_or_else(|| de::Error::custom(expected))
    }
}

/// Refuses a `value` of the assignment file that is no percentage.
pub(crate) fn check_percentage(key: &str, value: f64) -> crate::Result<()> {
    if !(0.0..=100.0).contains(&value) {
        refuse!("{key} is {value}. Give a percentage, from 0 to 100.");
    }
    Ok(())
}
