//! The numbers in a buffer or texture.

use std::{fmt, iter};

use gpu_core::wgpu::{TextureFormat, TextureSampleType};
use gpu_shader::Layout;
use gpu_shader::naga::{Scalar, ScalarKind};
use gpu_sim::TexelFormat;
use half::f16;
use serde::{Serialize, Serializer};

/// The relative difference within which two floats count as one result. Sums depend on their
/// order, and a GPU's `sin` and `cos` are good to only 0.0005.
const CLOSE: f32 = 0.001;

/// The most that a float may differ from a reference.
pub const TOLERANCE: f64 = 0.0001;
/// One level in 255. Filtering is good to about this, and so is what an 8-bit texel keeps.
pub const LEVEL: f64 = 1.0 / 255.0;

/// A word, and the type that the shader gives it. An `f16` is the `f32` of the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Its type.
    pub kind: ScalarKind,
    /// Its bits.
    pub word: u32,
}

impl Value {
    /// The number of the type `scalar` that `bytes` start with, unless they are too few.
    pub fn read(scalar: Scalar, bytes: &[u8]) -> Option<Self> {
        let word = match scalar {
            Scalar::F16 => f16::from_le_bytes(*bytes.first_chunk()?).to_f32().to_bits(),
            _ => u32::from_le_bytes(*bytes.first_chunk()?),
        };
        Some(Self { kind: scalar.kind, word })
    }

    /// Stores it at the start of `bytes` as a number of the type `scalar`, unless they are too few.
    pub fn write(self, scalar: Scalar, bytes: &mut [u8]) -> Option<()> {
        match scalar {
            Scalar::F16 => {
                *bytes.first_chunk_mut()? = f16::from_f32(f32::from_bits(self.word)).to_le_bytes()
            }
            _ => *bytes.first_chunk_mut()? = self.word.to_le_bytes(),
        }
        Some(())
    }

    /// The number that it stands for.
    pub fn number(self) -> f64 {
        match self.kind {
            ScalarKind::Float => f32::from_bits(self.word).into(),
            ScalarKind::Sint => (self.word as i32).into(),
            _ => self.word.into(),
        }
    }

    /// Whether two runs gave the same result. Floats may differ by `slack`, and by rounding.
    pub(crate) fn is_like(self, other: Self, slack: f32) -> bool {
        let [a, b] = [self.word, other.word].map(f32::from_bits);
        let close = || (a - b).abs() <= slack + CLOSE * a.abs().min(b.abs()).max(1.0);
        self == other || (self.kind == ScalarKind::Float && ((a.is_nan() && b.is_nan()) || close()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ScalarKind::Float => formatter.write_str(&print_float(f32::from_bits(self.word))),
            _ => write!(formatter, "{}", self.number()),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number() {
            // JSON has no such numbers. JavaScript's `Number` and Python's `float` read these.
            number if number.is_nan() => serializer.serialize_str("NaN"),
            f64::INFINITY => serializer.serialize_str("Infinity"),
            f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            number if self.kind == ScalarKind::Float => serializer.serialize_f32(number as f32),
            number => serializer.serialize_i64(number as i64),
        }
    }
}

/// The shortest text that reads back as `value`, with an exponent when that is easier to read.
pub fn print_float(value: f32) -> String {
    if value == 0.0 || (1e-6..1e9).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// The numbers in the part of a buffer that has `layout` and starts at byte `start`.
pub fn buffer_values<'a>(
    layout: &'a Layout,
    start: u32,
    bytes: &'a [u8],
) -> impl Iterator<Item = Value> + 'a {
    scalars(layout, start).map_while(|(at, scalar)| Value::read(scalar, bytes.get(at as usize..)?))
}

/// As [`Layout::scalars`], without a list of millions.
pub fn scalars(layout: &Layout, start: u32) -> Box<dyn Iterator<Item = (u32, Scalar)> + '_> {
    match *layout {
        Layout::Scalar { scalar, .. } => Box::new(iter::once((start, scalar))),
        Layout::Array { ref element, count, stride } => {
            let starts = (0..count.unwrap_or(1)).map(move |i| start + i * stride);
            match **element {
                Layout::Scalar { scalar, .. } => Box::new(starts.map(move |at| (at, scalar))),
                _ => Box::new(starts.flat_map(move |at| scalars(element, at))),
            }
        }
        Layout::Struct { ref fields, .. } => {
            Box::new(fields.iter().flat_map(move |f| scalars(&f.layout, start + f.offset)))
        }
        _ => Box::new(layout.scalars().into_iter().map(move |(at, scalar)| (start + at, scalar))),
    }
}

