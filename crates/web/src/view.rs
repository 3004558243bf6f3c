//! A verdict as the page shows it.

use course_core::{Debugged, Diagnosis, Trial, text};
use gpu_shader::Location;
use picture::Gallery;
use serde_json::{Value, json};

use crate::bytes::Bytes;
use crate::check::Checked;

/// The columns of a trace that fit under the editor.
const WIDTH: usize = 86;

pub(crate) fn of(Checked { exercise, assessment, .. }: &Checked, bytes: &mut Bytes) -> Value {
    let (verdict, Debugged { report, case, .. }) = (&assessment.verdict, assessment.debugged());
    let tables = text::tables(verdict)
        .map(|(title, about, table)| json!({ "title": title, "about": about, "values": table }));
    json!({
        "verdict": assessment.to_wire(),
        "summary": text::summary(assessment),
        "places": Vec::from_iter(assessment.diagnoses().iter().map(places)),
        "tables": Vec::from_iter(tables),
        "pictures": verdict.pictured.as_ref().and_then(|trial| pictures(trial, bytes)),
        "blocks": report.blocks(case, WIDTH),
        "suggestedTrace": report.suggested_target().map(ToString::to_string),
        "task": exercise.task,
        "hints": exercise.hints,
    })
}

/// Each place that a finding points to, with its line's text before, in and after the place.
fn places(diagnosis: &Diagnosis) -> Vec<Value> {
    let place = |(at, label): &(Location, String)| {
        let [before, meant, after] = at.split();
        json!({ "line": at.line, "before": before, "meant": meant, "after": after, "label": label })
    };
    diagnosis.finding.labels.iter().map(place).collect()
}

fn pictures(trial: &Trial, bytes: &mut Bytes) -> Option<Value> {
    let gallery = Gallery::new(trial)?;
    let files = gallery.files().ok()?;
    let files = files.iter().map(|(name, png)| json!({ "name": name, "png": bytes.add(png) }));
    Some(json!({
        "about": trial.case.describe(),
        "isRight": gallery.is_right,
        "hasUnwritten": gallery.has_unwritten,
        "files": Vec::from_iter(files),
    }))
}
