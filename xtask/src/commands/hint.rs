//! `hint`: one more hint each time, in the student's language.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use checker::answers::language_of;
use checker::text::{self, STRONG};
use checker::{Course, Exercise, Kind};
use gpu_shader::{Language, Wording};
use plain_text::ShowPath;
use serde::Deserialize;

use crate::context::Context;
use crate::output::print;
use crate::{Exit, files, report};

/// Show a hint, and one more each time you ask
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask hint saxpy")]
pub(crate) struct Args {
    /// The exercise
    name: String,
    /// Show all the hints
    #[arg(long)]
    all: bool,
    /// wgsl, glsl or hlsl [default: the language of your answer]
    #[arg(long, value_parser = super::language::parse)]
    language: Option<Language>,
}

/// The file in a lesson's folder for the hints that need more than a translation of their code.
const REPLACEMENTS: &str = "hints.toml";

/// One exercise's part of that file: for each language, hints by their number.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Replacements {
    glsl: BTreeMap<String, String>,
    hlsl: BTreeMap<String, String>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let exercise = context.one(&args.name)?;
    let answer = context.answer(exercise).path;
    let exercise = &checker::own::for_answer(&context.course, exercise, &answer);
    let language = args.language.unwrap_or_else(|| language_of(&answer));
    let hints = all(&context.course, exercise, language)?;
    let count = if args.all { hints.len() } else { one_more(&context, exercise)? };
    print!("{}", first(&hints, count, report::width()));
    Ok(Exit::Success)
}

/// An exercise's hints in `language`.
pub(crate) fn all(course: &Course, exercise: &Exercise, language: Language) -> Result<Vec<String>> {
    let language = if exercise.kind() == Kind::Host { Language::Wgsl } else { language };
    let wording = Wording::new(language);
    let mut hints: Vec<_> = exercise.hints.iter().map(|hint| wording.apply(hint)).collect();
    let path = course.lesson_folder(exercise).join(REPLACEMENTS);
    if language == Language::Wgsl || !path.exists() {
        return Ok(hints);
    }
    let mut by_exercise: BTreeMap<String, Replacements> =
        toml::from_str(&gpu_shader::read_text(&path)?)
            .with_context(|| format!("{} is damaged", path.shown()))?;
    let Replacements { glsl, hlsl } = by_exercise.remove(exercise.id).unwrap_or_default();
    for (key, text) in if language == Language::Glsl { glsl } else { hlsl } {
        let (number, count) = (key.parse().unwrap_or(0), hints.len());
        ensure!(
            (1..=count).contains(&number),
            "{} replaces hint `{key}` of {}, whose hints are 1 to {count}",
            path.shown(),
            exercise.id
        );
        hints[number - 1] = text;
    }
    Ok(hints)
}

/// Counts one more request for a hint, and returns how many hints to show.
pub(crate) fn one_more(context: &Context, exercise: &Exercise) -> Result<usize> {
    let path = context.state("hints").join(exercise.id);
    let seen = gpu_shader::read_text(&path).ok().and_then(|text| text.trim().parse::<usize>().ok());
    let count = seen.unwrap_or(0).saturating_add(1).min(exercise.hints.len());
    let saved = files::write(&path, count.to_string());
    saved.map_err(|error| {
        error.context("the hints cannot be counted, but `hint --all` shows them")
    })?;
    Ok(count)
}

/// The first `count` hints, and whether there are more.
pub(crate) fn first(hints: &[String], count: usize, width: usize) -> String {
    let total = hints.len();
    if total == 0 {
        return "This exercise has no hints.\n".into();
    }
    let hints = (1..).zip(hints).take(count).map(|(number, hint)| {
        format!(
            "{STRONG}Hint {number} of {total}{STRONG:#}\n{}\n",
            text::wrap(hint, "  ", "  ", width)
        )
    });
    let more = if count < total { "Ask again for the next." } else { "That is the last hint." };
    format!("{}{more}\n", hints.collect::<String>())
}
