//! A shader's text, and reading it from a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Language, decode_text, limits};

/// A shader's text, not yet compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The file that messages name, and beside which includes are sought.
    pub path: PathBuf,
    /// What it is written in.
    pub language: Language,
    /// The text.
    pub text: String,
}

impl Source {
    /// A shader from text. `path` need not exist.
    pub fn new(path: impl Into<PathBuf>, language: Language, text: impl Into<String>) -> Self {
        Self { path: path.into(), language, text: text.into() }
    }

    /// Reads a shader in any usual encoding. Its extension gives its language.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        let language = Language::from_path(path).ok_or_else(|| unknown_extension(path))?;
        Ok(Self::new(path, language, text))
    }
}

/// Reads and decodes a file, without reading far past the limit on size.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let unreadable = |cause: String| {
        Error::environment(
            format!("cannot read {}: {cause}", path.display()),
            "Check the path, and that you may read the file.",
        )
    };
    // Opening a pipe would wait for ever.
    if !path.metadata().map_err(|error| unreadable(error.to_string()))?.is_file() {
        return Err(unreadable("it is not a file".into()));
    }
    // Twice the limit, because UTF-16 takes two bytes a letter.
    let most = 2 * limits::SOURCE_BYTES + 2;
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() > most {
        return Err(too_long(path));
    }
    decode_text(path, &bytes)
}

pub(crate) fn too_long(path: &Path) -> Error {
    Error::unsupported(
        format!(
            "{} is longer than the limit of {} KiB",
            path.display(),
            limits::SOURCE_BYTES >> 10
        ),
        "Check that this is the right file. Large tables belong in a buffer.",
    )
}

fn unknown_extension(path: &Path) -> Error {
    Error::invalid(
        format!("the name of {} does not say which language it is in", path.display()),
        "End the name with .wgsl for WGSL, .glsl or .comp for GLSL, or .compute or .hlsl for HLSL.",
    )
}
