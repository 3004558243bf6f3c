//! Reads rustc's JSON errors into findings on the student's own lines.

use gpu_shader::Location;
use host_harness::protocol::ANSWER;
use serde::Deserialize;

use super::AnswerText;
use crate::{Code, Finding};

/// Later errors mostly follow from the first few.
const MOST: usize = 3;

const DOES_NOT_LINK: &str = "the program does not link";

/// How rustc and the usual linkers say that a symbol or a library is missing, in lower case.
const NO_SYMBOL: [&str; 3] = ["undefined symbol", "undefined reference", "unresolved external"];
const NO_LIBRARY: [&str; 6] = [
    "cannot find -l",
    "unable to find library",
    "could not find native static library",
    "library not found",
    "ld: library '",
    "lnk1181",
];

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    code: Option<ErrorCode>,
    level: String,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: u32,
    line_end: u32,
    column_start: usize,
    column_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// The findings in the standard error of a rustc that failed. Never empty.
pub(super) fn findings(stderr: &str, answer: &AnswerText) -> Vec<Finding> {
    let all = stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    let errors: Vec<_> = all.filter(|diagnostic| diagnostic.level == "error").collect();
    if let Some(error) = errors.iter().find(|error| is_about_libraries(error)) {
        let help = "The course's compiled libraries are unreadable or out of date. Try again.";
        return vec![Finding::new(Code::NotJudged, &error.message, help)];
    }
    let own: Vec<_> =
        errors.iter().filter_map(|error| in_answer(error, answer)).take(MOST).collect();
    if !own.is_empty() {
        return own;
    }
    let finding = match errors.first() {
        Some(error) if !error.spans.is_empty() => Finding::new(
            Code::Interface,
            "the checker cannot call your code as it calls the starter's",
            "Keep the starter's `pub` items with their names, parameters and return types.",
        )
        .note(format!("rustc says: {}", error.message)),
        // With no place in any source, it is the toolchain or the linker that failed.
        other => {
            let mut notes =
                other.iter().flat_map(|error| &error.children).map(|note| &*note.message);
            let cause = other.map_or(stderr, |error| &error.message);
            let said = other.iter().flat_map(|error| &error.children).map(|note| &*note.message);
            let said = said.fold(cause.to_owned(), |all, note| all + note).to_lowercase();
            let detail: String = notes.next_back().unwrap_or_default().chars().take(600).collect();
            let names_library = answer.text.contains("#[link");
            let finding = if names_library && NO_LIBRARY.iter().any(|it| said.contains(it)) {
                let help = "Remove `#[link]` and its `extern` block. No other library is needed.";
                Finding::new(Code::CompileError, DOES_NOT_LINK, help)
            } else if NO_SYMBOL.iter().any(|it| said.contains(it)) {
                let help = "Remove the `extern` declaration that names the missing symbol.";
                Finding::new(Code::CompileError, DOES_NOT_LINK, help)
            } else {
                let help = "Check that the disk has room, and that `cargo build` works in the \
                            course's folder.";
                Finding::new(Code::NotJudged, format!("rustc failed: {}", cause.trim()), help)
            };
            if detail.is_empty() { finding } else { finding.note(detail) }
        }
    };
    vec![finding]
}

/// Whether an answer with these findings would have them however it was linked.
pub(super) fn are_about_source(findings: &[Finding]) -> bool {
    findings.iter().all(|it| it.code != Code::NotJudged)
}

/// Whether a library could not be loaded, which rustc blames on the line that first uses it.
fn is_about_libraries(error: &Diagnostic) -> bool {
    let unusable = ["E0460", "E0461", "E0462", "E0464", "E0514", "E0786"];
    let code = error.code.as_ref().map_or("", |code| &code.code);
    // E0463 is also a crate that only the answer asks for.
    unusable.contains(&code)
        || (code == "E0463" && error.message.ends_with("depends on"))
        || (code == "E0463" && error.spans.iter().all(|span| !span.file_name.ends_with(ANSWER)))
        || error.message.starts_with("extern location for")
}

fn in_answer(error: &Diagnostic, answer: &AnswerText) -> Option<Finding> {
    let primary = error.spans.iter().find(|span| span.is_primary)?;
    let helps = error.children.iter().filter(|child| child.level == "help");
    let helps: Vec<_> = helps.take(2).map(suggestion).collect();
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    let said = labels.fold(error.message.clone(), |said, label| said + "\n" + label);
    let code = error.code.as_ref().map_or("", |code| &code.code);
    let help = match (super::slips::advice(code, &said), helps.as_slice()) {
        (Some(advice), _) => advice.into(),
        (None, []) => {
            "Fix this line. The lesson's worked example shows how each call is used.".into()
        }
        (None, helps) => helps.join("; or "),
    };
    let label = |span: &Span| span.label.clone().unwrap_or_default();
    let mut finding = Finding::new(Code::CompileError, &error.message, help)
        .at(Some(locate(primary, answer)?), label(primary));
    for span in error.spans.iter().filter(|span| !span.is_primary && span.label.is_some()).take(2) {
        finding = finding.at(locate(span, answer), label(span));
    }
    let notes =
        error.children.iter().filter(|child| child.level == "note" && child.spans.is_empty());
    finding.notes.extend(notes.take(2).map(|note| note.message.clone()));
    Some(finding)
}

fn suggestion(help: &Diagnostic) -> String {
    let pieces = help.spans.iter().filter_map(|span| span.suggested_replacement.as_deref());
    let pieces: Vec<_> = pieces.map(str::trim).filter(|piece| !piece.is_empty()).take(3).collect();
    match pieces.is_empty() {
        true => help.message.clone(),
        false => format!("{}: `{}`", help.message, pieces.join("` ... `")),
    }
}

/// Where a span lies in the student's file, or the macro call there that it came from.
fn locate(span: &Span, answer: &AnswerText) -> Option<Location> {
    if !span.file_name.ends_with(ANSWER) {
        return locate(&span.expansion.as_ref()?.span, answer);
    }
    let line = answer.line(span.line_start)?;
    // rustc counts columns in characters, from 1.
    let byte = |column: usize| {
        let found = line.text.char_indices().nth(column.saturating_sub(1));
        found.map_or(line.text.len(), |(at, _)| at)
    };
    let end =
        if span.line_end == span.line_start { byte(span.column_end) } else { line.text.len() };
    Some(Location { columns: byte(span.column_start)..end, ..line })
}
