//! Grading on a platform's own machine: the files to upload, and the results that it reads.

pub mod classroom50;
pub mod gradescope;

use checker::wire::Status;

use crate::marks::earned;
use crate::record::{Attempt, Record};
use crate::{Assignment, Judge, Student, Task, judge, report};

/// Installs Rust and builds the course. Both platforms run it as root.
const SETUP: &str = include_str!("scripts/setup.sh");

/// Named files, with `/` in their paths.
pub type Files = Vec<(String, Vec<u8>)>;

/// One exercise's result, as either platform shows it.
#[derive(Clone, Debug)]
pub struct Test {
    /// The exercise's id.
    pub id: String,
    /// Its outcome.
    pub status: Status,
    /// The points earned, unless it could not be judged.
    pub points: Option<u32>,
    /// The points on offer.
    pub max_points: u32,
    /// What the student reads.
    pub output: String,
}

/// Judges one student. `so_far` is given the results at the start and after each exercise, with
/// the rest as not judged, in case the platform ends the run.
pub fn judge(
    student: &Student,
    course: &[Task],
    assignment: &Assignment,
    judge: &dyn Judge,
    so_far: &mut dyn FnMut(&[Test]),
) -> Vec<Test> {
    so_far(&tests(&[], assignment));
    let judge = |task: &_, answer: &_| judge.judge(task, answer);
    let mut show = |record: &Record| so_far(&tests(&record.attempts, assignment));
    let record = judge::student(student, course, &assignment.items, &judge, &mut show);
    tests(&record.attempts, assignment)
}

fn tests(attempts: &[Attempt], assignment: &Assignment) -> Vec<Test> {
    let items = assignment.items.iter().enumerate();
    items
        .map(|(index, item)| {
            let attempt = attempts.get(index);
            Test {
                id: item.task.id.clone(),
                status: attempt.map_or(Status::Error, |attempt| attempt.outcome.status),
                points: attempt.and_then(|attempt| earned(attempt, item)),
                max_points: item.points,
                output: match attempt {
                    Some(attempt) => report::of_attempt(attempt, item),
                    None => "The run ended before this exercise.".into(),
                },
            }
        })
        .collect()
}

/// Says which exercises could not be judged, if any.
pub fn unjudged(tests: &[Test]) -> Option<String> {
    let blank = tests.iter().filter(|test| test.points.is_none());
    let ids: Vec<&str> = blank.map(|test| &*test.id).collect();
    (!ids.is_empty()).then(|| {
        format!(
            "There is no total yet, because these could not be judged: {}. That is not a zero. \
             Tell your instructor.",
            ids.join(", ")
        )
    })
}

/// What both platforms' bundles hold.
fn bundle(course: &Files, assignment: &Assignment, seed: Option<u64>) -> Files {
    let mut files = vec![
        ("setup.sh".into(), SETUP.into()),
        ("assignment.toml".into(), assignment.for_autograder(seed).into()),
    ];
    files.extend(course.iter().map(|(path, bytes)| (format!("course/{path}"), bytes.clone())));
    files
}
