//! Reads a Moodle grading worksheet.

use std::path::Path;

use super::sheet::{Sheet, same_title};
use super::{Line, Roster, maximum};
use crate::error::refuse;
use crate::{Platform, Result};

/// The titles of a worksheet's columns, for a site that is not in English.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// In place of `Identifier`.
    pub id: Option<String>,
    /// In place of `Grade`.
    pub grade: Option<String>,
    /// In place of `Maximum Grade`.
    pub maximum: Option<String>,
    /// In place of `Feedback comments`.
    pub comment: Option<String>,
}

impl Roster {
    /// Reads a Moodle worksheet.
    pub fn moodle(path: &Path, titles: &Columns) -> Result<Self> {
        let id_title = titles.id.as_deref().unwrap_or("Identifier");
        let is_header =
            |row: &[&str]| row.len() > 1 && row.iter().any(|title| same_title(title, id_title));
        let Some(sheet) = Sheet::read(path, is_header)? else {
            refuse!(
                "{} has no column \"{id_title}\". Give Moodle's grading worksheet. If its titles are \
                 not English, name them with --id-column, --grade-column, --max-column and \
                 --comment-column.",
                path.display()
            );
        };
        let needed = |title: &str, option: &str| match sheet.column(title) {
            Some(column) => Ok(column),
            None => refuse!(
                "{} has no column \"{title}\". Give {option} one of \"{}\".",
                path.display(),
                sheet.header().join("\", \"")
            ),
        };
        let id = needed(id_title, "--id-column")?;
        let marks = needed(titles.grade.as_deref().unwrap_or("Grade"), "--grade-column")?;
        let most = needed(titles.maximum.as_deref().unwrap_or("Maximum Grade"), "--max-column")?;
        // Moodle leaves this column out when the assignment takes no comments.
        let comment = match &titles.comment {
            Some(title) => Some(needed(title, "--comment-column")?),
            None => sheet.column("Feedback comments"),
        };
        let [name, email, number, status] =
            ["Full name", "Email address", "ID number", "Status"].map(|title| sheet.column(title));

        let mut lines = Vec::new();
        let mut decimal_comma = false;
        for row in sheet.body() {
            let cell = |column: Option<usize>| column.map_or("", |column| sheet.get(row, column));
            // `Participant 42`, in the site's language.
            let participant = sheet.get(row, id).rsplit(|c: char| !c.is_ascii_digit()).next();
            let Some(participant) = participant.filter(|digits| !digits.is_empty()) else {
                continue;
            };
            let user = cell(email).split('@').next().unwrap_or("");
            decimal_comma |= sheet.get(row, most).contains(',');
            lines.push(Line {
                row,
                name: cell(name).into(),
                keys: [participant, cell(email), user, cell(number), cell(name)]
                    .map(String::from)
                    .into(),
                maximum: maximum(sheet.get(row, most), path)?,
                // `Submitted for grading - 2 days 3 hours late`
                late: (cell(status).split(['-', '–']).map(str::trim))
                    .find(|part| part.ends_with(" late"))
                    .map(String::from),
                excused: false,
                student: None,
            });
        }
        Ok(Self::new(Platform::Moodle, sheet, lines, marks, comment, decimal_comma))
    }
}
