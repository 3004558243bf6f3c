//! From naga's spans back to the student's lines.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::Listing;
use crate::text::{blank_comments, tidy};
use crate::{Language, Location};

/// One file of a shader, tidied.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    /// `text` with its comments blanked.
    pub code: String,
}

impl File {
    pub fn new(path: PathBuf, text: &str, language: Language) -> Self {
        let text = tidy(text, language);
        Self { path, code: blank_comments(&text, language), text }
    }

    /// The line on which a range of bytes starts.
    pub fn locate(&self, range: Range<usize>) -> Option<Location> {
        let before = self.text.get(..range.start)?;
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let text = self.text[start..].split('\n').next()?;
        Some(Location {
            file: self.path.clone(),
            line: before.matches('\n').count() as u32 + 1,
            text: text.to_owned(),
            columns: range.start - start..(range.end - start).min(text.len()),
        })
    }
}

/// What a module's spans mean.
#[derive(Debug)]
pub(crate) enum SourceMap {
    /// They are bytes of this file.
    Text(File),
    /// They start at an index into `sites`.
    Lines { listing: Arc<Listing>, sites: Vec<Site> },
}

/// Where an instruction or a declaration of GLSL or HLSL came from.
#[derive(Debug, Default)]
pub(crate) struct Site {
    /// The line in the listing.
    pub line: usize,
    /// The word to mark there, if not the whole line.
    pub word: Option<String>,
}

impl Site {
    pub fn locate(&self, listing: &Listing) -> Option<Location> {
        listing.locate(self.line, self.word.as_deref().as_slice())
    }
}

impl SourceMap {
    pub fn locate(&self, span: naga::Span) -> Option<Location> {
        let range = span.to_range()?;
        match self {
            Self::Text(file) => file.locate(range),
            Self::Lines { listing, sites } => sites.get(range.start)?.locate(listing),
        }
    }
}
