//! `handout`: writes the course for students, with no answer in it.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use checker::own::{Files, Own};
use checker::{Device, Exercise, Seed, text};
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::output::println;
use crate::tree::{Tree, listing};
use crate::{Exit, files, report};

/// Write a copy of the course for students, without the solutions or your own answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask handout ../week-1 --through 3
  cargo xtask handout ../week-2.zip --through 6")]
pub(crate) struct Args {
    /// A new or empty folder, or a new file that ends in .zip
    dir: PathBuf,
    /// The last lesson that students see, by number or folder name [default: as in course.toml]
    #[arg(long, value_name = "LESSON")]
    through: Option<String>,
}

pub(crate) fn run(Args { dir, through }: Args) -> Result<Exit> {
    let context = Context::find()?;
    let handout = tree(&context, through.as_deref())?;
    let marker = handout.marker()?;
    let mut shown = marker.extent();
    if marker.leaves_out_some() {
        shown += ", apart from what course.toml leaves out";
    }
    keep_outside(&context.course.root, &dir)?;
    if files::is_zip(&dir) {
        ensure!(!dir.exists(), "{} is there already; remove it, or name another", dir.shown());
        let top = dir.file_stem().unwrap_or_default().shown();
        let inside = |(path, bytes)| (format!("{top}/{path}"), bytes);
        let files: Vec<_> = handout.into_files().into_iter().map(inside).collect();
        gradebook::write_zip(&dir, &files)?;
    } else {
        handout.write(&dir)?;
    }
    println!("The handout is in {}. It shows {shown}, and has no solutions.", dir.shown());
    println!("Students who have an earlier one apply this one with `{} update`.", program());
    Ok(Exit::Success)
}

/// The course as students get it. `through` names a lesson, even one that course.toml holds back.
pub(crate) fn tree(context: &Context, through: Option<&str>) -> Result<Tree> {
    tree_with(context, through, &|_| true)
}

/// As [`tree`], with only those of the own exercises that are `wanted`.
pub(crate) fn tree_with(
    context: &Context,
    through: Option<&str>,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Tree> {
    let whole = context.whole();
    let last = through.map(|name| whole.lesson(name)).transpose()?;
    let mut tree = Tree::read(&whole.root)?.for_students(last.map(|lesson| lesson.number()));
    let marker = tree.marker()?;
    // A misspelt name must not let out what it was meant to hold back.
    marker.check(&whole).context("nothing was written")?;
    let lessons = marker.arrange(&whole)?;
    let shown: Vec<_> = lessons.iter().flat_map(|it| &it.exercises).map(|it| it.id).collect();
    for exercise in whole.exercises() {
        if let Some(own) = Own::of(&whole, exercise) {
            let seal = || seal(context, exercise, &own, Seed::DEFAULT, false);
            let is_given = shown.contains(&exercise.id) && wanted(exercise.id);
            tree.seal(exercise, is_given.then(seal).transpose()?);
        }
    }
    tree.check_size().map(|()| tree)
}

/// An own exercise's finished cases, which stand in for its reference shader.
pub(crate) fn seal(
    context: &Context,
    exercise: &Exercise,
    own: &Own,
    seed: u64,
    with_hidden: bool,
) -> Result<Files> {
    let settings = context.settings(Device::Sim, Seed::Course(seed));
    own.seal(settings.seed, with_hidden, &settings.compiler).map_err(|fault| {
        anstream::eprintln!("{}", text::finding(&fault, report::width()));
        anyhow!(
            "`{}` is broken, so nothing was written\n\
             Fix it, or name it in `leave_out` in course.toml.",
            exercise.id
        )
    })
}

/// Refuses to write where the next handout would take the files in.
pub(crate) fn keep_outside(root: &Path, dir: &Path) -> Result<()> {
    ensure!(
        !is_inside(root, dir),
        "{} would be a part of the course itself; name a folder outside it",
        dir.shown()
    );
    Ok(())
}

/// Whether the next handout would take `path` for one of the course's own files.
fn is_inside(root: &Path, path: &Path) -> bool {
    let path = Path::new(".").join(path);
    let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok());
    let mut own = listing::TOP.iter().filter_map(|top| root.join(top).canonicalize().ok());
    nearest.is_some_and(|nearest| own.any(|folder| nearest.starts_with(folder)))
}
