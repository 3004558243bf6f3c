//! Gradescope's zip and results.json.

use std::path::Path;
use std::time::Duration;

use checker::wire::Status;
use serde_json::{Value, json};

use super::{Files, Test, bundle, unjudged};
use crate::{Assignment, Result, disk, text};

const RUN: &str = include_str!("scripts/run_autograder");

/// Writes the zip to upload. Only course staff can download it, so it may hold a secret seed.
pub fn write_zip(path: &Path, course: &Files, assignment: &Assignment) -> Result<()> {
    let mut files = bundle(course, assignment, assignment.seed);
    files.push(("run_autograder".into(), RUN.into()));
    disk::write_zip(path, &files)
}

/// The seed for one submission, so that the cases which feedback reveals are not the next ones.
/// Running the same submission again gives the same cases.
pub fn seed_for(secret: u64, metadata: &Path) -> u64 {
    let id = disk::read_json::<Value>(metadata)
        .map(|mut metadata| metadata.get_mut("id").map(Value::take));
    let Ok(Some(id)) = id else { return secret };
    let digest = text::digest([&secret.to_le_bytes()[..], id.to_string().as_bytes()]);
    u64::from_str_radix(&digest[..16], 16).unwrap_or(secret)
}

/// Writes results.json. What could not be judged has no score, and then neither has the whole.
pub fn write_results(path: &Path, tests: &[Test], time: Duration) -> Result<()> {
    let shown = tests.iter().zip(1..).map(|(test, number)| {
        let mut shown = json!({
            "name": test.id,
            "number": number.to_string(),
            "max_score": test.max_points,
            "status": if test.status == Status::Pass { "passed" } else { "failed" },
            "output": test.output,
            "output_format": "text",
            "visibility": "visible",
        });
        match test.points {
            Some(points) => shown["score"] = points.into(),
            None => shown["tags"] = json!(["not judged"]),
        }
        shown
    });
    let mut results = json!({
        "execution_time": time.as_secs(),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": shown.collect::<Vec<_>>(),
    });
    match unjudged(tests) {
        Some(notice) => results["output"] = notice.into(),
        None => results["score"] = tests.iter().filter_map(|test| test.points).sum::<u32>().into(),
    }
    disk::write_json(path, &results)
}
