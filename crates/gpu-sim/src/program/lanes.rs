//! Sets of lanes, and the registers that hold a word for each lane.

use std::cell::Cell;
use std::ops::Range;

use super::Reg;
use crate::limits::WORKGROUP_INVOCATIONS;

const MOST: usize = WORKGROUP_INVOCATIONS as usize;

static NUMBERS: [u16; MOST] = {
    let (mut numbers, mut i) = ([0; MOST], 0);
    while i < MOST {
        numbers[i] = i as u16;
        i += 1;
    }
    numbers
};

/// One register: a word for each lane.
pub type Row = [Cell<u32>];

/// All the registers of a workgroup. Cells let an operation hold its inputs and output at once.
#[derive(Clone, Copy)]
pub struct Registers<'a> {
    pub cells: &'a [Cell<u32>],
    pub lanes: usize,
    /// How many registers lie below 0.
    pub fixed: i32,
}

impl<'a> Registers<'a> {
    /// The position of a register's first cell.
    #[inline]
    pub fn start(&self, reg: Reg) -> usize {
        (reg + self.fixed) as usize * self.lanes
    }

    #[inline]
    pub fn row(&self, reg: Reg) -> &'a Row {
        &self.cells[self.start(reg)..][..self.lanes]
    }

    #[inline(always)]
    pub fn part(&self, reg: Reg, lanes: &Range<usize>) -> &'a Row {
        &self.cells[self.start(reg) + lanes.start..][..lanes.end - lanes.start]
    }

    #[inline]
    pub fn get(&self, reg: Reg, lane: u16) -> u32 {
        self.cells[self.start(reg) + usize::from(lane)].get()
    }

    #[inline]
    pub fn set(&self, reg: Reg, lane: u16, word: u32) {
        self.cells[self.start(reg) + usize::from(lane)].set(word);
    }
}

/// A set of lanes, one bit each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mask([u64; MOST / 64]);

impl Mask {
    pub fn of(lanes: Range<usize>) -> Self {
        let mut mask = Self::default();
        lanes.for_each(|lane| mask.0[lane / 64] |= 1 << (lane % 64));
        mask
    }

    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn with(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    /// The lanes of one word of a mask in which `condition` holds, out of `among`.
    #[inline]
    pub fn holding(condition: &Row, word: usize, among: u64) -> u64 {
        static BITS: [u32; 32] = {
            let (mut bits, mut i) = ([0; 32], 0);
            while i < 32 {
                bits[i] = 1 << i;
                i += 1;
            }
            bits
        };
        let half = |start: usize, among: u32| {
            if among == 0 {
                return 0;
            }
            let cells = &condition[start..];
            if among.is_power_of_two() {
                return u64::from(among * (cells[among.trailing_zeros() as usize].get() & 1));
            }
            let add =
                |all, (cell, bit): (&Cell<u32>, &u32)| all | bit & (cell.get() & 1).wrapping_neg();
            let all = match cells.first_chunk::<32>() {
                Some(cells) => cells.iter().zip(&BITS).fold(0, add),
                None => cells.iter().zip(&BITS).fold(0, add),
            };
            u64::from(all & among)
        };
        half(word * 64, among as u32) | half(word * 64 + 32, (among >> 32) as u32) << 32
    }

    /// Shares out the lanes of this set and of `parked` anew, between `active` and `parked`, and
    /// tells whether any has moved. `share` does that for each of `words`, which have all the lanes.
    #[inline(always)]
    pub fn regroup(
        &self,
        [active, parked]: [&mut Self; 2],
        words: Range<usize>,
        share: impl Fn(usize, [u64; 2]) -> [u64; 2],
    ) -> bool {
        let mut moved = 0;
        for word in words {
            let before = [self.0[word], parked.0[word]];
            [active.0[word], parked.0[word]] = share(word, before);
            moved |= (before[0] ^ active.0[word]) | (before[1] ^ parked.0[word]);
        }
        moved != 0
    }
}

/// Whether each word is one more than the last.
#[inline]
pub fn counts_up(row: &Row) -> bool {
    let steps = row.iter().zip(row.get(1..).unwrap_or_default());
    steps.fold(0, |other, (a, b)| other | b.get().wrapping_sub(a.get()) ^ 1) == 0
}

/// The value of a condition, if it is the same in all these lanes.
#[inline]
pub fn agreed(condition: &Row) -> Option<bool> {
    if let [first, .., last] = condition
        && (first.get() ^ last.get()) & 1 != 0
    {
        return None;
    }
    let merge = |(any, all), cell: &Cell<u32>| (any | cell.get(), all & cell.get());
    let (any, all) = condition.iter().fold((0, 1), merge);
    (any & 1 == all).then_some(all == 1)
}

/// Whether any of these floats is a NaN or an infinity.
#[inline]
pub fn has_non_finite(floats: &Row) -> bool {
    // Only such a float gives a NaN when it is taken from itself. Any other gives zero.
    let difference = |cell: &Cell<u32>| f32::from_bits(cell.get()) - f32::from_bits(cell.get());
    floats.iter().fold(0, |all, cell| all | difference(cell).to_bits()) != 0
}

/// The active lanes, in each of the forms that some operation runs fastest on.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    mask: Mask,
    /// From the first active lane to the last.
    span: Range<usize>,
    /// The active lanes, if the span has gaps.
    scattered: Vec<u16>,
}

