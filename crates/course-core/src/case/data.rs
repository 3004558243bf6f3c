//! Arrays of numbers, vectors or structs, with enough of their type to compare and print them.

use std::ops::Range;

use bytemuck::Pod;
use gpu_probe::Value;
use gpu_probe::value::print_float;
use gpu_shader::naga::Scalar;

/// Fills every output beforehand. No case expects it, so an element that still holds it was never
/// written.
const POISON: [u8; 4] = 0xDEAD_BEEF_u32.to_le_bytes();
/// The same for an `f16`. It is a NaN, since a result may well be any other of so few values.
const HALF_POISON: [u8; 2] = 0xFEAD_u16.to_le_bytes();

/// The types of number that a case can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// A float. It has 32 bits, unless its [`Part`] [is a half](Part::is_half).
    F32,
    /// An unsigned integer.
    U32,
    /// A signed integer.
    I32,
    /// One channel of an 8-bit texel, as a level from 0 to 255.
    Level,
}

/// One number within an [`Item`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The struct field that holds it, or empty outside a struct.
    pub field: &'static str,
    /// Bytes from the start of the item. For an `f16`, see [`Part::half`].
    pub offset: usize,
    /// Its type.
    pub number: Number,
}

/// A type whose values can be a parameter or the elements of a buffer. See [`item!`](crate::item).
pub trait Item: Pod {
    /// Its numbers, without padding.
    fn parts() -> Vec<Part>;

    /// What [`unwritten`] gives. A lesson may ask for each element, so a number has a quicker way.
    #[doc(hidden)]
    fn poison() -> Self {
        bytemuck::pod_read_unaligned(&Data::new::<Self>(&[]).poisoned(1).bytes)
    }
}

macro_rules! numbers {
    ($($type:ty => $number:ident),*) => {$(
        impl Item for $type {
            fn parts() -> Vec<Part> {
                vec![Part { field: "", offset: 0, number: Number::$number }]
            }

            fn poison() -> Self {
                bytemuck::pod_read_unaligned(&POISON[..size_of::<Self>()])
            }
        }
    )*};
}
numbers!(f32 => F32, u32 => U32, i32 => I32, u8 => Level);

impl<T: Item, const N: usize> Item for [T; N] {
    fn parts() -> Vec<Part> {
        repeated(T::parts, size_of::<T>(), N)
    }
}

fn repeated(parts: fn() -> Vec<Part>, stride: usize, count: usize) -> Vec<Part> {
    (0..count).flat_map(|i| placed(parts, "", i * stride)).collect()
}

/// The parts of a `T` that lies at `offset`. A field whose name starts with `_` is padding.
#[doc(hidden)]
pub fn parts_at<T: Item>(field: &'static str, offset: usize) -> Vec<Part> {
    placed(T::parts, field, offset)
}

fn placed(parts: fn() -> Vec<Part>, field: &'static str, offset: usize) -> Vec<Part> {
    let parts = parts().into_iter().filter(|_| !field.starts_with('_'));
    parts.map(|part| Part { field, offset: offset + part.offset, ..part }).collect()
}

/// Defines a struct that a case's buffer can hold. Fields that start with `_` are padding.
///
/// ```
/// course_core::item! {
///     /// A point with a weight.
///     struct Body { position: [f32; 3], mass: f32 }
/// }
/// assert_eq!(<Body as course_core::Item>::parts()[3].offset, 12);
/// ```
#[macro_export]
macro_rules! item {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($(#[$field_meta])* $field: $type),* }

        impl $crate::Item for $name {
            fn parts() -> Vec<$crate::case::Part> {
                [$($crate::case::parts_at::<$type>(
                    stringify!($field),
                    std::mem::offset_of!($name, $field),
                )),*].concat()
            }
        }
    };
}

/// What an output's element holds until it is written, for use in a known mistake's values.
pub fn unwritten<T: Item>() -> T {
    T::poison()
}

/// Borrowed items, whose type is no longer a generic parameter.
///
/// A generic function is compiled again in each lesson that calls it. So the public ones only make
/// one of these, and pass it to a function that is compiled once.
#[derive(Clone, Copy)]
pub(super) struct Items<'a> {
    parts: fn() -> Vec<Part>,
    stride: usize,
    bytes: &'a [u8],
}

impl<'a> Items<'a> {
    pub(super) fn of<T: Item>(items: &'a [T]) -> Self {
        Self { parts: T::parts, stride: size_of::<T>(), bytes: bytemuck::cast_slice(items) }
    }
}

impl From<Items<'_>> for Data {
    fn from(Items { parts, stride, bytes }: Items) -> Self {
        Self { parts: parts(), stride, bytes: bytes.to_vec() }
    }
}

/// An array of items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    /// The numbers in each item.
    pub parts: Vec<Part>,
    /// Bytes from one item to the next.
    pub stride: usize,
    /// The items.
    pub bytes: Vec<u8>,
}

