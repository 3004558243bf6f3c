//! The outcome of checking one answer.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::case::{Data, Role};
use crate::compare::Comparison;
use crate::{Case, Exercise, Finding, Severity, Status, wire};

/// What the checker made of an answer.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The exercise's id.
    pub id: &'static str,
    /// Its lesson's folder.
    pub lesson: &'static str,
    /// The answer's file.
    pub file: PathBuf,
    /// The outcome.
    pub status: Status,
    /// What is wrong, the most useful first.
    pub findings: Vec<Finding>,
    /// Whether every case gave the right output, whatever else was found.
    pub output_right: bool,
    /// The devices that ran it.
    pub devices: Vec<String>,
    /// The smallest failing case; or, after a pass, the first cases on the last device.
    pub shown: Vec<Trial>,
    /// The case that makes the best picture, if any makes one.
    pub pictured: Option<Trial>,
    /// How many cases ran on the last device.
    pub cases: usize,
    /// The largest difference from the CPU in those cases.
    pub largest_difference: f64,
    /// What else the reader should know.
    pub notes: Vec<String>,
    /// What a host answer printed.
    pub printed: String,
    /// How long the check took, if the caller timed it.
    pub time: Duration,
}

/// One case, run once on one device.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The case.
    pub case: Arc<Case>,
    /// The device's name.
    pub device: String,
    /// What to call its values: `simulator` or `GPU`.
    pub heading: &'static str,
    /// What each of the case's slots held at the end, if that was read.
    pub outputs: Vec<Option<Data>>,
    /// The frames that the case's steps asked for.
    pub frames: Vec<Data>,
    /// What the simulator saw. Empty on a GPU.
    pub dispatches: Vec<Dispatched>,
}

/// One dispatch on the simulator.
#[derive(Clone, Debug)]
pub struct Dispatched {
    /// The simulator's report. Its label is the kernel's name.
    pub report: gpu_sim::Report,
    /// For each bound global variable of the kernel, the slot that its resource ends up as.
    pub slots: Vec<(u32, usize)>,
}

impl Trial {
    /// Each slot that has fixed contents beside those contents, outputs before inputs.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        let read = self.outputs.iter().enumerate();
        let mut all: Vec<_> =
            read.filter_map(|(i, got)| Comparison::new(&self.case, i, got.as_ref()?)).collect();
        all.sort_by_key(|comparison| comparison.slot.role == Role::Input);
        all
    }

    /// Whether every result matches the CPU's.
    pub fn is_right(&self) -> bool {
        self.comparisons().iter().all(Comparison::is_right)
    }

    /// The simulator's reports.
    pub fn reports(&self) -> impl Iterator<Item = &gpu_sim::Report> {
        self.dispatches.iter().map(|dispatched| &dispatched.report)
    }

    /// The value of a counter over all its dispatches.
    pub fn cost(&self, counter: crate::Counter) -> u64 {
        counter.over(self.reports().map(|report| &report.counters))
    }
}

impl Verdict {
    /// The verdict on an answer that has not been run: `todo`.
    pub fn new(exercise: &Exercise, file: impl Into<PathBuf>) -> Self {
        Self {
            id: exercise.id,
            lesson: exercise.lesson,
            file: file.into(),
            status: Status::Todo,
            findings: Vec::new(),
            output_right: false,
            devices: Vec::new(),
            shown: Vec::new(),
            pictured: None,
            cases: 0,
            largest_difference: 0.0,
            notes: Vec::new(),
            printed: String::new(),
            time: Duration::ZERO,
        }
    }

    /// Adds a finding, unless one with its code and line is there already, and updates the status.
    pub fn add(&mut self, mut finding: Finding) {
        let same = |old: &Finding| old.code == finding.code && old.line() == finding.line();
        if self.findings.iter().any(same) {
            return;
        }
        if finding.severity == Severity::Error && self.status != Status::Fail {
            self.status = if finding.code.blames_answer() { Status::Fail } else { Status::Error };
        }
        finding.file.get_or_insert_with(|| self.file.clone());
        self.findings.push(finding);
    }

    /// Its public JSON form, at one point an exercise.
    pub fn to_wire(&self) -> wire::Exercise {
        wire::Exercise {
            id: self.id.into(),
            lesson: self.lesson.into(),
            status: self.status,
            points: (self.status != Status::Error).then_some((self.status == Status::Pass).into()),
            max_points: 1,
            findings: self.findings.iter().map(Finding::to_wire).collect(),
            notes: self.notes.clone(),
        }
    }
}
