//! `sample-class`: makes up a class's submissions, to rehearse grading and to time it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, ensure};
use checker::own::{Own, variants};
use checker::{Course, Exercise, Rng, answers};
use gpu_shader::{Language, Source};
use gradebook::text::count;
use plain_text::ShowPath;

use crate::Exit;
use crate::context::{Context, program};
use crate::files::quoted;
use crate::output::println;

/// Make up a Canvas download from the solutions and known wrong answers, to try grading on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask sample-class ../sample.zip --students 30 1 2")]
pub(crate) struct Args {
    /// The zip to write
    zip: PathBuf,
    /// Exercises, or lessons by number or folder name [default: all]
    names: Vec<String>,
    /// How many students
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    students: u32,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    ensure!(!args.zip.exists(), "{} exists already; give a new name", args.zip.shown());
    let context = Context::find()?;
    let mut rng = Rng::new(1);
    let mut files = Vec::new();
    for exercise in context.select(&args.names)? {
        let (name, right, wrong) = answers(&context.course, exercise)?;
        for student in 1..=args.students {
            // A student is wrong from never to half of the time.
            let errs = !wrong.is_empty() && rng.uint(1..=10) <= student % 6;
            let text =
                if errs { &wrong[rng.uint(0..=wrong.len() as u32 - 1) as usize] } else { &right };
            let text = for_student(&context.course, exercise, text, &(1000 + student).to_string())?;
            let late = if student % 13 == 0 { "_LATE" } else { "" };
            let path = format!("student{student}{late}_{}_{}_{name}", 1000 + student, files.len());
            // No two are identical, so that each must be judged.
            files.push((path, format!("{text}// Handed in by student {student}.\n").into_bytes()));
        }
    }
    gradebook::write_zip(&args.zip, &files)?;
    let only: String = args.names.iter().map(|name| format!(" --only {name}")).collect();
    println!(
        "Wrote {} by {}. Next:",
        count(files.len(), "answer"),
        count(args.students as usize, "student")
    );
    println!("  {} grade {} --out ../sample-marks{only}", program(), quoted(&args.zip));
    Ok(Exit::Success)
}

/// One of the author's shaders as a student would write it, if the exercise has variants.
fn for_student(course: &Course, exercise: &Exercise, text: &str, id: &str) -> Result<String> {
    let Some(own) = Own::of(course, exercise) else { return Ok(text.into()) };
    let named = Source::new("", Language::Wgsl, format!("{text}\n{} {id}\n", variants::LINE));
    let filled =
        own.variants().and_then(|count| own.fill(&named, variants::of(id, exercise.id, count)));
    Ok(filled.map_err(|fault| anyhow!("`{}` is broken: {}", exercise.id, fault.message))?.text)
}

/// An answer's file name, the solution, and the wrong answers that test the checker.
fn answers(course: &Course, exercise: &Exercise) -> Result<(String, String, Vec<String>)> {
    let extension = answers::extensions(exercise, &[Language::Wgsl])[0];
    let name = format!("{}.{extension}", exercise.id);
    let folder = course.solutions().join(exercise.lesson);
    let right = fs::read_to_string(folder.join(&name))
        .with_context(|| format!("a sample class needs the solution {name}"))?;
    let wrong = answers::all_in(&folder.join("wrong"), exercise.id, &[extension]);
    Ok((name, right, wrong.iter().map(fs::read_to_string).collect::<Result<_, _>>()?))
}
