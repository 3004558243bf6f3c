//! Fills marks into the instructor's own Canvas export or Moodle worksheet.

mod canvas;
mod moodle;
mod sheet;

use std::collections::HashMap;
use std::path::Path;

use checker::wire::Status;
pub use moodle::Columns;
use sheet::Sheet;

use crate::error::refuse;
use crate::marks::Marks;
use crate::{Platform, Result};

/// A platform's list of students, with a column for the marks.
pub struct Roster {
    platform: Platform,
    sheet: Sheet,
    lines: Vec<Line>,
    /// The lines that each key belongs to, with the key's place among their keys.
    index: HashMap<String, Vec<(usize, usize)>>,
    marks_column: usize,
    comment_column: Option<usize>,
    decimal_comma: bool,
    /// Whether ids come from the platform itself, so that no other key can be meant.
    ids_only: bool,
    upload: Upload,
}

/// One student's row.
struct Line {
    row: usize,
    name: String,
    /// The platform's id, then whatever else a folder may be named after.
    keys: Vec<String>,
    maximum: Option<f64>,
    late: Option<String>,
    excused: bool,
    /// The id of the submission that was filled in.
    student: Option<String>,
}

/// How filling in a roster went.
#[derive(Clone, Debug, Default)]
pub struct Upload {
    /// The name of the file to upload.
    pub file: String,
    /// How many marks were written.
    pub filled: usize,
    /// Submissions that match no row, or not one row alone.
    pub without_row: Vec<String>,
    /// Rows that have no submission. They are left as they were.
    pub without_submission: Vec<String>,
    /// What else to know before uploading.
    pub notes: Vec<String>,
}

impl Roster {
    fn new(
        platform: Platform,
        sheet: Sheet,
        lines: Vec<Line>,
        marks_column: usize,
        comment_column: Option<usize>,
        decimal_comma: bool,
    ) -> Self {
        let mut index = HashMap::<String, Vec<_>>::new();
        for (number, line) in lines.iter().enumerate() {
            for (place, key) in line.keys.iter().enumerate().filter(|(_, key)| !key.is_empty()) {
                index.entry(folded(key)).or_default().push((number, place));
            }
        }
        let file = format!("{}-upload.csv", platform.name().to_lowercase());
        let upload = Upload { file, ..Upload::default() };
        Self {
            platform,
            sheet,
            lines,
            index,
            marks_column,
            comment_column,
            decimal_comma,
            ids_only: false,
            upload,
        }
    }

    /// Says where the submissions came from. Another platform's ids would match only by accident.
    pub fn expect(&mut self, download: Option<Platform>) -> Result<()> {
        if let Some(other) = download.filter(|other| *other != self.platform) {
            refuse!(
                "the submissions come from {}, and the gradebook from {}. Their ids differ: give \
                 both from one platform.",
                other.name(),
                self.platform.name()
            );
        }
        self.ids_only = download.is_some();
        Ok(())
    }

    /// Writes a student's mark, and gives them the name and lateness that their row has.
    pub(crate) fn fill(&mut self, marks: &mut Marks) {
        let number = match self.line_of(&marks.id) {
            Ok(number) => number,
            Err(problem) => {
                self.upload.without_row.push(marks.id.clone());
                let platform = self.platform.name();
                marks.needs_a_look.push(format!("Not in the {platform} upload: {problem}."));
                return;
            }
        };
        let line = &mut self.lines[number];
        line.student = Some(marks.id.clone());
        if !line.name.is_empty() {
            marks.name = Some(line.name.clone());
        }
        marks.late = line.late.clone().or(marks.late.take());
        if line.excused {
            let note = format!("{} is excused in the gradebook, and stays so.", line.shown());
            return self.upload.notes.push(note);
        }
        let (row, line_maximum, out_of) = (line.row, line.maximum, f64::from(marks.max_points));
        let most = line_maximum.filter(|_| out_of > 0.0).unwrap_or(out_of);
        let mark = marks.points.map(|points| match most == out_of {
            true => points.to_string(),
            false => self.number(f64::from(points) * most / out_of),
        });
        let note = match line_maximum {
            None => Some(format!("The column has no maximum, so marks are out of {out_of}.")),
            Some(_) if most == out_of => None,
            Some(_) => {
                Some(format!("Marks are scaled from a maximum of {out_of} to the column's {most}."))
            }
        };
        self.upload.notes.extend(note.filter(|note| !self.upload.notes.contains(note)));
        self.upload.filled += usize::from(mark.is_some());
        self.sheet.set(row, self.marks_column, mark.unwrap_or_default());
        if let Some(column) = self.comment_column.filter(|_| marks.points.is_some()) {
            self.sheet.set(row, column, comment(marks));
        }
    }