impl Data {
    /// A copy of `items`.
    pub fn new<T: Item>(items: &[T]) -> Self {
        Items::of(items).into()
    }

    /// Other items of the same type.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { parts: self.parts.clone(), stride: self.stride, bytes }
    }

    /// `count` items of the same type, which all hold what [`unwritten`] gives.
    pub fn poisoned(&self, count: usize) -> Self {
        let mut bytes = POISON.repeat((count * self.stride).div_ceil(4));
        bytes.truncate(count * self.stride);
        for part in self.parts.iter().filter(|part| part.is_half()) {
            let items = bytes.chunks_mut(self.stride);
            items.for_each(|item| item[part.bytes()].copy_from_slice(&HALF_POISON));
        }
        self.with_bytes(bytes)
    }

    /// How many items it holds.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The items, as the type that they were made from.
    pub fn items<T: Item>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.bytes)
    }

    /// The bytes of one item.
    pub fn item(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.stride]
    }

    /// The numbers in one item.
    pub fn numbers(&self, index: usize) -> impl Iterator<Item = f64> {
        let item = self.item(index);
        self.parts.iter().map(move |part| part.read(item))
    }

    /// Whether an item still holds what [`unwritten`] gives.
    pub fn is_unwritten(&self, index: usize) -> bool {
        match self.parts.iter().any(Part::is_half) {
            true => self.parts.iter().all(|part| part.is_unwritten(self.item(index))),
            false => self.item(index).chunks(4).all(|word| word == POISON),
        }
    }

    /// One item as text: `2.5`, `(1, 2, 3)` or `unwritten`.
    pub fn describe(&self, index: usize) -> String {
        if self.is_unwritten(index) {
            return "unwritten".into();
        }
        let numbers: Vec<_> = self.parts.iter().map(|part| part.print(self.item(index))).collect();
        match numbers.as_slice() {
            [only] => only.clone(),
            _ => format!("({})", numbers.join(", ")),
        }
    }
}

impl Part {
    /// An `f16` that starts at byte `start`, which is even.
    ///
    /// Programs match on every [`Number`], so it cannot gain another. An `f16` is therefore a float
    /// with an odd offset, which no `f32` has: that of its second byte.
    pub fn half(field: &'static str, start: usize) -> Self {
        Self { field, offset: start + 1, number: Number::F32 }
    }

    /// Whether it is an `f16`.
    pub fn is_half(&self) -> bool {
        self.number == Number::F32 && self.offset % 2 == 1
    }

    /// Where in the item it lies.
    pub fn bytes(&self) -> Range<usize> {
        match self.number {
            _ if self.is_half() => self.offset - 1..self.offset + 1,
            Number::Level => self.offset..self.offset + 1,
            _ => self.offset..self.offset + 4,
        }
    }

    /// The type that a shader gives it.
    pub fn scalar(&self) -> Scalar {
        match self.number {
            _ if self.is_half() => Scalar::F16,
            Number::F32 => Scalar::F32,
            Number::I32 => Scalar::I32,
            Number::U32 | Number::Level => Scalar::U32,
        }
    }

    /// Whether it still holds its poison in `item`. A level does if its whole texel does.
    pub fn is_unwritten(&self, item: &[u8]) -> bool {
        match self.number {
            _ if self.is_half() => item[self.bytes()] == HALF_POISON,
            Number::Level => item.starts_with(&POISON),
            _ => self.word(item, 0) == POISON,
        }
    }

    #[inline(always)]
    fn word(&self, items: &[u8], start: usize) -> [u8; 4] {
        let at = start + self.offset;
        [items[at], items[at + 1], items[at + 2], items[at + 3]]
    }

    fn read(&self, item: &[u8]) -> f64 {
        self.read_at(item, 0)
    }

    /// Its value in the item that begins at the byte `start`.
    #[inline(always)]
    pub(crate) fn read_at(&self, items: &[u8], start: usize) -> f64 {
        match self.number {
            Number::F32 if self.is_half() => {
                let bytes = &items[start..][self.bytes()];
                Value::read(Scalar::F16, bytes).map_or(f64::NAN, Value::number)
            }
            Number::F32 => f64::from(f32::from_le_bytes(self.word(items, start))),
            Number::U32 => f64::from(u32::from_le_bytes(self.word(items, start))),
            Number::I32 => f64::from(i32::from_le_bytes(self.word(items, start))),
            Number::Level => f64::from(items[start + self.offset]),
        }
    }

    fn print(&self, item: &[u8]) -> String {
        match self.number {
            Number::Level => self.read(item).to_string(),
            _ if self.is_unwritten(item) => "unwritten".into(),
            Number::F32 => print_float(self.read(item) as f32),
            _ => self.read(item).to_string(),
        }
    }
}
