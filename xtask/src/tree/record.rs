//! What a course's files were when it was written, so that `update` can tell who changed one.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::listing::{self, Files};

/// The record's file. It is outside .gpu-course/, as it must come along when the course is cloned.
pub(super) const NAME: &str = ".course-files";

/// Each file's fingerprint, by its path.
#[derive(Default)]
pub(super) struct Record(pub(super) BTreeMap<String, String>);

impl Record {
    pub(super) fn of(files: &Files) -> Self {
        Self(files.iter().map(|(path, bytes)| (path.clone(), fingerprint(bytes))).collect())
    }

    /// As much as can be read of the record in `root`. A file that it lacks is taken as edited.
    pub(super) fn read(root: &Path) -> Self {
        let bytes = std::fs::read(root.join(NAME)).unwrap_or_default();
        let text = gpu_shader::decode_text(Path::new(NAME), &bytes).unwrap_or_default();
        let lines = text.lines().filter_map(|line| line.split_once(' '));
        let ours = lines.filter(|(_, path)| listing::belongs(path));
        Self(ours.map(|(print, path)| (path.into(), print.into())).collect())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "# The course as it was handed out. `update` finds your edits by it.")?;
        self.0.iter().try_for_each(|(path, print)| writeln!(out, "{print} {path}"))
    }
}

/// A hash that stays the same when an editor or Git changes only the encoding or the line ends.
pub(super) fn fingerprint(bytes: &[u8]) -> String {
    let text = gpu_shader::decode_text(Path::new(""), bytes);
    let hash = Sha256::digest(text.as_ref().map_or(bytes, |text| text.trim_end().as_bytes()));
    hash[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}
