//! Verdicts as text, in ASCII with ANSI styles.

mod table;

use gpu_probe::text::{STRONG, diagnoses, safe, wrap};
use gpu_shader::plain_text::counted;
pub use table::{Table, columns, side_by_side};

use crate::case::print_float;
use crate::{Assessment, Diagnosis, Status, Verdict};

/// A verdict in a few words: how close a pass was, or the code and line of a failure.
pub fn summary(assessment: &Assessment) -> String {
    let verdict = &assessment.verdict;
    match (verdict.status, assessment.first_error()) {
        (Status::Pass, _) => format!(
            "{} cases on {}, largest difference {}{}",
            verdict.cases,
            verdict.devices.join(" and "),
            print_float(verdict.largest_difference as f32),
            match assessment.diagnoses().len() {
                0 => String::new(),
                count => format!(", with {}", counted(count as u64, "warning")),
            }
        ),
        (status, Some(Diagnosis { finding: first, kind, .. })) => {
            let whose = if status == Status::Todo { "in the starter: " } else { "" };
            let own = first.labels.first().filter(|(at, _)| at.file == verdict.file);
            let line = own.map(|(at, _)| format!(" at line {}", at.line)).unwrap_or_default();
            let mistake = first.mistake.as_ref().map(|name| format!(": {}", safe(name)));
            format!("{whose}{}{line}{}", kind.name(), mistake.unwrap_or_default())
        }
        (_, None) if assessment.file_is_missing => "no file".into(),
        (_, None) => String::new(),
    }
}

/// The tables of values that a verdict shows, each after its title and its case's parameters.
pub fn tables(verdict: &Verdict) -> impl Iterator<Item = (&'static str, String, Table)> {
    let passed = verdict.status == Status::Pass;
    let title = if passed { verdict.id } else { "Smallest failing case" };
    let trials = verdict.shown.iter().filter(move |trial| passed || !trial.is_right());
    trials.filter_map(move |trial| Some((title, trial.case.describe(), table::table(trial)?)))
}

/// All that a verdict has to say: findings, values side by side, notes and what was printed.
pub fn details(assessment: &Assessment, width: usize) -> String {
    let (verdict, mut blocks) = (&assessment.verdict, diagnoses(assessment.diagnoses(), width));
    for (title, about, table) in tables(verdict) {
        let colon = if about.is_empty() { "" } else { ": " };
        blocks.push(format!("{STRONG}{title}{STRONG:#}{colon}{about}\n{}", table.text()));
    }
    let debugged = assessment.debugged();
    blocks.extend(debugged.report.blocks(&debugged.case, width));
    if !verdict.printed.is_empty() {
        let lines = verdict.printed.lines().map(|line| format!("  {}\n", safe(line)));
        blocks
            .push(format!("{STRONG}Your program printed{STRONG:#}\n{}", lines.collect::<String>()));
    }
    blocks.extend(verdict.notes.iter().map(|note| wrap(note, "", "", width)));
    blocks.join("\n")
}
