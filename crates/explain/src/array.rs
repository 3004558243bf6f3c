//! A variable as arrays of cells: where each cell lies, what it is called and how it reads.

use std::ops::Range;
use std::sync::LazyLock;

use course_core::{Half, unwritten};
use gpu_core::TextureShape;
use gpu_probe::Value;
use gpu_probe::value::{channel_kind, member, path};
use gpu_shader::naga::{Scalar, ScalarKind};
use gpu_shader::{Language, Layout};
use gpu_sim::TexelFormat;

use crate::model::Shown;

/// The most bytes in one cell. An array of larger elements is not drawn.
const CELL_BYTES: u32 = 16 << 10;
/// Numbers shown of one cell.
const NUMBERS: usize = 16;

/// One array, one field of a struct, or one texture.
pub(crate) struct Array {
    pub name: String,
    pub about: String,
    /// The offset of its first cell in the variable.
    pub start: i64,
    pub stride: i64,
    pub count: i64,
    pub width: i64,
    pub shape: Shape,
    content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Single,
    /// One index, folded into rows.
    Folded,
    /// One index, which the task treats as rows.
    Rows,
    /// Two indices.
    Nested,
    /// Texels, with this many rows in a layer.
    Texture(i64),
}

enum Content {
    Numbers { element: Layout, scalars: Vec<(u32, Scalar)> },
    Texel { codec: TexelFormat, kind: ScalarKind, channels: usize },
}

/// A cell's place, which may lie outside its array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub x: i64,
    pub y: i64,
    pub outside: bool,
}

impl Array {
    /// The arrays in a variable of this many bytes. `row` is the bytes in a row of a grid.
    pub fn all(
        name: &str,
        layout: &Layout,
        start: u32,
        bytes: usize,
        row: Option<usize>,
        language: Language,
    ) -> Vec<Self> {
        let (element, count, stride, shape) = match layout {
            Layout::Struct { fields, .. } => {
                let each = fields.iter().flat_map(|field| {
                    let name = if name.is_empty() {
                        field.name.clone()
                    } else {
                        member(name, &field.name)
                    };
                    Self::all(&name, &field.layout, start + field.offset, bytes, row, language)
                });
                return each.collect();
            }
            &Layout::Array { ref element, count, stride } => {
                let fits = bytes.saturating_sub(start as usize) / stride.max(1) as usize;
                let count = count.map_or(fits as i64, i64::from);
                match **element {
                    Layout::Array { element: ref inner, count: Some(across), stride: step }
                        if across * step == stride =>
                    {
                        (
                            &**inner,
                            count * i64::from(across),
                            step,
                            Some((Shape::Nested, across.into())),
                        )
                    }
                    _ => {
                        let row = row.filter(|row| row % stride.max(1) as usize == 0 && *row > 0);
                        let rows =
                            row.map(|row| (Shape::Rows, row as i64 / i64::from(stride.max(1))));
                        (&**element, count, stride, rows)
                    }
                }
            }
            other => (other, 1, other.size(), Some((Shape::Single, 1))),
        };
        if element.size() > CELL_BYTES || stride == 0 {
            return Vec::new();
        }
        // A short array gets wide cells, which have room for their values.
        let folded = match (element, count) {
            (Layout::Scalar { .. }, ..=64) => 16,
            (Layout::Scalar { .. }, _) | (_, 129..) => 32,
            (_, ..=32) => 4,
            _ => 8,
        };
        let (shape, width) = shape.unwrap_or((Shape::Folded, folded));
        let size = match shape {
            Shape::Single => String::new(),
            Shape::Folded => format!("{count} \u{d7} "),
            _ if count == width => format!("1 row of {width} \u{d7} "),
            _ => format!("{} rows of {width} \u{d7} ", count / width),
        };
        let scalars = element.scalars();
        vec![Self {
            name: name.into(),
            about: size + &element.describe(language),
            start: start.into(),
            stride: stride.into(),
            count,
            width,
            shape,
            content: Content::Numbers { element: element.clone(), scalars },
        }]
    }

    pub fn texture(name: &str, shape: TextureShape) -> Option<Self> {
        let [width, height, depth] = shape.size.map(i64::from);
        let kind = channel_kind(shape.format);
        let layers = if depth > 1 { format!(" \u{d7} {depth}") } else { String::new() };
        let (codec, channels) = (TexelFormat::of(shape.format)?, shape.format.components().into());
        Some(Self {
            name: name.into(),
            about: format!("{width} \u{d7} {height}{layers} texture, {}", shape.format_name()),
            start: 0,
            stride: shape.format.block_copy_size(None)?.into(),
            count: width * height * depth,
            width,
            shape: Shape::Texture(height),
            content: Content::Texel { codec, kind, channels },
        })
    }

