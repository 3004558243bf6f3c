//! The one place where a device's values meet the CPU's.

use std::borrow::Cow;

use approx::AbsDiffEq;

use crate::Case;
use crate::case::{Data, Number, Part, Role, Slot};

/// The most that a float may differ from the CPU's.
pub const TOLERANCE: f64 = gpu_probe::value::TOLERANCE;

/// One resource beside what it should hold.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// The resource.
    pub slot: &'a Slot,
    /// Its index in the case.
    pub index: usize,
    /// The device's items, sorted if their order is free.
    pub got: Cow<'a, Data>,
    /// The CPU's items, sorted likewise.
    pub want: Cow<'a, Data>,
    /// The indices of the items that differ.
    pub wrong: Vec<usize>,
    /// The largest difference between two numbers.
    pub largest_difference: f64,
}

impl<'a> Comparison<'a> {
    /// Compares `got` with what the slot at `index` must hold, if that is fixed.
    pub fn new(case: &'a Case, index: usize, got: &'a Data) -> Option<Self> {
        Some(Self::against(case, index, got, case.slots[index].wanted()?))
    }

    /// Compares `got` with `want`, by the rules of the slot at `index`.
    pub fn against(case: &'a Case, index: usize, got: &'a Data, want: &'a Data) -> Self {
        let slot = &case.slots[index];
        let (got, want) = if slot.any_order {
            (Cow::Owned(sorted(got, want.len())), Cow::Owned(sorted(want, want.len())))
        } else {
            (Cow::Borrowed(got), Cow::Borrowed(want))
        };
        let is_untouched = slot.role == Role::Input && got == want;
        let (wrong, largest_difference) =
            if is_untouched { (Vec::new(), 0.0) } else { differences(slot, &got, &want) };
        Self { slot, index, got, want, wrong, largest_difference }
    }

    /// Whether the number of items is right. Only a host answer can return another.
    pub fn has_right_length(&self) -> bool {
        let most = self.slot.initial.len().max(self.want.len());
        (self.want.len()..=most).contains(&self.got.len())
    }

    /// Whether they match.
    pub fn is_right(&self) -> bool {
        self.wrong.is_empty() && self.has_right_length()
    }

    /// Whether it is compared to one level in 255 rather than to [`TOLERANCE`].
    pub fn is_coarse(&self) -> bool {
        self.slot.filtered || self.want.parts.iter().any(|part| part.number == Number::Level)
    }
}

/// The items that differ by too much, in rising order, and the largest difference.
fn differences(slot: &Slot, got: &Data, want: &Data) -> (Vec<usize>, f64) {
    let (mut wrong, mut largest_difference) = (Vec::new(), 0.0_f64);
    let count = got.len().min(want.len());
    for (got_part, part) in got.parts.iter().zip(&want.parts) {
        let limit = tolerance(slot, part.number);
        let largest = match (Floats::of(got, got_part), Floats::of(want, part)) {
            (Some(got), Some(want)) => scan(count, limit, &mut wrong, |i| got.at(i) - want.at(i)),
            _ => {
                let (got_bytes, want_bytes) = (&got.bytes[..], &want.bytes[..]);
                scan(count, limit, &mut wrong, |i| {
                    got_part.read_at(got_bytes, i * got.stride)
                        - part.read_at(want_bytes, i * want.stride)
                })
            }
        };
        largest_difference = largest_difference.max(largest);
    }
    if want.parts.len() > 1 {
        wrong.sort();
        wrong.dedup();
    }
    (wrong, largest_difference)
}

/// Adds to `wrong` each index whose difference is past `limit` or is NaN, and gives the largest.
///
/// It may run over millions of items, and iterators are slow at this crate's level of optimisation.
#[inline(always)]
fn scan(
    count: usize,
    limit: f64,
    wrong: &mut Vec<usize>,
    difference: impl Fn(usize) -> f64,
) -> f64 {
    let (mut largest, mut i) = (0.0, 0);
    while i < count {
        let difference = difference(i).abs();
        if !difference.abs_diff_eq(&0.0, limit) {
            wrong.push(i);
        }
        if difference > largest {
            largest = difference;
        }
        i += 1;
    }
    largest
}

/// One `f32` of each item. Most large arrays hold this type, so it has a quicker way to be read.
struct Floats<'a> {
    words: &'a [[u8; 4]],
    step: usize,
}

impl<'a> Floats<'a> {
    fn of(data: &'a Data, part: &Part) -> Option<Self> {
        let is_f32 = part.number == Number::F32 && !part.is_half();
        let words = data.bytes.get(part.offset..)?.as_chunks().0;
        (is_f32 && data.stride.is_multiple_of(4)).then_some(Self { words, step: data.stride / 4 })
    }

    #[inline(always)]
    fn at(&self, item: usize) -> f64 {
        f64::from(f32::from_le_bytes(self.words[item * self.step]))
    }
}

fn tolerance(slot: &Slot, number: Number) -> f64 {
    match number {
        Number::F32 if slot.filtered => gpu_probe::value::LEVEL,
        Number::F32 => TOLERANCE,
        Number::Level => 1.0,
        Number::U32 | Number::I32 => 0.0,
    }
}

/// `data` with its first `count` items in rising order.
fn sorted(data: &Data, count: usize) -> Data {
    let mut order: Vec<usize> = (0..data.len()).collect();
    order[..count.min(data.len())].sort_by(|&a, &b| {
        let mut pairs = data.numbers(a).zip(data.numbers(b)).map(|(a, b)| a.total_cmp(&b));
        pairs.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    });
    data.with_bytes(order.into_iter().flat_map(|i| data.item(i)).copied().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    crate::item! {
        struct Mixed { count: u32, place: [f32; 2] }
    }

    #[test]
    fn each_wrong_item_is_listed_once_and_in_order() {
        let mut rng = Rng::new(7);
        let want = vec![Mixed { count: 3, place: [1.0, -2.0] }; 200];
        let case = Case::new().output("y", &want);
        for _ in 0..50 {
            let (mut got, mut wrong, mut largest) = (want.clone(), Vec::new(), 0.0_f64);
            for (index, item) in got.iter_mut().enumerate() {
                let errors = [0.0, 0.0, 0.0, 1.0 / 16384.0, 1.0 / 4096.0, -0.25, f32::NAN];
                let [x, y] = [(); 2].map(|()| errors[rng.uint(0..=6) as usize]);
                let more = u32::from(rng.uint(0..=300) == 0);
                *item = Mixed { count: 3 + more, place: [1.0 + x, y - 2.0] };
                let is_close = |error: f32| error == 0.0 || error == errors[3];
                wrong.extend((more > 0 || !is_close(x) || !is_close(y)).then_some(index));
                largest = largest.max(x.abs().max(y.abs()).max(more as f32).into());
            }
            let got = Data::new(&got);
            let compared = Comparison::new(&case, 0, &got).unwrap();
            assert_eq!((compared.wrong, compared.largest_difference), (wrong, largest));
        }
    }
}
