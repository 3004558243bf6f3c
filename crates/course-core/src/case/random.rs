//! Inputs for cases: seeded ones, and those that random numbers miss.

use std::ops::RangeInclusive;

/// The random numbers of one exercise. The same seed gives the same numbers on every machine.
pub struct Rng(fastrand::Rng);

impl Rng {
    /// Starts the sequence that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// An integer in `range`.
    pub fn uint(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.0.u32(range)
    }

    /// An odd size in `range`, which no usual workgroup size divides.
    pub fn ragged(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.uint(range.start() / 2..=(range.end() - 1) / 2) * 2 + 1
    }

    /// A float in `range`.
    pub fn float(&mut self, range: RangeInclusive<f32>) -> f32 {
        range.start() + self.0.f32() * (range.end() - range.start())
    }

    /// `count` integers in `range`.
    pub fn uints(&mut self, count: u32, range: RangeInclusive<u32>) -> Vec<u32> {
        (0..count).map(|_| self.uint(range.clone())).collect()
    }

    /// `count` floats in `range`.
    pub fn floats(&mut self, count: u32, range: RangeInclusive<f32>) -> Vec<f32> {
        (0..count).map(|_| self.float(range.clone())).collect()
    }

    /// `count` floats that are whole numbers, so that their sums are exact in any order.
    pub fn whole_floats(&mut self, count: u32, range: RangeInclusive<i32>) -> Vec<f32> {
        (0..count).map(|_| self.0.i32(range.clone()) as f32).collect()
    }

    /// Whole numbers from `range`, each times `step`. If that is a power of two, they are exact.
    pub fn multiples(&mut self, count: u32, range: RangeInclusive<i32>, step: f32) -> Vec<f32> {
        let mut all = self.whole_floats(count, range);
        all.iter_mut().for_each(|value| *value *= step);
        all
    }

    /// `values` with about a third of them set to zero.
    pub fn with_zeros<T: Default>(&mut self, mut values: Vec<T>) -> Vec<T> {
        values.iter_mut().filter(|_| self.uint(0..=2) == 0).for_each(|value| *value = T::default());
        values
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // Not `fastrand`'s own, whose result depends on the width of `usize`.
        for last in 1..items.len() {
            items.swap(last, self.uint(0..=last as u32) as usize);
        }
    }
}

/// Values and thresholds that only an exact comparison of floats gets right.
pub fn close_calls() -> [(Vec<f32>, f32); 4] {
    [0.0, 0.75, -2.5, 3e10_f32].map(|threshold| {
        // A GPU may take a number below 1.2e-38 as 0.
        let (above, below) = match threshold {
            0.0 => (1e-30, -1e-30),
            _ => (threshold.next_up(), threshold.next_down()),
        };
        (vec![above, threshold, -1e30, below, -0.0, above, 1e30, 0.0, above, 0.5], threshold)
    })
}
