//! An instructor's own exercise, which is only files.
//!
//! It is *written* as `solutions/NN-name/ID.exercise.toml`: a job with a task and cases, whose
//! shader is the reference beside it. Running the reference gives each case its expected values. A
//! handout has it *sealed*, as those finished cases under `lessons/NN-name/own/`. Either way it
//! gives ordinary [`Case`](crate::Case)s, which are judged as a lesson's are.

mod cases;
mod file;
mod reference;
mod resources;
pub mod variants;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use course_core::own::{Cases, keep};
use course_core::own::{Statement, broken, sealed, stored, told};
use gpu_probe::job_file;
use gpu_shader::plain_text::ShowPath;
use gpu_shader::{Compiler, Language, Source};
pub use sealed::{FOLDER as SEALED, Files, exercise_of};

use crate::kernel::Fallible;
use crate::{Course, Exercise, Finding, Seed, answers};

/// What follows an exercise's id in the name of its file.
pub const ENDING: &str = ".exercise.toml";

/// The files of one own exercise. They are read afresh for each question.
#[derive(Clone, Debug)]
pub struct Own {
    exercise: Exercise,
    solutions: PathBuf,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    /// The author's file, and the reference shader.
    Written(PathBuf, PathBuf),
    /// The folder of a handout's files.
    Sealed(PathBuf),
}

/// Adds the own exercises in a course's folder to its lessons, in the order of their ids. Returns
/// a sentence for each file that is left out. A broken exercise is still added.
pub fn add_to(course: &mut Course) -> Vec<String> {
    let mut found = BTreeSet::new();
    for (lesson, _) in entries(&course.solutions()) {
        let files = entries(&course.solutions().join(&lesson));
        let ids = files.filter_map(|(name, path)| Some((name.strip_suffix(ENDING)?.into(), path)));
        found.extend(ids.map(|(id, path): (String, _)| (id, false, lesson.clone(), path)));
    }
    for (lesson, folder) in entries(&course.root.join("lessons")) {
        let files = entries(&folder.join(SEALED));
        let ids = files.filter_map(|(name, path)| Some((sealed::headed(&name)?.into(), path)));
        found.extend(ids.map(|(id, path)| (id, true, lesson.clone(), path)));
    }
    let (mut added, mut left_out) = (BTreeSet::new(), Vec::new());
    for (id, _, folder, path) in found {
        // A handout may have been given its solutions later.
        if !added.insert((id.clone(), folder.clone())) {
            continue;
        }
        let index = course.lessons.iter().position(|lesson| lesson.folder == folder);
        let why = match index {
            _ if !is_id(&id) || id.ends_with("-host") => {
                format!("`{id}` cannot be the name of a kernel exercise. Rename it")
            }
            _ if course.exercise(&id).is_some() => {
                format!("another exercise is called `{id}`. Rename it")
            }
            None => format!("no lesson has the folder {folder}. Move it"),
            Some(index) => {
                let bare = course_core::own::bare(course.lessons[index].folder, &id);
                let told = Own::of(course, &bare).map(|own| own.exercise(Some(0)));
                course.lessons[index].exercises.extend(told);
                continue;
            }
        };
        left_out.push(format!("{} is left out, because {why}.", path.shown()));
    }
    left_out
}

/// Whether `name` can be the id of an exercise or a lesson.
pub fn is_id(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    name.len() <= 40
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.split('-').all(is_word)
}

/// `exercise`, with the task and hints that are meant for the author of `answer`.
pub fn for_answer(course: &Course, exercise: &Exercise, answer: &Path) -> Exercise {
    let Some(own) = Own::of(course, exercise) else { return exercise.clone() };
    let text = gpu_shader::read_text(answer).unwrap_or_default();
    own.exercise(own.variant_of(answer, &text).unwrap_or(Some(0)))
}

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let named = all.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    named.filter(|(name, _)| !name.starts_with(['.', '#']))
}

impl Own {
    /// The files of `exercise`, unless its cases are compiled into a lesson.
    pub fn of(course: &Course, exercise: &Exercise) -> Option<Self> {
        let solutions = course.solutions();
        let written = solutions.join(exercise.lesson).join(format!("{}{ENDING}", exercise.id));
        let folder = course.lesson_folder(exercise).join(SEALED);
        let place = if written.symlink_metadata().is_ok() {
            Place::Written(
                written,
                answers::find(course, &solutions, exercise, &Language::ALL).path,
            )
        } else if folder.join(sealed::head(exercise.id)).exists() {
            Place::Sealed(folder)
        } else {
            return None;
        };
        let is_own = (exercise.cases)(&mut crate::Rng::new(0)).is_empty();
        is_own.then(|| Self { exercise: exercise.clone(), solutions, place })
    }

