//! What a student reads about their own submission. It never holds the seed.

use checker::wire::Status;

use crate::marks::{Marks, earned};
use crate::record::{Attempt, Record};
use crate::text::printable;
use crate::{Assignment, Item};

pub fn of_student(record: &Record, marks: &Marks, assignment: &Assignment) -> String {
    let title = assignment.name.as_deref().unwrap_or("Feedback");
    let mut lines = vec![match &marks.name {
        Some(name) => format!("{title} for {name} ({})", marks.id),
        None => format!("{title} for {}", marks.id),
    }];
    lines.push(match marks.points {
        Some(points) => format!("Mark: {points} of {}", marks.max_points),
        None => "No mark yet: some of this could not be judged, which is not a zero.".into(),
    });
    lines.extend(
        marks.override_of(None).map(|set| format!("Your instructor set this mark: {}", set.reason)),
    );
    lines.extend(
        marks
            .late
            .as_ref()
            .map(|late| format!("Handed in {late}. The mark has no penalty for that.")),
    );
    lines.extend(record.doubt.clone());

    let exercises = record.attempts.iter().zip(&assignment.items).zip(&marks.exercises);
    for ((attempt, item), exercise) in
        exercises.filter(|_| !record.spoiled || !marks.overrides.is_empty())
    {
        let points = exercise
            .points
            .map_or("no mark".into(), |points| format!("{points} of {}", item.points));
        lines.push(format!("\n== {}: {points} ==", exercise.id));
        if let Some(set) = marks.override_of(Some(&exercise.id)) {
            lines.push(format!("Your instructor set this mark: {}", set.reason));
        }
        lines.push(of_attempt(attempt, item));
    }
    printable(&(lines.join("\n") + "\n"))
}

/// The account of one exercise, below its heading.
pub fn of_attempt(attempt: &Attempt, item: &Item) -> String {
    let outcome = &attempt.outcome;
    let mut lines: Vec<String> =
        attempt.answer.iter().map(|answer| format!("Your file: {}", answer.path)).collect();
    lines.extend(attempt.doubts.iter().cloned());
    if outcome.status == Status::Fail && earned(attempt, item) > Some(0) {
        let share = item.partial_credit;
        lines.push(format!("The output is right, which earns {share}%, but the code has a fault."));
    }
    lines.push(outcome.explanation.trim_end().into());
    printable(&lines.join("\n"))
}
