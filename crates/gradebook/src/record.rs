//! What judging found, before any points are given, as it is kept between runs and shards.

use std::collections::BTreeSet;

use checker::wire::{Finding, Status};
use serde::{Deserialize, Serialize};

use crate::Platform;

/// The checker's word on one answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Pass, fail and so on.
    pub status: Status,
    /// Whether the device's output was right, whatever else was found.
    pub output_right: bool,
    /// What was found.
    pub findings: Vec<Finding>,
    /// What else the reader should know, such as why it could not be judged.
    pub notes: Vec<String>,
    /// The devices that ran.
    pub devices: Vec<String>,
    /// All of it as the student reads it.
    pub explanation: String,
}

impl Outcome {
    /// An outcome with no findings, and one sentence on why.
    pub fn because(status: Status, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self {
            status,
            output_right: status == Status::Pass,
            findings: Vec::new(),
            notes: vec![reason.clone()],
            devices: Vec::new(),
            explanation: reason,
        }
    }

    /// The first line of why it was not a pass.
    pub(crate) fn reason(&self) -> &str {
        let finding = self.findings.first().map(|finding| &finding.message);
        let reason = finding.or(self.notes.first());
        reason.and_then(|text| text.lines().next()).unwrap_or("")
    }
}

/// One student's attempt at one exercise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub exercise: String,
    pub lesson: String,
    pub answer: Option<Kept>,
    pub outcome: Outcome,
    /// What a person should know about the answer or its choice.
    pub doubts: Vec<String>,
}

/// The file that was judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept {
    /// Its path in the submission.
    pub path: String,
    /// Its proper name.
    pub name: String,
    pub text: String,
}

/// One student, judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub id: String,
    pub name: Option<String>,
    pub late: bool,
    /// What a person should know about the submission as a whole.
    pub doubt: Option<String>,
    /// Whether none of it could be read.
    pub spoiled: bool,
    pub attempts: Vec<Attempt>,
}

/// What every shard of one class must agree on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub version: String,
    pub seed: u64,
    pub device: String,
    pub exercises: Vec<String>,
    /// The text of the assignment file.
    pub assignment: Option<String>,
    pub platform: Option<Platform>,
    pub students: usize,
    /// A hash of the students' ids.
    pub class: String,
    pub strays: Vec<String>,
    pub shards: usize,
}

/// Written when a shard has judged all of its students.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub plan: Plan,
    pub shard: usize,
    pub devices: BTreeSet<String>,
}
