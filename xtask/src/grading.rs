//! What the grading commands share: the gradebook's options, and the summary at the end.

use std::path::{Path, PathBuf};

use anyhow::Result;
use checker::text::{self, BAD, CAUTION, STRONG};
use gradebook::report::{Conclusion, FEEDBACK_ZIP, Report};
use gradebook::text::{count, some_of};
use gradebook::{Assignment, Columns, Judged, Match, Out, Roster, Task, Unsettled};
use plain_text::ShowPath;

use crate::context::Context;
use crate::output::println;
use crate::{Exit, report};

/// How many reasons for holding an upload back are printed.
const MOST_REASONS: usize = 8;

/// The instructor's own gradebook.
#[derive(clap::Args)]
#[command(next_help_heading = "Filling in a gradebook")]
pub(crate) struct RosterArgs {
    /// Fill in this Canvas gradebook export
    #[arg(long, value_name = "FILE", group = "roster")]
    canvas: Option<PathBuf>,
    /// Fill in this Moodle grading worksheet
    #[arg(long, value_name = "FILE", group = "roster")]
    moodle: Option<PathBuf>,
    /// The column for the marks [default: the assignment's name, or Moodle's "Grade"]
    #[arg(long, value_name = "TITLE", requires = "roster")]
    grade_column: Option<String>,
    /// Moodle's "Identifier", in your site's language
    #[arg(long, value_name = "TITLE", requires = "moodle")]
    id_column: Option<String>,
    /// Moodle's "Maximum Grade", in your site's language
    #[arg(long, value_name = "TITLE", requires = "moodle")]
    max_column: Option<String>,
    /// Moodle's "Feedback comments", in your site's language
    #[arg(long, value_name = "TITLE", requires = "moodle")]
    comment_column: Option<String>,
    /// Moodle's "Group", in your site's language
    #[arg(long, value_name = "TITLE", requires = "moodle")]
    group_column: Option<String>,
    /// The CSV file of a Canvas group set, so that each member's row gets the team's mark
    #[arg(long, value_name = "FILE", requires = "canvas")]
    teams: Option<PathBuf>,
    /// Give a submission's mark to these ids of the gradebook, or to `none`; may be repeated
    #[arg(long = "match", value_name = "SUBMISSION=ID,...", requires = "roster")]
    matches: Vec<Match>,
    /// Fill only the cells that are empty in the gradebook
    #[arg(long, requires = "roster")]
    keep_marks: bool,
}

/// The gradebook if one was given, or why its columns cannot be told.
pub(crate) type Gradebook = Option<Result<Roster, Unsettled>>;

impl RosterArgs {
    /// Reads the gradebook, if one was given.
    pub(crate) fn read(self, assignment: &Assignment) -> Result<Gradebook> {
        let grade = self.grade_column;
        let roster = match (self.canvas, self.moodle) {
            (Some(path), _) => {
                Roster::try_canvas(&path, grade.as_deref(), assignment.name.as_deref())?
            }
            (_, Some(path)) => {
                let (id, maximum, comment) = (self.id_column, self.max_column, self.comment_column);
                let titles = Columns { id, grade, maximum, comment };
                Roster::try_moodle(&path, &titles, self.group_column.as_deref())?
            }
            (None, None) => return Ok(None),
        };
        let Ok(mut roster) = roster else { return Ok(Some(roster)) };
        if self.keep_marks {
            roster.keep_marks();
        }
        self.matches.into_iter().for_each(|given| roster.settle(given));
        let teams = self.teams.map_or(Ok(Ok(())), |path| roster.read_teams(&path))?;
        Ok(Some(teams.map(|()| roster)))
    }
}

/// Reads the part of an assignment that the names of `--only` select. No name means all of it.
pub(crate) fn assignment(
    context: &Context,
    course: &[Task],
    file: Option<&Path>,
    only: &[String],
) -> Result<Assignment> {
    let assignment = Assignment::read(file, course)?;
    let ids = context.select(only)?.into_iter().map(|exercise| exercise.id.to_owned());
    Ok(assignment.only(&ids.collect::<Vec<_>>())?)
}

/// Prints a sentence, wrapped.
pub(crate) fn say(line: &str) {
    crate::output::print!("{}", text::wrap(line, "", "", report::width()));
}

/// Writes a judged class's results, and tells the instructor about them.
pub(crate) fn publish(
    context: &Context,
    judged: &Judged,
    assignment: &Assignment,
    gradebook: Gradebook,
    out: &Out,
) -> Result<Exit> {
    let (solutions, wants_upload) = (context.course.solutions(), gradebook.is_some());
    let mut report = Report::new(judged, assignment);
    (report.roster, report.solutions) = (gradebook, Some(solutions.as_path()));
    let conclusion = report.write(out)?;
    conclude(&conclusion, out.path());
    let lacks_upload = wants_upload && conclusion.summary.upload.is_none();
    let is_whole = conclusion.summary.unjudged.is_empty() && !lacks_upload;
    Ok(if is_whole { Exit::Success } else { Exit::NotJudged })
}

/// Tells the instructor how grading went, and what to open next.
fn conclude(conclusion: &Conclusion, out: &Path) {
    let Conclusion { summary, full_marks, withheld, changes, copies, feedback_files, .. } =
        conclusion;
    let median = summary.median.map(|median| format!(", median {median} of {full_marks}"));
    let devices = match summary.devices.join(", ") {
        none if none.is_empty() => "none was needed".into(),
        devices => text::safe(&devices),
    };
    let students = count(summary.students, "student");
    println!("{STRONG}{students}{}{STRONG:#}. Devices: {devices}.", median.unwrap_or_default());

    let list = |label: &str, ids: &[String]| {
        if !ids.is_empty() {
            let label = format!("{label} ({}): ", ids.len());
            println!("{CAUTION}{label}{CAUTION:#}{}", text::safe(&some_of(ids)));
        }
    };
    list("Not judged, so given no mark", &summary.unjudged);
    list("Need a look", &summary.need_a_look);
    list("Late", &summary.late);
    if let Some(upload) = &summary.upload {
        list("Submissions that match no row", &upload.without_row);
        list("Rows with no submission", &upload.without_submission);
        upload.notes.iter().for_each(|note| say(note));
    }
    summary.notes.iter().for_each(|note| say(note));

    if let Some(changes) = changes {
        say(&format!("{changes}. See changes.csv."));
    }
    if *copies > 0 {
        say(&format!("copies.csv has {} of answers that are alike.", count(*copies, "group")));
    }
    if !withheld.is_empty() {
        println!("\n{BAD}No upload was written.{BAD:#}");
        withheld.iter().take(MOST_REASONS).for_each(|reason| say(reason));
        if withheld.len() > MOST_REASONS {
            println!("The class page has {} more.", withheld.len() - MOST_REASONS);
        }
    }

    println!("\n{STRONG}Read:{STRONG:#}   {}", out.join("class.html").shown());
    let upload = |file: &str, holds: String| {
        println!("{STRONG}Upload:{STRONG:#} {} ({holds})", out.join(file).shown());
    };
    match &summary.upload {
        Some(filled) => upload(&filled.file, count(filled.filled, "mark")),
        None => println!("{STRONG}Marks:{STRONG:#}  {}", out.join("grades.csv").shown()),
    }
    if *feedback_files > 0 {
        upload(FEEDBACK_ZIP, count(*feedback_files, "file"));
    }
}
