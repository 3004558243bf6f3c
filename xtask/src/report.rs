//! What the terminal shows of verdicts: a line each, an explanation, and what to do next.

use std::io::IsTerminal;

use checker::answers::language_of;
use checker::text::{self, CAUTION, STRONG};
use checker::{Assessment, Course, Exercise, Status, Verdict};
use gpu_shader::Wording;
use plain_text::ShowPath;

use crate::launch::program;

/// The columns of the terminal that standard output goes to. Some terminals do not know their size.
pub(crate) fn columns() -> Option<usize> {
    let (columns, _) = std::io::stdout().is_terminal().then(crossterm::terminal::size)?.ok()?;
    (columns > 0).then_some(columns.into())
}

/// The width to wrap at.
pub(crate) fn width() -> usize {
    columns().unwrap_or(text::WIDTH).min(text::WIDTH)
}

/// Says on standard error what is amiss, when a command can still go on.
pub(crate) fn warn(message: &str) {
    let label = format!("{CAUTION}warning:{CAUTION:#} ");
    anstream::eprint!("{}", text::wrap(message, &label, "         ", width()));
}

/// Whether a verdict says only that the exercise is not begun.
pub(crate) fn is_blank(verdict: &Verdict) -> bool {
    verdict.status == Status::Todo && verdict.findings.is_empty()
}

/// One verdict on one line.
pub(crate) fn line(assessment: &Assessment) -> String {
    let (verdict, summary) = (&assessment.verdict, course_core::text::summary(assessment));
    let line = format!("{} {:<16} {summary}", text::status(verdict.status), verdict.id);
    line.trim_end().to_owned()
}

/// The task, the page to read and the file to edit.
pub(crate) fn task(
    course: &Course,
    exercise: &Exercise,
    verdict: &Verdict,
    width: usize,
) -> String {
    let id = exercise.id;
    let task = checker::own::for_answer(course, exercise, &verdict.file).task;
    let task = Wording::new(language_of(&verdict.file)).apply(task);
    let mut out = text::wrap(&task, &format!("{STRONG}Task:{STRONG:#} "), "      ", width);
    out += &format!("{STRONG}Read:{STRONG:#} {}\n", course.page(exercise).shown());
    let file = text::safe(&verdict.file.shown());
    out += &format!("{STRONG}Edit:{STRONG:#} {file}\n");
    if !verdict.file.exists() {
        let has_starter = |extension: &str| course.starter(exercise, extension).exists();
        let language = language_of(&verdict.file);
        let is_only_wgsl = has_starter("wgsl") && !has_starter(language.extensions()[0]);
        out += &match is_only_wgsl {
            true => {
                format!("      That file is missing. This exercise has no {language} starter.\n")
            }
            false => format!(
                "      That file is missing. `{} reset {id}` restores the starter.\n",
                program()
            ),
        };
    }
    out
}

/// How many verdicts have each status, such as `3 pass, 1 fail, 44 todo`.
pub(crate) fn tally(statuses: impl Iterator<Item = Status> + Clone) -> String {
    let all = [Status::Pass, Status::Fail, Status::Todo, Status::Error];
    let counts =
        all.map(|status| (statuses.clone().filter(|each| *each == status).count(), status));
    let shown = counts.iter().filter(|(count, status)| *count > 0 || *status == Status::Pass);
    shown.map(|(count, status)| format!("{count} {}", status.name())).collect::<Vec<_>>().join(", ")
}
