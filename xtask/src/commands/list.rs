//! `list`: every lesson and exercise, with how far the student is.

use std::path::Path;

use anyhow::Result;
use checker::text::{self, STRONG};
use checker::{Assessment, Exercise};
use plain_text::ShowPath;

use super::check::check_all;
use crate::context::Context;
use crate::output::println;
use crate::scope::Scope;
use crate::{Exit, report};

/// List the lessons and exercises, with your progress
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask list
  cargo xtask list --kernels    without the exercises in Rust")]
pub(crate) struct Args {
    #[command(flatten)]
    scope: Scope,
}

pub(crate) fn run(Args { scope }: Args) -> Result<Exit> {
    let context = Context::find()?;
    let course = &context.course;
    let checker = context.simulator()?;
    let exercises = scope.select(&context, &[])?;
    let work: Vec<_> = exercises.into_iter().map(|each| (each, context.answer(each))).collect();
    let mut previous = None;
    let assess = |exercise: &Exercise, file: &Path| checker.assess(exercise, file, &mut |_| {});
    let verdicts = check_all(&work, &assess, |Assessment { verdict, .. }| {
        if previous.replace(verdict.lesson) != Some(verdict.lesson)
            && let Some(lesson) = course.lessons.iter().find(|it| it.folder == verdict.lesson)
        {
            println!("{STRONG}{:>2}  {}{STRONG:#}", lesson.number(), lesson.title);
        }
        println!(
            "    {} {:<16} {}",
            text::status(verdict.status),
            verdict.id,
            verdict.file.shown()
        );
    });
    println!(
        "\n{}, on the simulator.",
        report::tally(verdicts.iter().map(|each| each.verdict.status))
    );
    Ok(Exit::Success)
}
