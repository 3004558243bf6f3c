//! Reads a student's id out of the names in a Canvas or Moodle download.

use serde::{Deserialize, Serialize};

/// A platform whose downloads and gradebooks are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Platform {
    /// Canvas, whose zip is flat.
    Canvas,
    /// Moodle, whose zip has a folder for each student, or is flat.
    Moodle,
}

impl Platform {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        }
    }
}

/// What a name at the top of a download says.
#[derive(Debug, PartialEq)]
pub struct Label<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub late: bool,
    /// The name that the student gave the file. Empty for a folder that is the submission itself.
    pub file: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `{name}[_LATE]_{user}_{attachment}_{file}`, or `[LATE_]anon_{id}_{attachment}_{file}`.
pub fn canvas(entry: &str) -> Option<Label<'_>> {
    let ends = entry.match_indices('_').map(|(at, _)| at + 1);
    ends.into_iter().find_map(|start| {
        let before = &entry[..start - 1];
        let (id, rest) = entry[start..].split_once('_')?;
        let file = match rest.split_once('_') {
            Some((attachment, file)) if is_number(attachment) => file,
            // What was typed or linked in place of an upload has no attachment.
            _ => matches!(rest, "text.html" | "link.html").then_some(rest)?,
        };
        let (name, late) = match before {
            "anon" | "LATE_anon" => ("", before != "anon"),
            _ if !is_number(id) => return None,
            "LATE" => ("", true),
            _ => before.strip_suffix("_LATE").map_or((before, false), |name| (name, true)),
        };
        Some(Label { id, name, late, file })
    })
}

/// `{Full Name}_{participant}_assignsubmission_{plugin}`, then perhaps `_` and a file's name.
pub fn moodle(entry: &str) -> Option<Label<'_>> {
    let (student, rest) = entry.split_once("_assignsubmission_")?;
    let (name, id) = student.rsplit_once('_')?;
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file);
    is_number(id).then_some(Label { id, name, late: false, file })
}

/// The platform that most of the names follow, if any.
///
/// One name proves little: `ada_2026_01_homework.zip` has the form of Canvas's. In a real download
/// an id has only one name.
pub fn platform_of<'a>(entries: impl Iterator<Item = &'a str> + Clone) -> Option<Platform> {
    if entries.clone().any(|entry| moodle(entry).is_some()) {
        return Some(Platform::Moodle);
    }
    let mut labels: Vec<Label> = entries.clone().filter_map(canvas).collect();
    labels.sort_by_key(|label| label.id);
    let clash = |pair: &[Label]| pair[0].id == pair[1].id && pair[0].name != pair[1].name;
    let most = 2 * labels.len() > entries.count();
    (most && !labels.windows(2).any(clash)).then_some(Platform::Canvas)
}
