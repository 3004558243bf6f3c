//! Reads a Canvas gradebook export.

use std::path::Path;

use super::sheet::{Sheet, same_title};
use super::{Line, Roster, maximum};
use crate::error::refuse;
use crate::{Platform, Result};

impl Roster {
    /// Reads a Canvas export. The marks go in `column`, else in the one that has the assignment's
    /// `name`, else in the only one.
    pub fn canvas(path: &Path, column: Option<&str>, name: Option<&str>) -> Result<Self> {
        let has = |row: &[&str], name| row.iter().any(|title| same_title(title, name));
        let is_header =
            |row: &[&str]| has(row, "ID") && (has(row, "Student") || has(row, "LastName"));
        let Some(sheet) = Sheet::read(path, is_header)? else {
            refuse!(
                "{} is not a Canvas gradebook: no row has the columns Student and ID. In Canvas, \
                 choose Grades, then Export.",
                path.display()
            );
        };
        let marks = marks_column(&sheet, path, column, name)?;
        let columns = |names: &[&str]| -> Vec<usize> {
            names.iter().filter_map(|name| sheet.column(name)).collect()
        };
        let names = columns(&["Student", "LastName", "FirstName"]);
        let keys = columns(&["ID", "SIS User ID", "SIS Login ID"]);
        let is_possible = |&row: &usize| same_title(sheet.get(row, names[0]), "Points Possible");
        let possible = sheet.body().find(is_possible).map_or("", |row| sheet.get(row, marks));
        let most = maximum(possible, path)?;

        let cells = |row, columns: &[usize]| -> Vec<String> {
            columns.iter().map(|&column| sheet.get(row, column).into()).collect()
        };
        let students = sheet.body().filter(|&row| !sheet.get(row, keys[0]).is_empty());
        let lines = students
            .map(|row| Line {
                row,
                name: cells(row, &names).join(", "),
                keys: cells(row, &keys),
                maximum: most,
                late: None,
                excused: sheet.get(row, marks).eq_ignore_ascii_case("EX"),
                student: None,
            })
            .collect();
        let decimal_comma = possible.contains(',');
        Ok(Self::new(Platform::Canvas, sheet, lines, marks, None, decimal_comma))
    }
}

/// The title of an assignment's column without its number: `Homework 1 (4821)` is `Homework 1`.
fn assignment_name(title: &str) -> Option<&str> {
    let (name, number) = title.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().is_ok().then_some(name.trim_end())
}

fn marks_column(
    sheet: &Sheet,
    path: &Path,
    column: Option<&str>,
    name: Option<&str>,
) -> Result<usize> {
    let header = sheet.header();
    let those = |keep: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.len()).filter(|&column| keep(header[column])).collect()
    };
    let named = |wanted: &str| {
        those(&|title| {
            same_title(title, wanted)
                || assignment_name(title).is_some_and(|name| same_title(name, wanted))
        })
    };
    let assignments = those(&|title| assignment_name(title).is_some());
    let found = match (column, name.map(named)) {
        (Some(column), _) => named(column),
        (None, Some(found)) if !found.is_empty() => found,
        (None, _) => assignments.clone(),
    };
    if let [only] = found[..] {
        return Ok(only);
    }
    let path = path.display();
    if assignments.is_empty() {
        refuse!(
            "{path} has no assignment's column. Publish the assignment in Canvas, and export again."
        );
    }
    let titles: Vec<String> =
        assignments.iter().map(|&column| format!("\"{}\"", header[column])).collect();
    let problem = match column {
        Some(column) if found.is_empty() => format!("has no column \"{column}\""),
        _ => "has several assignments".into(),
    };
    refuse!("{path} {problem}. Give --grade-column one of {}.", titles.join(", "))
}
