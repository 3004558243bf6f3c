//! Why a file did not become a shader, and where.

use std::ops::Range;
use std::path::PathBuf;

/// A place in the student's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file, which differs from the shader's own after an `#include`.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: u32,
    /// That line's text, without its line end.
    pub text: String,
    /// The bytes of `text` that are meant.
    pub columns: Range<usize>,
}

/// A file that could not be read or compiled.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Whose problem it is.
    pub kind: ErrorKind,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: String,
    /// Where, with a label for that place, and then any related places.
    pub labels: Vec<(Location, String)>,
}

/// Whose problem an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text is wrong.
    Invalid,
    /// The text is valid, but beyond the front end or past a stated limit.
    Unsupported,
    /// The machine is at fault: the file cannot be read, or a tool is missing.
    Environment,
}
