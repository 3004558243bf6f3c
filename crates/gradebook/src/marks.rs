//! Gives points to what was judged.

use checker::wire::{Exercise, Status};
use serde::Serialize;

use crate::record::{Attempt, Record};
use crate::{Assignment, Item, Override};

/// One student, as in grades.json.
#[derive(Debug, Serialize)]
pub(crate) struct Marks {
    pub id: String,
    pub name: Option<String>,
    /// None when an exercise could not be judged, and no override stands in.
    pub points: Option<u32>,
    pub max_points: u32,
    /// `late`, or by how much where the platform says.
    pub late: Option<String>,
    /// Why a person should look at this submission.
    pub needs_a_look: Vec<String>,
    pub overrides: Vec<Override>,
    pub exercises: Vec<Exercise>,
}

/// The points that an attempt earns before any override.
pub(crate) fn earned(attempt: &Attempt, item: &Item) -> Option<u32> {
    match attempt.outcome.status {
        Status::Pass => Some(item.points),
        // To the nearest point, and a half goes to the student.
        Status::Fail if attempt.outcome.output_right => {
            Some((item.points * item.partial_credit + 50) / 100)
        }
        Status::Fail | Status::Todo => Some(0),
        Status::Error => None,
    }
}

impl Marks {
    /// The record's attempts are in the order of the assignment's items.
    pub fn new(record: &Record, assignment: &Assignment) -> Self {
        let theirs = |set: &&Override| set.student == record.id;
        let mut marks = Self {
            id: record.id.clone(),
            name: record.name.clone(),
            points: None,
            max_points: assignment.max_points(),
            late: record.late.then(|| "late".into()),
            needs_a_look: record.doubt.iter().cloned().collect(),
            overrides: assignment.overrides.iter().filter(theirs).cloned().collect(),
            exercises: Vec::new(),
        };
        for (attempt, item) in record.attempts.iter().zip(&assignment.items) {
            let (id, outcome) = (&item.task.id, &attempt.outcome);
            let set = marks.override_of(Some(id)).map(|set| set.points);
            // An override shows that a person has looked.
            if set.is_none() && !record.spoiled {
                let unjudged = (outcome.status == Status::Error)
                    .then(|| format!("Could not be judged. {}", outcome.reason()));
                let reasons = unjudged.iter().chain(&attempt.doubts);
                marks.needs_a_look.extend(reasons.map(|reason| format!("{id}: {reason}")));
            }
            marks.exercises.push(Exercise {
                id: id.clone(),
                lesson: item.task.lesson.clone(),
                status: outcome.status,
                points: set.or(earned(attempt, item)),
                max_points: item.points,
                findings: outcome.findings.clone(),
                notes: outcome.notes.iter().chain(&attempt.doubts).cloned().collect(),
            });
        }
        marks.points = marks.exercises.iter().map(|exercise| exercise.points).sum();
        if let Some(total) = marks.override_of(None).map(|set| set.points) {
            marks.points = Some(total);
            marks.needs_a_look.clear();
        }
        marks
    }

    /// The override of an exercise, or of the total.
    pub fn override_of(&self, exercise: Option<&str>) -> Option<&Override> {
        let mut overrides = self.overrides.iter();
        overrides.find(|set| set.exercise.as_deref() == exercise)
    }
}