    pub fn place(&self, index: i64) -> Place {
        let outside = !(0..self.count).contains(&index);
        Place { x: index.rem_euclid(self.width), y: index.div_euclid(self.width), outside }
    }

    /// The index of the cell that an event's offset falls in.
    pub fn index(&self, offset: i64) -> i64 {
        match self.shape {
            Shape::Texture(_) => offset,
            _ => offset.saturating_sub(self.start).div_euclid(self.stride),
        }
    }

    /// The indices of the cells that hold some of these bytes of the variable.
    pub fn covering(&self, bytes: Range<i64>) -> Range<i64> {
        let index = |byte: i64| (byte - self.start).div_euclid(self.stride);
        index(bytes.start).max(0)..(index(bytes.end - 1) + 1).min(self.count)
    }

    /// The place and name of a cell that an access missed the array for.
    pub fn missed(&self, index: i64, indices: &[i64]) -> (Place, String) {
        // An unsigned index that went below zero is drawn before the start.
        let signed = |i: i64| if (1 << 31..1 << 32).contains(&i) { i - (1 << 32) } else { i };
        let at = |x, y| Place { x: signed(x), y: signed(y), outside: true };
        let (name, is_inner) = (&self.name, (0..self.count).contains(&index));
        match (self.shape, indices) {
            (Shape::Texture(rows), &[x, ref rest @ ..]) => {
                let [y, z] = [0, 1].map(|axis| signed(*rest.get(axis).unwrap_or(&0)));
                let all: Vec<_> = indices.iter().map(i64::to_string).collect();
                (at(x, y + z * rows), format!("{name}({})", all.join(", ")))
            }
            (Shape::Nested, &[y, x]) => (at(x, y), format!("{name}[{y}][{x}]")),
            (Shape::Nested, &[x])
                if index - x >= 0
                    && (index - x) % self.width == 0
                    && !(0..self.width).contains(&x) =>
            {
                let y = (index - x) / self.width;
                (at(x, y), format!("{name}[{y}][{x}]"))
            }
            (_, &[.., inner]) if is_inner || self.shape == Shape::Single => {
                (Place { outside: true, ..self.place(index) }, format!("{name}\u{2026}[{inner}]"))
            }
            _ => (Place { outside: true, ..self.place(signed(index)) }, self.cell_name(index)),
        }
    }

    pub fn cell_name(&self, index: i64) -> String {
        let (name, Place { x, y, .. }) = (&self.name, self.place(index));
        match self.shape {
            Shape::Single => name.clone(),
            Shape::Folded | Shape::Rows => format!("{name}[{index}]"),
            Shape::Nested => format!("{name}[{y}][{x}]"),
            Shape::Texture(rows) if rows * self.width == self.count => format!("{name}({x}, {y})"),
            Shape::Texture(rows) => format!("{name}({x}, {}, {})", y % rows, y / rows),
        }
    }

