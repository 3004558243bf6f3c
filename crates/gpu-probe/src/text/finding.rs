//! One finding, laid out as rustc lays out an error.

use gpu_shader::Location;
use gpu_shader::plain_text::ShowPath;
use unicode_width::UnicodeWidthStr;

use super::{BAD, CAUTION, MARGIN, STRONG, safe, wrap};
use crate::{Diagnosis, Finding, Severity};

/// The most characters of a source line shown on each side of the place that is meant.
const CONTEXT: usize = 100;

/// A finding with its source lines, notes and help, wrapped to `width`.
pub fn finding(finding: &Finding, width: usize) -> String {
    diagnosis(&finding.clone().into(), width)
}

/// As [`finding`], under the name of its exact kind.
pub fn diagnosis(Diagnosis { finding, kind, .. }: &Diagnosis, width: usize) -> String {
    let (style, word) = match finding.severity {
        Severity::Error => (BAD, "error"),
        Severity::Warning => (CAUTION, "warning"),
    };
    let title = format!("{word}[{}]: ", kind.name());
    let first = format!("{style}{title}{style:#}");
    let mut out = wrap(&finding.message, &first, &" ".repeat(title.len()), width);

    let last_line = finding.labels.iter().map(|(at, _)| at.line).max().unwrap_or(0);
    let pad = " ".repeat(last_line.to_string().len());
    let rule = format!("{pad} {MARGIN}|{MARGIN:#}");
    let mut previous: Option<&Location> = None;
    for (index, (at, label)) in finding.labels.iter().enumerate() {
        if previous.is_none_or(|previous| previous.file != at.file) {
            let file = safe(&at.file.shown());
            out += &format!("{pad}{MARGIN}-->{MARGIN:#} {file}:{}\n{rule}\n", at.line);
        }
        let [before, meant, after] = split(at);
        if previous.is_none_or(|previous| (&previous.file, previous.line) != (&at.file, at.line)) {
            let number = format!("{:>digits$}", at.line, digits = pad.len());
            out += &format!("{MARGIN}{number} |{MARGIN:#} {before}{meant}{after}\n");
        }
        let (mark, style) = if index == 0 { ("^", style) } else { ("-", MARGIN) };
        let marks = " ".repeat(before.width()) + &mark.repeat(meant.width().max(1));
        // A label that does not fit beside its marks goes under them.
        let fits = pad.len() + 4 + marks.len() + label.width() <= width;
        let indent = format!("\n{rule} {}{style}", " ".repeat(before.width().min(8)));
        let gap = if label.is_empty() {
            ""
        } else if fits {
            " "
        } else {
            &indent
        };
        out += &format!("{rule} {style}{marks}{gap}{}{style:#}\n", safe(label));
        previous = Some(at);
    }

    let mistake = finding.mistake.iter().filter(|name| **name != finding.message);
    let mistake = mistake.map(|name| ("mistake", name));
    let notes = finding.notes.iter().map(|note| ("note", note));
    for (heading, text) in mistake.chain(notes).chain([("help", &finding.help)]) {
        let first = format!("{pad} {MARGIN}={MARGIN:#} {STRONG}{heading}:{STRONG:#} ");
        out += &wrap(text, &first, &" ".repeat(pad.len() + heading.len() + 5), width);
    }
    out
}

/// A line's text before, in and after the place that is meant.
fn split(at: &Location) -> [String; 3] {
    let trimmed = Location { text: at.text.trim_end().into(), ..at.clone() };
    let [before, meant, after] = trimmed.split();
    let head = |text: &str| safe(&text.chars().take(CONTEXT).collect::<String>());
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    [safe(&before.chars().skip(skipped).collect::<String>()), head(meant), head(after)]
}
