//! One file of a shader, and the way from its bytes to its lines.

use std::ops::Range;
use std::path::PathBuf;

use super::scan::{Token, blank_comments};
use super::tidy::tidy;
use crate::{Error, Language, Location};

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

    /// Refuses the first bracket that lies more than `limit` deep. Only those in `opening` count.
    pub fn check_nesting(
        &self,
        tokens: &[Token<'_>],
        opening: &str,
        limit: usize,
    ) -> Result<(), Error> {
        const PAIRS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
        let mut depth = 0_usize;
        for token in tokens {
            for (open, close) in PAIRS.into_iter().filter(|(open, _)| opening.contains(open)) {
                depth += usize::from(token.text == open);
                depth = depth.saturating_sub(usize::from(token.text == close));
            }
            if depth > limit {
                return Err(Error::too_deep(limit).at(self.locate(token.range()), ""));
            }
        }
        Ok(())
    }

    /// The line on which a range of bytes starts.
    pub fn locate(&self, range: Range<usize>) -> Option<Location> {
        Location::within(&self.path, &self.text, range)
    }
}