    fn line_of(&self, id: &str) -> std::result::Result<usize, String> {
        let found = self.index.get(&folded(id)).into_iter().flatten();
        let mut found: Vec<usize> = (found.filter(|(_, place)| *place == 0 || !self.ids_only))
            .map(|(line, _)| *line)
            .collect();
        found.dedup();
        match found[..] {
            [] => Err("no row has this id".into()),
            [only] => match &self.lines[only].student {
                None => Ok(only),
                Some(other) => Err(format!("its row has the mark of {other}")),
            },
            _ => Err(format!("{} rows have this id", found.len())),
        }
    }

    /// To two places at most, written as the sheet writes its own numbers.
    fn number(&self, value: f64) -> String {
        let text = format!("{value:.2}");
        let text = text.trim_end_matches('0').trim_end_matches('.');
        text.replace('.', if self.decimal_comma { "," } else { "." })
    }

    /// The file to upload, and how filling it in went.
    pub(crate) fn finish(mut self) -> (Vec<u8>, Upload) {
        let absent = self.lines.iter().filter(|line| line.student.is_none());
        self.upload.without_submission = absent.map(Line::shown).collect();
        if !self.sheet.is_utf8() {
            self.upload.notes.push(format!(
                "It keeps the original's encoding, and {} expects UTF-8. If the upload is refused, \
                 grade with the file as it was downloaded.",
                self.platform.name()
            ));
        }
        (self.sheet.to_bytes(), self.upload)
    }
}

impl Line {
    fn shown(&self) -> String {
        match &*self.name {
            "" => self.keys[0].clone(),
            name => format!("{name} ({})", self.keys[0]),
        }
    }
}

/// A key in lower case, and without the `.0` that a spreadsheet may give a whole number.
fn folded(key: &str) -> String {
    let whole = key.trim_end_matches('0').strip_suffix(['.', ',']);
    whole.filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(key.trim()).to_lowercase()
}

/// Reads the most that a column takes: `100`, `100.00`, `100,00` or `1,000.00`. Zero sets no scale.
fn maximum(text: &str, path: &Path) -> Result<Option<f64>> {
    let digits = text.replace(char::is_whitespace, "");
    let plain = match digits.rsplit_once([',', '.']) {
        None if digits.is_empty() => return Ok(None),
        None => Some(digits.clone()),
        // 1,000 is a thousand or one, depending on who wrote it.
        Some((_, fraction)) if fraction.parse::<u32>().is_ok() && fraction.len() == 3 => None,
        Some((whole, fraction)) => Some(format!("{}.{fraction}", whole.replace([',', '.'], ""))),
    };
    match plain.and_then(|plain| plain.parse::<f64>().ok()) {
        Some(most) if (0.0..=1e6).contains(&most) => Ok((most > 0.0).then_some(most)),
        _ => refuse!(
            "{} gives \"{text}\" as the most points. Choose a column that is graded in points, with \
             a maximum written like 100 or 100.00.",
            path.display()
        ),
    }
}

/// Each exercise's points, with the code of its first finding. None of it is a student's text.
fn comment(marks: &Marks) -> String {
    let mut parts = Vec::new();
    for exercise in &marks.exercises {
        let why = match (exercise.status, exercise.findings.first()) {
            _ if marks.override_of(Some(&exercise.id)).is_some() => {
                " (set by the instructor)".into()
            }
            (Status::Fail, Some(finding)) => format!(" ({})", finding.code),
            (Status::Todo, _) => " (not done)".into(),
            _ => String::new(),
        };
        let points = exercise.points.map_or("-".into(), |points| points.to_string());
        parts.push(format!("{} {points}/{}{why}", exercise.id, exercise.max_points));
    }
    parts.extend(marks.override_of(None).map(|_| "total set by the instructor".into()));
    parts.join(", ")
}
