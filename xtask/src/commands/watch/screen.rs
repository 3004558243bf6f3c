//! Lays a session out as lines that fit a terminal.

use checker::Status;
use checker::answers::language_of;
use checker::text::{self, CAUTION, GOOD, STRONG};
use course_core::text::details;
use unicode_width::UnicodeWidthChar;

use super::View;
use super::session::Session;
use crate::commands::{explain, hint};
use crate::context::program;
use crate::{debug_args, report};

/// The whole screen. A scroll past the end is brought back to it.
pub(super) fn draw(session: &Session, view: &mut View, width: usize, height: usize) -> Vec<String> {
    let text_width = width.min(text::WIDTH);
    let (body, keys) = match *view {
        View::Exercise(_) => (
            exercise(session, text_width),
            keys(width, &["hint", "list", "next", "explain", "reset", "quit"]),
        ),
        View::List(picked) => (
            list(session, picked),
            format!("Up, Down and Enter choose\n{}", keys(width, &["leave", "quit"])),
        ),
        View::Reset => {
            let question = format!(
                "Restore the starter of {}? A copy of your file is kept.",
                session.item().exercise.id
            );
            (text::wrap(&question, "", "", text_width), keys(width, &["yes", "no"]))
        }
    };
    let (body, mut footer) = (fit(&body, width), fit(&keys, width));
    let mut lines = fit(&bar(session, text_width), width);
    let room = height.saturating_sub(lines.len() + footer.len() + 2).max(1);
    let last_top = body.len().saturating_sub(room);
    let top = match view {
        View::Exercise(scroll) => {
            *scroll = last_top.min(*scroll);
            *scroll
        }
        View::List(_) => {
            let picked = body.iter().position(|line| line.starts_with('>')).unwrap_or(0);
            picked.saturating_sub(room / 2).min(last_top)
        }
        View::Reset => 0,
    };
    let more = |count: usize, key: &str| match count {
        0 => String::new(),
        _ => fit(&format!("{CAUTION}... {count} more lines: {key}{CAUTION:#}"), width).remove(0),
    };
    lines.push(more(top, "Up"));
    lines.extend(body.into_iter().skip(top).take(room));
    lines.push(more(last_top - top, "Down"));
    lines.append(&mut footer);
    lines.truncate(height);
    lines
}

fn passes(session: &Session) -> usize {
    session.items.iter().filter(|item| item.status == Some(Status::Pass)).count()
}

/// Such as `3 of 48 pass`.
pub(super) fn score(session: &Session) -> String {
    format!("{} of {} pass", passes(session), session.items.len())
}

fn bar(session: &Session, width: usize) -> String {
    let score = score(session);
    let cells = width.saturating_sub(score.len() + 3).min(session.items.len().max(24));
    let full = cells * passes(session) / session.items.len();
    format!("[{GOOD}{}{GOOD:#}{}] {score}", "#".repeat(full), "-".repeat(cells - full))
}

/// Each word with its first letter marked as the key.
fn keys(width: usize, words: &[&str]) -> String {
    let marked: Vec<_> =
        words.iter().map(|word| format!("[{}]{}", &word[..1], &word[1..])).collect();
    let lines = text::wrap(&marked.join(" "), "", "", width);
    lines.replace('[', &format!("{STRONG}[")).replace(']', &format!("]{STRONG:#}"))
}

/// The current exercise: its task, its verdict and any hints.
pub(super) fn exercise(session: &Session, width: usize) -> String {
    let (item, course) = (session.item(), &session.context.course);
    let wrap = |text: &str| text::wrap(text, "", "", width);
    let mut blocks: Vec<_> = session.messages.iter().map(|message| wrap(message)).collect();
    if let Some(passed) = &session.just_passed {
        blocks.push(format!("{}\n{}", report::line(passed), details(passed, width)));
        let done = session.items.iter().filter(|item| item.exercise.id == passed.verdict.id);
        blocks.extend(done.map(|item| item.pictures.clone()));
        blocks.push(wrap(&format!(
            "Compare with ours: {} solution {}",
            program(),
            passed.verdict.id
        )));
    }
    if session.is_finished() {
        blocks.push(format!("{GOOD}Nothing is left to do. Well done!{GOOD:#}\n"));
    }
    let blank = checker::Verdict::new(item.exercise, session.context.answer(item.exercise).path);
    let blank = blank.into();
    let assessment = item.assessment.as_ref().unwrap_or(&blank);
    let verdict = &assessment.verdict;
    let task = report::task(course, item.exercise, verdict, width);
    blocks.push(format!("{STRONG}{}{STRONG:#}\n{task}", item.exercise.id));
    let waiting_for_gpu = verdict.status == Status::Pass && verdict.devices == ["simulator"];
    blocks.push(match item.is_checking() {
        true if session.slow => wrap(
            "Still checking. If your code has an endless loop, it will be stopped soon. If this is \
             your first Rust, GLSL or HLSL answer, tools are being built, which takes minutes.",
        ),
        true if waiting_for_gpu => {
            format!("{} (checking further...)\n", report::line(assessment))
        }
        true => "Checking...\n".into(),
        false if report::is_blank(verdict) => wrap("Save the file, and it is checked."),
        false => report::line(assessment) + "\n",
    });
    blocks.push(details(assessment, width));
    blocks.extend(debug_args::advice(assessment, &format!("{} check {}", program(), verdict.id)));
    blocks.push(item.pictures.clone());
    if explain::would_help(item.exercise, verdict) {
        blocks.push(wrap("Press e for a page that draws this."));
    }
    if session.hints > 0 {
        let exercise = checker::own::for_answer(course, item.exercise, &verdict.file);
        blocks.push(match hint::all(course, &exercise, language_of(&verdict.file)) {
            Ok(hints) => hint::first(&hints, session.hints, width),
            Err(error) => wrap(&format!("{error:#}")),
        });
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn list(session: &Session, picked: usize) -> String {
    let line = |(index, item): (usize, &super::session::Item)| {
        let status = match item.status {
            _ if item.skipped => "skip ".into(),
            Some(status) => text::status(status),
            None => "...  ".into(),
        };
        let mark = if index == picked { '>' } else { ' ' };
        format!("{mark} {status} {:<16} {}\n", item.exercise.id, item.exercise.lesson)
    };
    session.items.iter().enumerate().map(line).collect()
}

/// Styled text as lines of at most `width` columns.
fn fit(styled: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for source in styled.lines() {
        let (mut line, mut used, mut in_style) = (String::new(), 0, false);
        for letter in source.chars() {
            in_style |= letter == '\x1b';
            let columns = if in_style { 0 } else { letter.width().unwrap_or(0) };
            if used + columns > width && used > 0 {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(letter);
            used += columns;
            in_style &= letter != 'm';
        }
        lines.push(line);
    }
    lines
}