    /// The same exercise, as [`Self::seal`] left it in `folder`.
    pub fn sealed_in(self, folder: PathBuf) -> Self {
        Self { place: Place::Sealed(folder), ..self }
    }

    /// The author's file and the reference shader. A handout has neither, so its cases are fixed.
    pub fn written(&self) -> Option<(&Path, &Path)> {
        match &self.place {
            Place::Written(file, reference) => Some((file, reference)),
            Place::Sealed(_) => None,
        }
    }

    /// Says so, if `seed` asks for other cases than the fixed ones of a handout.
    pub fn note_on(&self, seed: Seed) -> Option<String> {
        (self.written().is_none() && seed != Seed::Course(Seed::DEFAULT)).then(|| {
            format!(
                "The cases of `{}` are fixed in this copy of the course, which does not have its \
                 reference shader. The seed does not change them.",
                self.exercise.id
            )
        })
    }

    /// How many variants it has. It has one unless it varies.
    pub fn variants(&self) -> Fallible<usize> {
        match &self.place {
            Place::Written(path, _) => Ok(file::Text::read(path)?.vary.count()),
            Place::Sealed(folder) => {
                Ok(sealed::statements(&reader(folder), self.exercise.id)?.len())
            }
        }
    }

    /// The index of the variant that the file at `path`, which holds `text`, answers. There is none
    /// if the exercise varies and the file names no student.
    pub fn variant_of(&self, path: &Path, text: &str) -> Fallible<Option<usize>> {
        let named = variants::answered(text, self.exercise.id, self.variants()?);
        Ok(named.or_else(|| self.is_the_authors(path).then_some(0)))
    }

    /// Whether `path` is under solutions/, where a shader may use the names of `[vary]`.
    pub(crate) fn is_the_authors(&self, path: &Path) -> bool {
        let real = path.canonicalize().ok().zip(self.solutions.canonicalize().ok());
        real.is_some_and(|(path, solutions)| path.starts_with(solutions))
    }

    /// One of the author's shaders, with the values of one variant in it.
    pub fn fill(&self, source: &Source, variant: usize) -> Fallible<Source> {
        let Some((path, _)) = self.written() else { return Ok(source.clone()) };
        let text = file::Text::read(path)?.vary.fill(&source.path, &source.text, variant)?;
        Ok(Source { text, ..source.clone() })
    }

    /// The exercise with the task and hints of one variant, or with words on how to get one.
    pub fn exercise(&self, variant: Option<usize>) -> Exercise {
        told(&self.exercise, variant.map(|it| self.statement(it)))
    }

    fn statement(&self, variant: usize) -> Fallible<Statement> {
        match &self.place {
            Place::Written(path, _) => Ok(file::Text::read(path)?.parse(variant)?.statement),
            Place::Sealed(folder) => {
                let all = sealed::statements(&reader(folder), self.exercise.id)?;
                Ok(all[variant % all.len()].clone())
            }
        }
    }

    /// The cases of one variant. The error is a fault of the exercise, such as a reference shader
    /// that fails them itself.
    pub fn cases(&self, variant: usize, seed: Seed, compiler: &Compiler) -> Fallible<Cases> {
        let (path, reference) = match &self.place {
            Place::Written(path, reference) => (path, reference),
            Place::Sealed(folder) => {
                return sealed::cases(&reader(folder), self.exercise.id, variant);
            }
        };
        let text = file::Text::read(path)?;
        let written = text.parse(variant)?;
        let compiled = reference::compile(reference, &text.vary, variant, compiler)?;
        let made = cases::make(&written, &compiled, seed.of(&self.exercise));
        let finished = made.and_then(|cases| reference::finish(&self.exercise, &compiled.1, cases));
        finished.map_err(|mut fault| {
            fault.notes.extend(text.vary.describe(variant));
            fault
        })
    }

    /// The files that stand for it in [`SEALED`]: each variant's task and finished cases, with the
    /// hidden ones only if `with_hidden`.
    pub fn seal(&self, seed: Seed, with_hidden: bool, compiler: &Compiler) -> Fallible<Files> {
        let variant = |variant| {
            let mut cases = self.cases(variant, seed, compiler)?;
            cases.hidden.retain(|_| with_hidden);
            Ok((self.statement(variant)?, cases))
        };
        sealed::files(self.exercise.id, (0..self.variants()?).map(variant))
    }
}

/// Reads the sealed files in `folder`.
fn reader(folder: &Path) -> impl sealed::Read {
    |name: &str| {
        let path = folder.join(name);
        let bytes = whole_file::read(&path, sealed::MOST_BYTES as u64);
        (path, bytes.map_err(|why| why.to_string()))
    }
}

/// A fault at one line of an exercise's files.
fn at_line(error: job_file::Error) -> Box<Finding> {
    Box::new(broken(error.message).at(error.at.map(|at| *at), ""))
}
