//! `pack`: makes the zip that a student hands in, and says what is in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use checker::answers;
use checker::text::{CAUTION, STRONG, safe};
use gpu_shader::{Disk, Source};
use gradebook::text::{count, some_of};
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::output::println;
use crate::{Exit, files};

/// Put your answers in a zip file to submit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask pack                      every answer that you have started
  cargo xtask pack 1 2 --out hw1.zip    those of lessons 1 and 2")]
pub(crate) struct Args {
    /// Exercises, or lessons by number or folder name [default: all]
    names: Vec<String>,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "submission.zip")]
    out: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let is_zip = files::is_zip(&args.out);
    ensure!(is_zip, "{} does not end in .zip; give --out a name that does", args.out.shown());
    let context = Context::find()?;
    let course = &context.course;

    let mut files = BTreeMap::new();
    let (mut packed, mut left_out, mut notes) = (0, Vec::new(), Vec::new());
    for exercise in context.select(&args.names)? {
        let answer = context.answer(exercise);
        if !answer.path.exists() || answers::is_untouched(course, exercise, &answer.path) {
            left_out.push(exercise.id);
            continue;
        }
        let bytes = fs::read(&answer.path)
            .with_context(|| format!("cannot read {}", answer.path.shown()))?;
        let name = answer.path.file_name().unwrap_or_default().to_string_lossy();
        let path = format!("exercises/{}/{name}", exercise.lesson);
        files.extend(includes(&course.root, &answer.path)?);
        files.insert(path, bytes);
        notes.extend(answer.note());
        packed += 1;
    }
    if files.is_empty() {
        println!("There is nothing to hand in yet: each answer is still its starter, or missing.");
        println!("Save your files, and see `{} list`.", program());
        return Ok(Exit::Failed);
    }
    let files: Vec<_> = files.into_iter().collect();
    gradebook::write_zip(&args.out, &files)?;

    println!("{STRONG}{} has {}:{STRONG:#}", args.out.shown(), count(packed, "answer"));
    files.iter().for_each(|(path, _)| println!("  {}", safe(path)));
    notes.iter().for_each(|note| println!("{}", safe(note)));
    if !left_out.is_empty() {
        println!("{CAUTION}Not started, so left out:{CAUTION:#} {}", some_of(&left_out));
    }
    println!("Packing checks nothing; `{} check` does.", program());
    Ok(Exit::Success)
}

/// The files that an answer includes, by their paths from the top of the course.
fn includes(root: &Path, answer: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    // What is no shader, or cannot be read as one, includes nothing.
    let Ok(source) = Source::read(answer) else { return Ok(Vec::new()) };
    let (real_root, mut found) = (root.join(".").canonicalize()?, Vec::new());
    for path in gpu_shader::included_files(&source, &Disk) {
        let absolute = files::tidy(&std::env::current_dir()?.canonicalize()?.join(&path));
        let inside = absolute.strip_prefix(&real_root).ok().and_then(Path::to_str);
        let name = inside.map(ShowPath::shown);
        let Some(name) = name.filter(|name| gradebook::can_be_included(name)) else {
            bail!(
                "{} includes {}, which cannot be handed in from there\n\
                 Copy it beside your answer, and include it by its name alone.",
                answer.shown(),
                files::tidy(&path).shown()
            );
        };
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.shown()))?;
        found.push((name, bytes));
    }
    Ok(found)
}
