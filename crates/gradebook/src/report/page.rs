//! The class page: one HTML file, with no script and nothing fetched.

use std::fmt::{self, Display, Formatter};

use checker::wire::Status;

use super::Summary;
use super::tally::{Student, Tally};
use crate::Assignment;
use crate::text::{Markup, count};

const STYLE: &str = include_str!("page.css");
const MISTAKES_SHOWN: usize = 4;
const STATUSES: [(Status, &str); 4] = [
    (Status::Pass, "passed"),
    (Status::Fail, "failed"),
    (Status::Todo, "not done"),
    (Status::Error, "not judged"),
];

pub struct Page<'a> {
    pub assignment: &'a Assignment,
    pub tally: &'a Tally,
    pub summary: &'a Summary,
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let title = Markup(self.assignment.name.as_deref().unwrap_or("Class results"));
        writeln!(
            f,
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{STYLE}</style></head><body><main><h1>{title}</h1>"#
        )?;
        self.figures(f)?;
        self.spread(f)?;
        self.looks(f)?;
        self.upload(f)?;
        self.exercises(f)?;
        self.students(f)?;
        writeln!(f, "</main></body></html>")
    }
}

impl Page<'_> {
    fn figures(&self, f: &mut Formatter) -> fmt::Result {
        let summary = self.summary;
        let exercises = count(self.assignment.items.len(), "exercise");
        write!(f, r#"<p class="quiet">{exercises}, {} points."#, summary.max_points)?;
        if !summary.devices.is_empty() {
            write!(f, " Judged on: {}.", Markup(&summary.devices.join(", ")))?;
        }
        writeln!(f, r#"</p><dl class="figures">"#)?;
        for (label, value) in [
            ("Submissions", summary.students.to_string()),
            ("Median mark", summary.median.map_or("none".into(), |median| median.to_string())),
            ("Need a look", summary.need_a_look.len().to_string()),
            ("No mark yet", summary.unjudged.len().to_string()),
            ("Late", summary.late.len().to_string()),
        ] {
            writeln!(f, "<div><dt>{label}</dt><dd>{value}</dd></div>")?;
        }
        writeln!(f, "</dl>")
    }

    fn spread(&self, f: &mut Formatter) -> fmt::Result {
        // Full marks get a bar of their own.
        let most = self.summary.max_points;
        let width = most.div_ceil(10).max(1);
        let mut bars = vec![0_usize; most.div_ceil(width) as usize + 1];
        for mark in self.tally.marks() {
            let bar = if mark == most { bars.len() - 1 } else { (mark / width) as usize };
            bars[bar] += 1;
        }
        let tallest = bars.iter().copied().max().unwrap_or(0).max(1);
        writeln!(f, r#"<h2>Spread of marks</h2><ol class="spread">"#)?;
        for (bar, &students) in (0..).zip(&bars) {
            let low = (bar * width).min(most);
            let high = (low + width).min(most).saturating_sub(1);
            let range = if high > low { format!("{low}–{high}") } else { low.to_string() };
            let height = 8.0 * students as f64 / tallest as f64;
            writeln!(
                f,
                r#"<li title="{} with {range} points"><b>{students}</b><i style="height:{height:.2}rem"></i><span>{range}</span></li>"#,
                count(students, "student")
            )?;
        }
        writeln!(f, r#"</ol><p class="quiet axis">Students by points</p>"#)
    }

    fn looks(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "<h2>Needs a person's look</h2>")?;
        for note in &self.summary.notes {
            writeln!(f, "<p>{}</p>", Markup(note))?;
        }
        let students = self.tally.students.iter();
        let mut students: Vec<_> =
            students.filter(|student| !student.needs_a_look.is_empty()).collect();
        if students.is_empty() {
            return writeln!(f, "<p>No submission does.</p>");
        }
        students.sort_by_key(|student| student.points.is_some());
        writeln!(
            f,
            r#"<p class="quiet">Settle one with an override in the assignment file, and grade again.</p>
<table><thead><tr><th>Student</th><th class="n">Mark</th><th>Why</th></tr></thead><tbody>"#
        )?;
        for student in students {
            write!(
                f,
                r#"<tr><td>{}</td><td class="n">{}</td><td>"#,
                Link(student),
                total(student)
            )?;
            for reason in &student.needs_a_look {
                write!(f, "<div>{}</div>", Prose(reason))?;
            }
            writeln!(f, "</td></tr>")?;
        }
        writeln!(f, "</tbody></table>")
    }

    fn upload(&self, f: &mut Formatter) -> fmt::Result {
        let Some(upload) = &self.summary.upload else {
            return Ok(());
        };
        let (file, marks) = (&upload.file, count(upload.filled, "mark"));
        writeln!(f, r#"<h2>Upload</h2><p><a href="{file}">{file}</a> has {marks}.</p>"#)?;
        for note in &upload.notes {
            writeln!(f, "<p>{}</p>", Markup(note))?;
        }
        for (label, names) in [
            ("Submissions that match no row", &upload.without_row),
            ("Rows with no submission, left as they were", &upload.without_submission),
        ] {
            if !names.is_empty() {
                writeln!(f, "<p><b>{label}:</b> {}</p>", Markup(&names.join("; ")))?;
            }
        }
        Ok(())
    }

    fn exercises(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(
            f,
            "<h2>Exercises</h2><table><thead><tr><th>Exercise</th><th>Outcomes</th>\
             <th>Commonest mistakes</th></tr></thead><tbody>"
        )?;
        let students = &self.tally.students;
        for (index, item) in self.assignment.items.iter().enumerate() {
            let (id, points) = (Markup(&item.task.id), count(item.points as usize, "point"));
            write!(
                f,
                r#"<tr><th scope="row">{id}<div class="quiet">{points}</div></th><td><div class="bar">"#
            )?;
            let mut words = Vec::new();
            for (status, word) in STATUSES {
                let number =
                    students.iter().filter(|student| student.cells[index].status == status).count();
                if number > 0 {
                    write!(f, r#"<i class="{}" style="flex:{number}"></i>"#, status.name())?;
                    words.push(format!(
                        r#"<span><i class="{}"></i>{number} {word}</span>"#,
                        status.name()
                    ));
                }
            }
            write!(f, r#"</div><div class="quiet counts">{}</div></td><td>"#, words.join(" "))?;
            let mistakes = self.tally.exercises[index].mistakes();
            for mistake in mistakes.iter().take(MISTAKES_SHOWN) {
                write!(f, r#"<div class="mistake"><b>{}</b><div>"#, mistake.students)?;
                if let Some(name) = &mistake.name {
                    write!(f, "{} ", Prose(name))?;
                }
                write!(
                    f,
                    r#"<code>{}</code><div class="quiet">As in {}: {}</div></div></div>"#,
                    Markup(&mistake.code),
                    Link(&students[mistake.example_student]),
                    Prose(&mistake.example)
                )?;
            }
            match mistakes.len() {
                0 => write!(f, r#"<span class="quiet">None</span>"#)?,
                all if all > MISTAKES_SHOWN => {
                    write!(f, r#"<span class="quiet">and {} rarer</span>"#, all - MISTAKES_SHOWN)?
                }
                _ => {}
            }
            writeln!(f, "</td></tr>")?;
        }
        writeln!(f, "</tbody></table>")
    }

    fn students(&self, f: &mut Formatter) -> fmt::Result {
        write!(
            f,
            r#"<h2>Students</h2><p class="quiet">A name opens that student's feedback.
– not done, ? not judged, * set by an override.</p>
<div class="wide"><table class="marks"><thead><tr><th>Student</th><th class="n">Mark</th>"#
        )?;
        for item in &self.assignment.items {
            write!(f, r#"<th class="n">{}</th>"#, Markup(&item.task.id))?;
        }
        writeln!(f, "</tr></thead><tbody>")?;
        for student in &self.tally.students {
            write!(f, "<tr><td>{}", Link(student))?;
            if let Some(late) = &student.late {
                write!(f, r#" <span class="late">{}</span>"#, Markup(late))?;
            }
            write!(f, r#"</td><td class="n"><b>{}</b></td>"#, total(student))?;
            for cell in &student.cells {
                let text = match (cell.points, cell.status) {
                    (Some(points), _) if cell.overridden => format!("{points}*"),
                    (_, Status::Todo) => "–".into(),
                    (Some(points), _) => points.to_string(),
                    (None, _) => "?".into(),
                };
                write!(f, r#"<td class="n {}">{text}</td>"#, cell.status.name())?;
            }
            writeln!(f, "</tr>")?;
        }
        writeln!(f, "</tbody></table></div>")
    }
}

fn total(student: &Student) -> String {
    let star = if student.overridden { "*" } else { "" };
    student.points.map_or("blank".into(), |points| format!("{points}{star}"))
}

/// A message, with what it has between backticks as code.
struct Prose<'a>(&'a str);

impl Display for Prose<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.split('`').enumerate().try_for_each(|(index, piece)| match index % 2 {
            0 => write!(f, "{}", Markup(piece)),
            _ => write!(f, "<code>{}</code>", Markup(piece)),
        })
    }
}

/// A student's name, leading to their feedback.
struct Link<'a>(&'a Student);

impl Display for Link<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Student { id, name, file, .. } = self.0;
        write!(f, r#"<a href="feedback/"#)?;
        for byte in file.bytes() {
            match byte {
                b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    write!(f, "{}", byte as char)?
                }
                _ => write!(f, "%{byte:02X}")?,
            }
        }
        write!(f, r#".txt"><bdi>{}</bdi></a>"#, Markup(name.as_ref().unwrap_or(id)))?;
        match name {
            Some(_) => write!(f, r#" <span class="quiet">{}</span>"#, Markup(id)),
            None => Ok(()),
        }
    }
}
