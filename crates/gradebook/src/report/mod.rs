//! Writes a judged class's results: JSON, CSV, feedback, uploads and the class page.

mod feedback;
mod page;
mod table;
mod tally;

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use checker::wire::FORMAT;
pub(crate) use feedback::of_attempt;
use serde_json::json;
use tally::Tally;

use crate::error::{At, refuse};
use crate::marks::Marks;
use crate::record::Record;
use crate::text::{distinct_file_name, file_name, some_of};
use crate::{Assignment, Judged, Out, Result, Roster, Upload, disk};

/// What the instructor is told at the end.
#[derive(Debug)]
pub struct Summary {
    /// How many students there are.
    pub students: usize,
    /// The median of the marks, if anyone has one.
    pub median: Option<f64>,
    /// The points on offer.
    pub max_points: u32,
    /// The devices that ran.
    pub devices: Vec<String>,
    /// The students whose mark is blank.
    pub unjudged: Vec<String>,
    /// The students whose submission needs a person's look.
    pub need_a_look: Vec<String>,
    /// The students who were late.
    pub late: Vec<String>,
    /// What concerns no one student.
    pub notes: Vec<String>,
    /// How filling in the roster went.
    pub upload: Option<Upload>,
}

/// Gives points to a judged class, and replaces the results in `out`.
pub fn write(
    judged: &Judged,
    assignment: &Assignment,
    mut roster: Option<Roster>,
    out: &Out,
) -> Result<Summary> {
    let listed: Vec<String> = assignment.items.iter().map(|item| item.task.id.clone()).collect();
    if listed != judged.exercises() {
        refuse!(
            "the shards judged {}, and the assignment has {}. Give the same --assignment to both.",
            some_of(judged.exercises()),
            some_of(&listed)
        );
    }
    let draft = out.draft()?;
    let json_path = draft.join("grades.json");
    let mut json = BufWriter::new(File::create(&json_path).at("write", &json_path)?);
    let (seed, devices) = (judged.plan.seed, json!(judged.devices));
    write!(json, r#"{{"format":{FORMAT},"seed":{seed},"devices":{devices},"students":["#)
        .at("write", &json_path)?;
    let mut csv = table::header(assignment);
    let mut tally = Tally::new(assignment);
    let mut names_taken = HashSet::new();

    for (index, record) in judged.records().enumerate() {
        let record = record?;
        let mut marks = Marks::new(&record, assignment);
        if let Some(roster) = &mut roster {
            roster.fill(&mut marks);
        }
        let mut name = file_name(&record.id);
        if !names_taken.insert(name.to_lowercase()) {
            name = distinct_file_name(&record.id);
        }
        let feedback = feedback::of_student(&record, &marks, assignment);
        disk::write(&draft.join("feedback").join(format!("{name}.txt")), feedback)?;
        keep_answers(&record, &draft.join("answers").join(&name))?;
        // A student to a line, so that a regrade is easy to compare.
        json.write_all(if index == 0 { b"\n" } else { b",\n" }).at("write", &json_path)?;
        serde_json::to_writer(&mut json, &marks).at("write", &json_path)?;
        csv += &table::row(&marks);
        tally.add(marks, name);
    }
    json.write_all(b"\n]}\n").and_then(|()| json.flush()).at("write", &json_path)?;
    drop(json);
    disk::write(&draft.join("grades.csv"), csv)?;

    let mut summary = tally.summary(judged, assignment);
    if let Some((bytes, upload)) = roster.map(Roster::finish) {
        disk::write(&draft.join(&upload.file), bytes)?;
        summary.upload = Some(upload);
    }
    let page = page::Page { assignment, tally: &tally, summary: &summary };
    disk::write(&draft.join("class.html"), page.to_string())?;
    out.publish(&draft)?;
    Ok(summary)
}

/// The files that were judged, in the layout that `check --from` and similarity tools read.
fn keep_answers(record: &Record, folder: &Path) -> Result<()> {
    for attempt in &record.attempts {
        if let Some(answer) = &attempt.answer {
            disk::write(&folder.join(&attempt.lesson).join(&answer.name), &answer.text)?;
        }
    }
    Ok(())
}
