//! Writing files so that an interruption loses nothing.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use plain_text::ShowPath;

/// Replaces or creates `path` whole or not at all, with any folders that it needs.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    whole_file::write(path, contents).map_err(|error| {
        let close =
            if whole_file::is_in_use(&error) { "close it in other programs, and " } else { "" };
        let message =
            format!("cannot write {}; {close}check the folder's permissions", path.shown());
        anyhow::Error::new(error).context(message)
    })
}

/// Whether a name ends in `.zip`, in either case.
pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A path as one word of a shell command.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.shown();
    let harmless = |c: char| c.is_alphanumeric() || "/._-:".contains(c);
    match (text.chars().all(harmless), cfg!(windows)) {
        (true, _) => text,
        (false, true) => format!("\"{text}\""),
        (false, false) => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// `path` without its `.` and `..`, by its spelling alone.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}