/// A type with `elements` in its runtime-sized array, if it has one.
pub fn with_length(declared: &Layout, elements: u32) -> Layout {
    let mut layout = declared.clone();
    match &mut layout {
        Layout::Array { count, .. } => *count = count.or(Some(elements)),
        Layout::Struct { fields, .. } => {
            if let Some(last) = fields.last_mut() {
                last.layout = with_length(&last.layout, elements);
            }
        }
        _ => {}
    }
    layout
}

/// The array that a buffer is, or the runtime-sized one that it ends in, as its offset, its element
/// and its stride. A GLSL block wraps its one member in a struct.
pub fn array_in(layout: &Layout) -> Option<(u32, &Layout, u32)> {
    match layout {
        Layout::Array { element, stride, .. } => Some((0, element, *stride)),
        Layout::Struct { fields, .. } if fields.len() == 1 && fields[0].offset == 0 => {
            array_in(&fields[0].layout)
        }
        _ => layout.runtime_array(),
    }
}

/// The type of a texture's channels.
pub fn channel_kind(format: TextureFormat) -> ScalarKind {
    match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => ScalarKind::Uint,
        Some(TextureSampleType::Sint) => ScalarKind::Sint,
        _ => ScalarKind::Float,
    }
}

/// The four channels of each texel. There are none for a format that the simulator lacks.
pub fn texels(format: TextureFormat, bytes: &[u8]) -> impl Iterator<Item = [Value; 4]> {
    let (kind, codec) = (channel_kind(format), TexelFormat::of(format));
    let each = bytes.chunks_exact(format.block_copy_size(None).unwrap_or(4) as usize);
    each.map_while(move |bytes| Some(codec?.decode(bytes).map(|word| Value { kind, word })))
}

/// The channels that the format has, texel after texel.
pub fn texture_values(format: TextureFormat, bytes: &[u8]) -> impl Iterator<Item = Value> {
    texels(format, bytes).flat_map(move |texel| texel.into_iter().take(format.components().into()))
}

/// What to call a field of `name`. A block that is named after its member is not named twice.
pub fn member(name: &str, field: &str) -> String {
    if field == name || field.starts_with('@') { name.into() } else { format!("{name}.{field}") }
}

/// `name`, followed by the fields and indices that lead to the smallest part of `layout` that holds
/// both the number at byte `first` and the one at byte `last`.
pub fn path(name: String, layout: &Layout, [first, last]: [u32; 2]) -> String {
    match *layout {
        Layout::Array { ref element, stride, .. }
            if stride > 0 && first / stride == last / stride =>
        {
            path(format!("{name}[{}]", first / stride), element, [first % stride, last % stride])
        }
        Layout::Struct { ref fields, .. } => match fields.iter().rfind(|it| it.offset <= last) {
            Some(field) if field.offset <= first => {
                let within = [first - field.offset, last - field.offset];
                path(member(&name, &field.name), &field.layout, within)
            }
            _ => name,
        },
        Layout::Vector { scalar, .. } if first == last => {
            format!(
                "{name}.{}",
                ["x", "y", "z", "w"][first as usize / usize::from(scalar.width) % 4]
            )
        }
        Layout::Matrix { scalar, stride, .. } if first == last => {
            format!("{name}[{}][{}]", first / stride, first % stride / u32::from(scalar.width))
        }
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use gpu_shader::{Compiler, Language, Source};

    use super::path;

    #[test]
    fn a_path_leads_to_the_smallest_part_that_holds_both_numbers() {
        let text = "struct Body { at: vec2f, turn: mat2x2f }
            @group(0) @binding(0) var<storage, read_write> all: array<Body>;
            @compute @workgroup_size(1) fn main() { all[0].at.x = 1.0; }";
        let shader =
            Compiler::default().compile(&Source::new("a.wgsl", Language::Wgsl, text)).unwrap();
        let layout = shader.kernels[0].resources[0].layout().unwrap();
        for (bytes, wanted) in [
            ([28, 28], "all[1].at.y"),
            ([24, 28], "all[1].at"),
            ([16, 16], "all[0].turn[1][0]"),
            ([8, 20], "all[0].turn"),
            ([4, 8], "all[0]"),
            ([20, 24], "all"),
        ] {
            assert_eq!(path("all".into(), layout, bytes), wanted);
        }
    }
}
