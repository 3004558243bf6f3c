//! Why a file did not become a shader, and where.

use std::ops::Range;
use std::path::PathBuf;

use crate::limits;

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

impl Location {
    /// Where the bytes `range` of a file's `text` are. A range of several lines is cut to its first.
    pub fn within(file: impl Into<PathBuf>, text: &str, range: Range<usize>) -> Option<Self> {
        let before = text.get(..range.start)?;
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let text = text[start..].lines().next().unwrap_or_default();
        let column = |at: usize| at.saturating_sub(start).min(text.len());
        Some(Self {
            file: file.into(),
            line: before.matches('\n').count() as u32 + 1,
            text: text.into(),
            columns: column(range.start)..column(range.end),
        })
    }

    /// The line's text before, in and after the columns.
    pub fn split(&self) -> [&str; 3] {
        let (before, rest) =
            self.text.split_at_checked(self.columns.start).unwrap_or((&self.text, ""));
        let (meant, after) = rest.split_at_checked(self.columns.len()).unwrap_or((rest, ""));
        [before, meant, after]
    }
}

/// A file that could not be read or compiled.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Whose problem it is.
    pub kind: ErrorKind,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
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

pub(crate) const ANOTHER_WAY: &str =
    "Write this another way. docs/languages.md lists what is not supported.";

impl Error {
    pub(crate) fn invalid(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message.into(), help.into())
    }

    pub(crate) fn unsupported(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message.into(), help.into())
    }

    /// Valid code that cannot be translated. `what` names the construct.
    pub(crate) fn not_supported(what: impl std::fmt::Display, help: &str) -> Self {
        Self::unsupported(format!("{what} is not supported"), help)
    }

    pub(crate) fn environment(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Environment, message.into(), help.into())
    }

    pub(crate) fn too_slow() -> Self {
        Self::unsupported(
            format!("translation is past the limit of {} s and 1 GiB", limits::TIME.as_secs()),
            "Look for a macro or constant that doubles at each step, or a very large array with an \
             initial value. If the machine is very busy, try again.",
        )
    }

    pub(crate) fn too_deep(limit: usize) -> Self {
        Self::unsupported(
            format!("the code is nested deeper than the limit of {limit} levels"),
            "Each open bracket and each `else if` is a level. Use a `switch`, a loop or a table.",
        )
    }

    /// Refuses a file with too many kernels.
    pub(crate) fn check_kernel_count(count: usize) -> Result<(), Self> {
        let message = format!("the file has more kernels than the limit of {}", limits::KERNELS);
        match count > limits::KERNELS {
            true => Err(Self::unsupported(message, "Split it into several files.")),
            false => Ok(()),
        }
    }

    fn new(kind: ErrorKind, message: String, help: String) -> Self {
        Self { kind, message: shorten(message), help: shorten(help), labels: Vec::new() }
    }

    /// Adds a labelled place, if it is known.
    pub(crate) fn at(mut self, location: Option<Location>, label: impl Into<String>) -> Self {
        self.labels.extend(location.map(|location| (location, shorten(label.into()))));
        self
    }

    /// The place that the error is about.
    pub fn location(&self) -> Option<&Location> {
        self.labels.first().map(|(location, _)| location)
    }
}

pub(crate) fn shorten(mut text: String) -> String {
    if text.len() > limits::MESSAGE_BYTES {
        let mut end = limits::MESSAGE_BYTES - 3;
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        text.truncate(end);
        text.push_str("...");
    }
    text
}