    /// The bytes of one cell, within those of its variable.
    pub fn bytes<'a>(&self, all: &'a [u8], index: i64) -> Option<&'a [u8]> {
        let rest = all.get(usize::try_from(self.start + index * self.stride).ok()?..)?;
        Some(&rest[..rest.len().min(self.stride as usize)]).filter(|bytes| !bytes.is_empty())
    }

    /// The offsets and types of a cell's numbers from byte `from` on. Empty for a texel.
    pub fn scalars(&self, from: u32) -> &[(u32, Scalar)] {
        match &self.content {
            Content::Numbers { scalars, .. } => &scalars[scalars.partition_point(|s| s.0 < from)..],
            Content::Texel { .. } => &[],
        }
    }

    /// Stores what a kernel wrote to a texel.
    pub fn store_texel(&self, words: &[u32], bytes: &mut [u8]) {
        if let Content::Texel { codec, .. } = self.content {
            codec.encode([0, 1, 2, 3].map(|i| words.get(i).copied().unwrap_or(0)), bytes);
        }
    }

    /// The text of the four words that a kernel read from a texel or wrote to it.
    pub fn texel_text(&self, words: &[u32]) -> String {
        let Content::Texel { kind, channels, .. } = self.content else { return String::new() };
        // Four digits tell any two levels of 255 apart.
        let round = |word: u32| match f32::from_bits(word) {
            number if kind == ScalarKind::Float && (0.001..1.0).contains(&number) => {
                ((number * 1e4).round() / 1e4).to_bits()
            }
            _ => word,
        };
        tuple(words.iter().take(channels).map(|&word| Value { kind, word: round(word) }))
    }

    /// A cell's value. One that still holds the checker's poison has none.
    pub fn show(&self, bytes: &[u8]) -> Shown {
        let first_word = Value::read(Scalar::U32, bytes);
        match &self.content {
            Content::Numbers { element, scalars } => {
                let read =
                    |&(at, scalar): &(u32, _)| Value::read(scalar, bytes.get(at as usize..)?);
                let values = scalars.iter().filter_map(read);
                match values.clone().all(is_unwritten) {
                    true => Shown::default(),
                    false => Shown { text: with_names(element, &mut { values }), colour: None },
                }
            }
            Content::Texel { .. }
                if bytes.len() != self.stride as usize || first_word.is_some_and(is_unwritten) =>
            {
                Shown::default()
            }
            &Content::Texel { codec, kind, channels } => {
                let words = codec.decode(bytes);
                let level = |i: usize| {
                    (f32::from_bits(words[if channels == 1 { 0 } else { i }]) * 255.0).round() as u8
                };
                let colour = (kind == ScalarKind::Float)
                    .then(|| format!("#{:02x}{:02x}{:02x}", level(0), level(1), level(2)));
                Shown { text: self.texel_text(&words), colour }
            }
        }
    }

    /// The path to the smallest part of a cell that holds these bytes, such as `.position.x`.
    pub fn part(&self, first: u32, last: u32) -> String {
        let Content::Numbers { element, .. } = &self.content else { return String::new() };
        path(String::new(), element, [first, last])
    }
}

/// As [`tuple()`], and a struct as `(at: (1, 2), mass: 3)`.
fn with_names(layout: &Layout, values: &mut dyn Iterator<Item = Value>) -> String {
    let Layout::Struct { fields, .. } = layout else {
        let own: Vec<_> = values.take(layout.scalars().len()).collect();
        return tuple(own.into_iter());
    };
    let each = fields.iter().map(|f| format!("{}: {}", f.name, with_names(&f.layout, values)));
    format!("({})", each.collect::<Vec<_>>().join(", "))
}

fn is_unwritten(value: Value) -> bool {
    static POISONS: LazyLock<[u32; 2]> =
        LazyLock::new(|| [unwritten::<u32>(), unwritten::<Half>().get().to_bits()]);
    value.word == POISONS[0] || value.kind == ScalarKind::Float && value.word == POISONS[1]
}

/// `2.5`, or `(1, 2, 3)`.
pub(crate) fn tuple(values: impl Iterator<Item = Value>) -> String {
    let text = |value: Value| match is_unwritten(value) {
        true => "unwritten".into(),
        false => value.to_string(),
    };
    let mut texts: Vec<String> = values.take(NUMBERS + 1).map(text).collect();
    if let Some(extra) = texts.get_mut(NUMBERS) {
        *extra = "\u{2026}".into();
    }
    match texts.as_slice() {
        [only] => only.clone(),
        _ => format!("({})", texts.join(", ")),
    }
}

/// A type as the simulator keeps it in workgroup memory: packed if there is a `bool` in it.
pub(crate) fn in_workgroup(layout: &Layout) -> Layout {
    if has_bool(layout) { packed(layout) } else { layout.clone() }
}

fn has_bool(layout: &Layout) -> bool {
    match layout {
        Layout::Array { element, .. } => has_bool(element),
        Layout::Struct { fields, .. } => fields.iter().any(|field| has_bool(&field.layout)),
        other => other.scalars().iter().any(|(_, scalar)| scalar.kind == ScalarKind::Bool),
    }
}

/// A word for each number, and no padding.
fn packed(layout: &Layout) -> Layout {
    let mut layout = layout.clone();
    match &mut layout {
        Layout::Scalar { scalar, .. } | Layout::Vector { scalar, .. } => scalar.width = 4,
        Layout::Matrix { scalar, rows, stride, .. } => (scalar.width, *stride) = (4, *rows * 4),
        Layout::Array { element, stride, .. } => {
            **element = packed(element);
            *stride = element.size();
        }
        Layout::Struct { fields, size, .. } => {
            *size = 0;
            for field in fields {
                (field.offset, field.layout) = (*size, packed(&field.layout));
                *size += field.layout.size();
            }
        }
    }
    layout
}
