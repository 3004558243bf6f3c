//! Which file is the answer to an exercise, and whether it has been touched.
//!
//! Where an exercise has answers in several languages, the first that differs from its starter
//! counts, in the order of the languages given. Unless the student chose another, that order is
//! WGSL, GLSL, HLSL.

use std::path::{Path, PathBuf};

use gpu_shader::Language;

use crate::{Course, Exercise, Kind};

/// The file that counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The file. It may be missing, and is then where the answer belongs.
    pub path: PathBuf,
    /// Answers in other languages that differ from their starters, and do not count.
    pub passed_over: Vec<PathBuf>,
}

/// The extensions that an answer to `exercise` may have, the one that counts first.
pub fn extensions(exercise: &Exercise, languages: &[Language]) -> Vec<&'static str> {
    match exercise.kind() {
        Kind::Host => vec!["rs"],
        Kind::Kernel => languages.iter().flat_map(|each| each.extensions()).copied().collect(),
    }
}

/// Finds the answer to `exercise` in `folder`, which is laid out like exercises/.
pub fn find(course: &Course, folder: &Path, exercise: &Exercise, languages: &[Language]) -> Answer {
    let path =
        |extension| folder.join(exercise.lesson).join(format!("{}.{extension}", exercise.id));
    let paths: Vec<_> = extensions(exercise, languages).into_iter().map(path).collect();
    let present: Vec<_> = paths.iter().filter(|path| path.exists()).collect();
    let touched = |path: &&&PathBuf| present.len() == 1 || !is_untouched(course, exercise, path);
    let mut touched = present.iter().filter(touched).copied();
    let first = touched.next().or(present.first().copied()).unwrap_or(&paths[0]);
    Answer { path: first.clone(), passed_over: touched.cloned().collect() }
}

/// The starter in the language of `answer`, whether or not the lesson has one.
pub fn starter_for(course: &Course, exercise: &Exercise, answer: &Path) -> PathBuf {
    let extension = match exercise.kind() {
        Kind::Host => "rs",
        Kind::Kernel => Language::from_path(answer).unwrap_or(Language::Wgsl).extensions()[0],
    };
    course.starter(exercise, extension)
}

/// Whether `answer` differs from its starter in nothing but encoding and line ends.
pub fn is_untouched(course: &Course, exercise: &Exercise, answer: &Path) -> bool {
    let starter = starter_for(course, exercise, answer);
    match (gpu_shader::read_text(answer), gpu_shader::read_text(&starter)) {
        (Ok(answer), Ok(starter)) => answer.trim_end().lines().eq(starter.trim_end().lines()),
        _ => false,
    }
}

impl Answer {
    /// Says which file counts and why, when there is a choice.
    pub fn note(&self) -> Option<String> {
        let others: Vec<_> =
            self.passed_over.iter().map(|path| path.display().to_string()).collect();
        (!others.is_empty()).then(|| {
            format!(
                "{} counts, and not {}. Of your edited answers the first counts, in the order: \
                 your chosen language, WGSL, GLSL, HLSL. `--language` checks another.",
                self.path.display(),
                others.join(" or ")
            )
        })
    }
}
