//! Where each value of a type lies in memory.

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
