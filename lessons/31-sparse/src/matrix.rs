//! The CPU's product of a sparse matrix and a vector.

use std::ops::Range;

use course_core::{Rng, unwritten};

use crate::{GROUP, LONG};

/// A way to compute the product. Only the first is right.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Right,
    XByRow,
    XByEntry,
    XByPlace,
    LastEntry,
    SkipsEmpty,
    SkipsLimit,
    SkipsLong,
    OneEntryEach,
    Overlapping,
    GlobalId,
    KeepsSum,
}

/// A matrix in CSR form, and the vector that it multiplies.
pub(crate) struct Product {
    pub row_starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
    pub x: Vec<f32>,
}

/// Quarters, whose products add exactly in any order. None is 0, so every entry counts.
fn quarters(rng: &mut Rng, count: u32) -> Vec<f32> {
    let mut numbers = rng.multiples(count, -8..=7, 0.25);
    numbers.iter_mut().filter(|number| **number == 0.0).for_each(|number| *number = 2.0);
    numbers
}

impl Product {
    /// A matrix whose rows have these numbers of entries.
    pub fn random(rng: &mut Rng, lengths: &[u32]) -> Self {
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let cols = 2 * longest + lengths.len() as u32;
        let (mut row_starts, mut columns) = (vec![0], Vec::new());
        for &length in lengths {
            // One column from each equal part of the row, so they rise and do not repeat.
            let part = cols / length.max(1);
            for place in 0..length {
                columns.push(place * part + rng.uint(0..=part - 1));
            }
            row_starts.push(columns.len() as u32);
        }
        let values = quarters(rng, columns.len() as u32);
        Self { row_starts, columns, values, x: quarters(rng, cols) }
    }

    fn sum(&self, row: usize, entries: Range<u32>, way: Way) -> f64 {
        let mut sum = 0.0;
        for (place, k) in (0..).zip(entries) {
            let column = match way {
                Way::XByRow => row,
                Way::XByEntry if k as usize >= self.x.len() => break,
                Way::XByEntry => k as usize,
                Way::XByPlace => place as usize,
                _ => self.columns[k as usize] as usize,
            };
            let times = if way == Way::Overlapping { GROUP.min(place + 1) } else { 1 };
            sum +=
                f64::from(self.values[k as usize]) * f64::from(self.x[column]) * f64::from(times);
        }
        sum
    }

    pub fn compute_into(&self, y: &mut [f32], way: Way) {
        let mut kept = 0.0;
        for (row, y) in y.iter_mut().enumerate() {
            let (start, end) = (self.row_starts[row], self.row_starts[row + 1]);
            let is_long = end - start > LONG;
            if row.is_multiple_of(GROUP as usize) {
                kept = 0.0;
            }
            *y = match way {
                Way::SkipsEmpty if start == end => unwritten(),
                Way::SkipsLimit if end - start == LONG => unwritten(),
                Way::SkipsLong if is_long => unwritten(),
                Way::LastEntry => self.sum(row, start..end.saturating_sub(1), way) as f32,
                Way::OneEntryEach => self.sum(row, start..end.min(start + GROUP), way) as f32,
                Way::Overlapping if !is_long => self.sum(row, start..end, Way::Right) as f32,
                Way::GlobalId if is_long => {
                    self.sum(row, start + row as u32 / GROUP * GROUP..end, way) as f32
                }
                Way::KeepsSum if is_long => {
                    kept += self.sum(row, start..end, way);
                    kept as f32
                }
                _ => self.sum(row, start..end, way) as f32,
            };
        }
    }

    pub fn compute(&self, way: Way) -> Vec<f32> {
        let mut y = vec![0.0; self.row_starts.len() - 1];
        self.compute_into(&mut y, way);
        y
    }
}
