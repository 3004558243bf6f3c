//! Gathers the files of a submission that a GLSL or HLSL answer includes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use course_core::answers::MOST_BYTES;
use gpu_shader::{Error, ErrorKind, Includes, Language, Source};
use plain_text::{ShowPath, enclosed};

use super::files::{Files, is_passed_over, is_under};
use crate::task::text_of;

/// The files that the compiler would read for the shader at `path`, by their paths in the
/// submission. One that is missing is left out, for the compiler to report.
pub fn of(path: &str, language: Language, bytes: &[u8], files: &Files) -> Vec<(String, Vec<u8>)> {
    let submission = InSubmission(files);
    let source = Source::new(path, language, text_of(bytes));
    let found = gpu_shader::included_files(&source, &submission).into_iter();
    let mut seen = HashSet::from([path.to_owned()]);
    let found = found.filter_map(|it| name(&it)).filter(|it| seen.insert(it.clone()));
    found.filter_map(|path| submission.bytes(&path).map(|it| (path, it))).collect()
}

/// Whether grading lets an answer include the file that has this path in a submission.
pub fn can_be_included(path: &str) -> bool {
    // On Windows these would name another drive or folder when the file is written again.
    !path.contains([':', '\\']) && !is_under(path, &["solutions"]) && !is_passed_over(path)
}

struct InSubmission<'a>(&'a Files);

impl InSubmission<'_> {
    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.0.get(path)?.read(MOST_BYTES).ok()?
    }
}

/// A path as the submission's list of files spells it, unless it leads outside.
fn name(path: &Path) -> Option<String> {
    enclosed(&path.to_str()?.shown())
}

impl Includes for InSubmission<'_> {
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        name(path).map(PathBuf::from)
    }

    fn is_file(&self, real: &Path) -> bool {
        name(real).is_some_and(|path| can_be_included(&path) && self.0.contains_key(&path))
    }

    fn read(&self, real: &Path) -> Result<String, Error> {
        let bytes = name(real).and_then(|path| self.bytes(&path)).ok_or_else(|| Error {
            kind: ErrorKind::Environment,
            message: format!("cannot read {}", real.shown()),
            help: String::new(),
            labels: Vec::new(),
        })?;
        gpu_shader::decode_text(real, &bytes)
    }
}
