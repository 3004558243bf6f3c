//! Finds the answer to an exercise on the disk, by the rules of [`course_core::answers`].

use std::path::{Path, PathBuf};

pub use course_core::answers::extensions;
use course_core::answers::{CHOICES, Precedence, is_same_text};
use course_core::own::sealed::exercise_of;
use gpu_shader::Language;
use gpu_shader::plain_text::ShowPath;

use crate::{Course, Exercise, Kind};

/// The file that counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The file. It may be missing, and is then where the answer belongs.
    pub path: PathBuf,
    /// Answers in other languages that differ from their starters, and do not count.
    pub passed_over: Vec<PathBuf>,
}

/// The languages in the order in which answers to the exercise `id` count, in the course at `root`.
pub fn languages(root: &Path, id: &str) -> [Language; 3] {
    let read = |name: &str| gpu_shader::read_text(&root.join(CHOICES).join(name)).ok();
    course_core::answers::languages(id, read)
}

/// Finds the answer to `exercise` in `folder`, which is laid out like exercises/.
pub fn find(course: &Course, folder: &Path, exercise: &Exercise, languages: &[Language]) -> Answer {
    let path =
        |extension: &str| folder.join(exercise.lesson).join(format!("{}.{extension}", exercise.id));
    let extensions = extensions(exercise, languages);
    let present = extensions.iter().filter(|extension| path(extension).exists()).map(|extension| {
        let untouched = is_untouched(course, exercise, &path(extension));
        (Precedence::new(languages, extension, untouched), untouched, path(extension))
    });
    let mut present: Vec<_> = present.collect();
    present.sort();
    let mut present = present.into_iter();
    Answer {
        path: present.next().map_or_else(|| path(extensions[0]), |(.., first)| first),
        passed_over: present.filter(|(_, untouched, _)| !untouched).map(|(.., it)| it).collect(),
    }
}

/// The answers to the exercise `id` in one folder under solutions/, sorted. Each is called `ID.EXT`
/// or `ID.HOW.EXT`, with one of `extensions`. A missing folder has none.
pub fn all_in(folder: &Path, id: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let is_answer = |name: &String| {
        let extension = name.rsplit('.').next().unwrap_or_default();
        exercise_of(name) == id && extensions.contains(&extension)
    };
    let mut names: Vec<_> = whole_file::names_in(folder).filter(is_answer).collect();
    names.sort();
    names.iter().map(|name| folder.join(name)).collect()
}

/// The language in which to advise the author of `answer`. A host exercise's kernel is WGSL.
pub fn language_of(answer: &Path) -> Language {
    Language::from_path(answer).unwrap_or(Language::Wgsl)
}

/// The starter in the language of `answer`, whether or not the lesson has one.
pub fn starter_for(course: &Course, exercise: &Exercise, answer: &Path) -> PathBuf {
    let extension = match exercise.kind() {
        Kind::Host => "rs",
        Kind::Kernel => language_of(answer).extensions()[0],
    };
    course.starter(exercise, extension)
}

/// Whether `answer` differs from its starter in nothing but encoding and line ends.
pub fn is_untouched(course: &Course, exercise: &Exercise, answer: &Path) -> bool {
    let starter = starter_for(course, exercise, answer);
    match (gpu_shader::read_text(answer), gpu_shader::read_text(&starter)) {
        (Ok(answer), Ok(starter)) => is_same_text(&answer, &starter),
        _ => false,
    }
}

impl Answer {
    /// Says which file counts and why, when there is a choice.
    pub fn note(&self) -> Option<String> {
        let others: Vec<_> = self.passed_over.iter().map(|path| path.shown()).collect();
        (!others.is_empty()).then(|| {
            format!(
                "{} counts, and not {}. Of your edited answers the first counts, in the order: \
                 your chosen language, WGSL, GLSL, HLSL. `--language` checks another.",
                self.path.shown(),
                others.join(" or ")
            )
        })
    }
}
