//! `solution`: the course's answer beside the student's.

use std::path::Path;

use anyhow::Result;
use checker::text::{self, STRONG};
use checker::{Status, answers};
use gpu_shader::Language;
use plain_text::ShowPath;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::context::{Context, program};
use crate::output::println;
use crate::{Exit, report};

/// Show the solution beside your answer, after your answer passes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask solution saxpy")]
pub(crate) struct Args {
    /// The exercise
    name: String,
    /// Show it even though your answer does not pass yet
    #[arg(long, visible_alias = "force")]
    show: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let (course, exercise) = (&context.course, context.one(&args.name)?);
    let (id, answer, program) = (exercise.id, context.answer(exercise).path, program());
    let languages: Vec<_> =
        Language::from_path(&answer).into_iter().chain([Language::Wgsl]).collect();
    let solution = answers::find(course, &course.solutions(), exercise, &languages).path;
    if !solution.exists() {
        println!(
            "This copy of the course came without the solution to {id}, so it cannot be shown."
        );
        println!("If you are stuck, `{program} hint {id}` gives most of the answer.");
        return Ok(Exit::Failed);
    }
    let checker = context.simulator()?;
    if !args.show && checker.check(exercise, &answer).status != Status::Pass {
        println!(
            "Your answer to {id} does not pass yet. `{program} hint {id}` may be all you need."
        );
        println!("To see the solution anyway: {program} solution {id} --show");
        return Ok(Exit::Failed);
    }
    side_by_side(&answer, &solution, report::columns().unwrap_or(160))?;
    Ok(Exit::Success)
}

fn side_by_side(answer: &Path, solution: &Path, width: usize) -> Result<()> {
    let read = |path| gpu_shader::read_text(path).map(|text| text::safe(text.trim_end()));
    let (yours, ours) = (read(answer).unwrap_or_default(), read(solution)?);
    let titles = [format!("Yours: {}", answer.shown()), format!("Ours: {}", solution.shown())];
    let longest = yours.lines().chain(ours.lines()).chain(titles.iter().map(String::as_str));
    let longest = longest.map(UnicodeWidthStr::width).max().unwrap_or(0);
    let half = (width.saturating_sub(3) / 2).min(longest).max(10);

    // Lines that differ are paired off, so that equal ones stay level.
    let mut rows = vec![(&*titles[0], '|', &*titles[1])];
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for change in diff::lines(&yours, &ours).into_iter().chain([diff::Result::Both("", "")]) {
        match change {
            diff::Result::Left(line) => left.push(line),
            diff::Result::Right(line) => right.push(line),
            diff::Result::Both(line, _) => {
                let at = |lines: &[_], i| lines.get(i).copied().unwrap_or("");
                rows.extend(
                    (0..left.len().max(right.len())).map(|i| (at(&left, i), '*', at(&right, i))),
                );
                (left, right) = (Vec::new(), Vec::new());
                rows.push((line, '|', line));
            }
        }
    }
    rows.pop();
    for (index, (left, mark, right)) in rows.into_iter().enumerate() {
        let style = if index == 0 || mark == '*' { STRONG } else { anstyle::Style::new() };
        let (left, right) = (fold(left, half), fold(right, half));
        for i in 0..left.len().max(right.len()) {
            let [left, right] = [&left, &right].map(|side| side.get(i).map_or("", String::as_str));
            let pad = " ".repeat(half.saturating_sub(left.width()));
            println!("{style}{}{style:#}", format!("{left}{pad} {mark} {right}").trim_end());
        }
    }
    println!("\nA * marks lines that differ. There are many right answers.");
    Ok(())
}

/// A line in pieces of at most `width` columns.
fn fold(line: &str, width: usize) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for letter in line.chars() {
        let last = pieces.len() - 1;
        match pieces[last].width() + letter.width().unwrap_or(0) > width {
            true => pieces.push(letter.into()),
            false => pieces[last].push(letter),
        }
    }
    pieces
}
