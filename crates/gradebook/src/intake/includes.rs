//! Gathers the files of a submission that a GLSL or HLSL answer includes.

use super::answers::MOST_ANSWER_BYTES;
use super::archive::{enclosed, split};
use super::files::{Files, is_under};
use crate::task::text_of;

const MOST_INCLUDES: usize = 32;

/// The files that `bytes` includes, directly or not, by their paths in the submission.
///
/// One that is missing, too large or outside the submission is left out, for the compiler to report.
pub fn of(path: &str, bytes: &[u8], files: &Files) -> Vec<(String, Vec<u8>)> {
    let mut found: Vec<(String, Vec<u8>)> = Vec::new();
    let mut wanted = named_in(path, bytes);
    while let Some(next) = wanted.pop().filter(|_| found.len() < MOST_INCLUDES) {
        let known = next == path || found.iter().any(|(path, _)| *path == next);
        // On Windows these would name another drive or folder when the file is written again.
        if known || is_under(&next, &["solutions"]) || next.contains([':', '\\']) {
            continue;
        }
        if let Some(Ok(Some(bytes))) = files.get(&next).map(|place| place.read(MOST_ANSWER_BYTES)) {
            wanted.extend(named_in(&next, &bytes));
            found.push((next, bytes));
        }
    }
    found
}

fn named_in(path: &str, bytes: &[u8]) -> Vec<String> {
    let included = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let name = rest.split(['"', '<', '>']).nth(1)?.replace('\\', "/");
        enclosed(&format!("{}{name}", split(path).0))
    };
    text_of(bytes).lines().filter_map(included).collect()
}
