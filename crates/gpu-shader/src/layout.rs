//! Where each value of a type lies in memory.

use naga::{Scalar, ScalarKind};

use crate::Language;

/// A type with its real offsets and strides.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// One number.
    Scalar {
        /// Its type.
        scalar: naga::Scalar,
        /// Whether it is declared atomic.
        atomic: bool,
    },
    /// Two to four numbers, side by side.
    Vector {
        /// The type of each.
        scalar: naga::Scalar,
        /// How many.
        size: u32,
    },
    /// Columns of numbers.
    Matrix {
        /// The type of each number.
        scalar: naga::Scalar,
        /// How many columns.
        columns: u32,
        /// How many numbers in a column.
        rows: u32,
        /// Bytes from one column to the next.
        stride: u32,
    },
    /// Elements at a fixed distance.
    Array {
        /// One element.
        element: Box<Layout>,
        /// How many, or `None` when the buffer's size decides.
        count: Option<u32>,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// Named fields.
    Struct {
        /// The type's name.
        name: String,
        /// Its fields, by rising offset.
        fields: Vec<Field>,
        /// Its size with trailing padding. A runtime-sized array counts as one element.
        size: u32,
    },
}

/// One field of a [`Layout::Struct`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The name in the student's text.
    pub name: String,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// Its type.
    pub layout: Layout,
}

impl Layout {
    /// Its size in bytes. A runtime-sized array counts as one element.
    pub fn size(&self) -> u32 {
        match *self {
            Self::Scalar { scalar, .. } => scalar.width.into(),
            Self::Vector { scalar, size } => size * u32::from(scalar.width),
            Self::Matrix { columns, stride, .. } => columns * stride,
            Self::Array { count, stride, .. } => count.unwrap_or(1).saturating_mul(stride),
            Self::Struct { size, .. } => size,
        }
    }

    /// The offset and type of each number, in order, with padding skipped. A runtime-sized array
    /// counts as one element.
    pub fn scalars(&self) -> Vec<(u32, Scalar)> {
        let mut scalars = Vec::new();
        self.push_scalars(0, &mut scalars);
        scalars
    }

    fn push_scalars(&self, start: u32, out: &mut Vec<(u32, Scalar)>) {
        let run = |start: u32, count: u32, scalar: Scalar| {
            (0..count).map(move |i| (start + i * u32::from(scalar.width), scalar))
        };
        match *self {
            Self::Scalar { scalar, .. } => out.push((start, scalar)),
            Self::Vector { scalar, size } => out.extend(run(start, size, scalar)),
            Self::Matrix { scalar, columns, rows, stride } => {
                out.extend(
                    (0..columns).flat_map(|column| run(start + column * stride, rows, scalar)),
                );
            }
            Self::Array { ref element, count, stride } => {
                (0..count.unwrap_or(1)).for_each(|i| element.push_scalars(start + i * stride, out));
            }
            Self::Struct { ref fields, .. } => {
                fields
                    .iter()
                    .for_each(|field| field.layout.push_scalars(start + field.offset, out));
            }
        }
    }

    /// The runtime-sized array that ends this type, as its offset, its element and its stride.
    pub fn runtime_array(&self) -> Option<(u32, &Layout, u32)> {
        match self {
            Self::Array { element, count: None, stride } => Some((0, element, *stride)),
            Self::Struct { fields, .. } => {
                let last = fields.last()?;
                let (offset, element, stride) = last.layout.runtime_array()?;
                Some((last.offset + offset, element, stride))
            }
            _ => None,
        }
    }

    /// The type as `language` spells it.
    pub fn describe(&self, language: Language) -> String {
        use Language::{Glsl, Hlsl, Wgsl};
        let name = |scalar| scalar_name(scalar, language);
        match (self, language) {
            (&Self::Scalar { scalar, atomic: true }, Wgsl) => format!("atomic<{}>", name(scalar)),
            (&Self::Scalar { scalar, .. }, _) => name(scalar),
            (&Self::Vector { scalar, size }, Wgsl) => format!("vec{size}<{}>", name(scalar)),
            (&Self::Vector { scalar, size }, Glsl) => format!("{}vec{size}", glsl_prefix(scalar)),
            (&Self::Vector { scalar, size }, Hlsl) => format!("{}{size}", name(scalar)),
            (&Self::Matrix { scalar, columns, rows, .. }, _) => match language {
                Wgsl => format!("mat{columns}x{rows}<{}>", name(scalar)),
                Glsl if columns == rows => format!("{}mat{columns}", glsl_prefix(scalar)),
                Glsl => format!("{}mat{columns}x{rows}", glsl_prefix(scalar)),
                Hlsl => format!("{}{rows}x{columns}", name(scalar)),
            },
            (Self::Array { element, count, .. }, Wgsl) => match count {
                Some(count) => format!("array<{}, {count}>", element.describe(Wgsl)),
                None => format!("array<{}>", element.describe(Wgsl)),
            },
            (Self::Array { element, count, .. }, _) => {
                // The outer size comes first: `float[2][3]` is two arrays of three.
                let mut text = element.describe(language);
                let size = count.map_or("[]".into(), |count| format!("[{count}]"));
                text.insert_str(text.find('[').unwrap_or(text.len()), &size);
                text
            }
            (Self::Struct { name, .. }, _) => name.clone(),
        }
    }
}

fn scalar_name(scalar: Scalar, language: Language) -> String {
    let bits = u32::from(scalar.width) * 8;
    let (letter, word) = match scalar.kind {
        ScalarKind::Bool => return "bool".into(),
        ScalarKind::Uint => ('u', "uint"),
        ScalarKind::Sint | ScalarKind::AbstractInt => ('i', "int"),
        ScalarKind::Float | ScalarKind::AbstractFloat => ('f', "float"),
    };
    match (language, letter, bits) {
        (Language::Wgsl, ..) => format!("{letter}{bits}"),
        (_, _, 32) => word.into(),
        (_, 'f', 64) => "double".into(),
        _ => format!("{word}{bits}_t"),
    }
}

fn glsl_prefix(scalar: Scalar) -> String {
    match scalar {
        Scalar::F32 => String::new(),
        Scalar::F64 => "d".into(),
        Scalar::U32 => "u".into(),
        Scalar::I32 => "i".into(),
        Scalar::BOOL => "b".into(),
        _ => scalar_name(scalar, Language::Wgsl),
    }
}
