//! Classroom 50's bundle, and the part of result.json that does not come from its environment.

use std::path::Path;

use checker::wire::Status;
use serde_json::json;

use super::{Files, Test, bundle};
use crate::error::refuse;
use crate::{Assignment, Result, disk};

const RUN: &str = include_str!("scripts/autograder.py");

/// Writes the folder to commit. Anyone can read it, so it never holds the assignment's seed.
pub fn write_folder(folder: &Path, course: &Files, assignment: &Assignment) -> Result<()> {
    if folder.join("autograder.py").exists() && folder.join("course/course.toml").exists() {
        // An earlier bundle may have files that the course no longer has.
        disk::remove(&folder.join("course"))?;
    } else if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        refuse!("{} holds files that are no bundle. Give --out a new folder.", folder.display());
    }
    let mut files = vec![("autograder.py".into(), RUN.into())];
    files.extend(bundle(course, assignment, None));
    files.iter().try_for_each(|(path, bytes)| disk::write(&folder.join(path), bytes))
}

/// Writes the scores for autograder.py. The format has no blank, so all must have been judged.
pub fn write_scores(path: &Path, tests: &[Test]) -> Result<()> {
    let shown = tests.iter().map(|test| {
        json!({
            "test-name": test.id,
            "passed": test.status == Status::Pass,
            "score": test.points,
            "max-score": test.max_points,
            "output": test.output,
        })
    });
    let scores = json!({
        "score": tests.iter().map(|test| test.points).sum::<Option<u32>>(),
        "max-score": tests.iter().map(|test| test.max_points).sum::<u32>(),
        "tests": shown.collect::<Vec<_>>(),
    });
    disk::write_json(path, &scores)
}
