//! Which of a student's files is the answer to an exercise. `check`, `pack` and `grade` all ask here.
//!
//! Where there are answers in several languages, the first that differs from its starter counts.
//! The order is the language that the student chose, and then WGSL, GLSL, HLSL.

use gpu_shader::Language;

use crate::{Exercise, Kind};

/// The folder, from the top of a course, that holds the student's choices of language. It has a
/// file for each exercise with a choice of its own, and [`WHOLE_COURSE`] for all the others.
pub const CHOICES: &str = ".gpu-course/language";

/// Stands in the place of an exercise's id in [`CHOICES`]. No id has an underscore.
pub const WHOLE_COURSE: &str = "_all";

/// The most that is read of an answer that was handed in. The compiler's own limit is lower.
pub const MOST_BYTES: u64 = 1 << 20;

/// The language with this name, or the one that the engine with this name uses.
pub fn language_named(name: &str) -> Option<Language> {
    match name.trim().to_lowercase().as_str() {
        "wgsl" => Some(Language::Wgsl),
        "glsl" | "godot" => Some(Language::Glsl),
        "hlsl" | "unity" => Some(Language::Hlsl),
        _ => None,
    }
}

/// The languages in the order in which answers to the exercise `id` count. `read` gives the text
/// of a file in [`CHOICES`].
pub fn languages(id: &str, read: impl Fn(&str) -> Option<String>) -> [Language; 3] {
    let chosen = [id, WHOLE_COURSE].into_iter().find_map(|name| language_named(&read(name)?));
    let mut languages = Language::ALL;
    languages.sort_by_key(|&language| Some(language) != chosen);
    languages
}

/// The extensions that an answer to `exercise` may have, the one that counts first.
pub fn extensions(exercise: &Exercise, languages: &[Language]) -> Vec<&'static str> {
    match exercise.kind() {
        Kind::Host => vec!["rs"],
        Kind::Kernel => languages.iter().flat_map(|each| each.extensions()).copied().collect(),
    }
}

/// Whether two texts differ in nothing but their line ends and the space after the last line.
pub fn is_same_text(a: &str, b: &str) -> bool {
    a.trim_end().lines().eq(b.trim_end().lines())
}

/// How strongly a file claims to be the answer. Of several files, the least one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence {
    untouched: bool,
    misplaced: bool,
    language: Option<usize>,
    extension: Option<usize>,
}

impl Precedence {
    /// The claim of a file with this extension, which may be an untouched starter.
    pub fn new(languages: &[Language], extension: &str, untouched: bool) -> Self {
        let within =
            |language: &Language| language.extensions().iter().position(|e| *e == extension);
        Self {
            untouched,
            misplaced: false,
            language: languages.iter().position(|language| within(language).is_some()),
            extension: languages.iter().find_map(within),
        }
    }

    /// Weakens the claim of a file that lies outside exercises/, where `check` never looks.
    pub fn misplaced(self, misplaced: bool) -> Self {
        Self { misplaced, ..self }
    }
}