impl Lanes {
    pub fn set(&mut self, mask: Mask) {
        self.set_words(&mask, 0..mask.0.len());
    }

    /// As [`Lanes::set`], when the old lanes and the new all lie in these words of a mask.
    #[inline(always)]
    pub fn set_words(&mut self, mask: &Mask, words: Range<usize>) {
        let (mut start, mut end, mut has_gaps) = (0, 0, false);
        for at in words.clone() {
            let word = mask.0[at];
            self.mask.0[at] = word;
            if word == 0 {
                continue;
            }
            let (first, run) =
                (at * 64 + word.trailing_zeros() as usize, word >> word.trailing_zeros());
            has_gaps |= run & run.wrapping_add(1) != 0 || end != 0 && end != first;
            start = if end == 0 { first } else { start };
            end = at * 64 + 64 - word.leading_zeros() as usize;
        }
        self.span = start..end;
        self.scattered.clear();
        if has_gaps {
            self.scatter(words);
        }
    }

    #[inline(never)]
    fn scatter(&mut self, words: Range<usize>) {
        for at in words {
            let mut word = self.mask.0[at];
            while word != 0 {
                self.scattered.push((at * 64) as u16 + word.trailing_zeros() as u16);
                word &= word - 1;
            }
        }
    }

    #[inline]
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    #[inline]
    pub fn span(&self) -> &Range<usize> {
        &self.span
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.span.is_empty()
    }

    #[inline]
    pub fn has_gaps(&self) -> bool {
        !self.scattered.is_empty()
    }

    /// How many warps of 32 have an active lane.
    #[inline]
    pub fn warps(&self) -> u64 {
        let halves = |&word: &u64| u64::from(word as u32 != 0) + u64::from(word >> 32 != 0);
        match self.has_gaps() {
            true => self.mask.0[..self.span.end.div_ceil(64)].iter().map(halves).sum(),
            false => (self.span.end.div_ceil(32) - self.span.start / 32) as u64,
        }
    }

    /// Whether visiting the active lanes one by one beats sweeping their whole span.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.has_gaps() && self.scattered.len() * 4 < self.span.len()
    }

    /// What a pass over a register costs, in lanes of a sweep.
    #[inline]
    pub fn width(&self) -> u64 {
        match self.is_sparse() {
            true => self.scattered.len() as u64 * 4,
            false => self.span.len() as u64,
        }
    }

    /// How many lanes are active.
    #[inline]
    pub fn count(&self) -> usize {
        if self.has_gaps() { self.scattered.len() } else { self.span.end - self.span.start }
    }

    /// The active lanes, in order.
    #[inline]
    pub fn list(&self) -> &[u16] {
        match self.has_gaps() {
            true => &self.scattered,
            false => &NUMBERS[self.span.clone()],
        }
    }

    /// The lanes of each subgroup that has any. `size` is a power of two.
    #[inline]
    pub fn subgroups(&self, size: u16) -> impl Iterator<Item = &[u16]> {
        self.list().chunk_by(move |a, b| a ^ b < size)
    }
}
