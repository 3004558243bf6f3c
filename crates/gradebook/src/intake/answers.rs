//! Decides which file of a submission is the answer to each exercise.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use course_core::answers::{MOST_BYTES, Precedence, is_same_text, languages};
use gpu_shader::Language;

use super::archive::{split, without_extension};
use super::files::{self, Files, Listing, OTHER_ARCHIVES, is_under};
use super::{Platform, Student, includes, names};
use crate::Task;
use crate::task::text_of;
use crate::text::some_of;

/// More files than this with one exercise's name are not one student's work.
const MOST_CANDIDATES: usize = 32;

/// What one student handed in.
pub struct Submission<'a> {
    files: Files,
    /// For each file, a number that is higher if it came in a later upload.
    uploads: BTreeMap<String, u64>,
    aside: Files,
    /// The student's choices of language, if they handed in their whole course.
    choices: BTreeMap<String, String>,
    course: &'a [Task],
}

/// The file that counts for an exercise.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Its path in the submission.
    pub path: String,
    /// Its proper name, such as `saxpy.wgsl`.
    pub name: String,
    /// What is in it.
    pub bytes: Vec<u8>,
    /// The files that it includes, by their paths in the submission.
    pub includes: Vec<(String, Vec<u8>)>,
    /// Whether it is the starter, unchanged.
    pub untouched: bool,
}

/// What a submission has for one exercise.
pub struct Found {
    /// The answer if there is one, or else why that cannot be told.
    pub answer: Result<Option<Answer>, String>,
    /// What a person should know about the choice.
    pub doubt: Option<String>,
}

impl<'a> Submission<'a> {
    /// Lists a student's files. The error says what spoils the whole submission.
    pub fn open(student: &Student, course: &'a [Task]) -> Result<Self, String> {
        let Listing { mut files, mut uploads, aside } = files::list(&student.parts)?;
        if student.platform == Some(Platform::Moodle) {
            uploads.iter_mut().for_each(|(path, upload)| *upload = names::moodle_upload(path));
        }
        let mut choices = Vec::new();
        files.retain(|path, place| {
            let Some((_, name)) = files::split_choices(path) else { return true };
            let bytes = place.read(1 << 10).ok().flatten().unwrap_or_default();
            choices.push((uploads[path], name.to_owned(), text_of(&bytes)));
            false
        });
        choices.sort_by_key(|(upload, ..)| *upload);
        let choices = choices.into_iter().map(|(_, name, text)| (name, text)).collect();
        Ok(Self { files, uploads, aside, choices, course })
    }

    /// Whether it has files among the course's own code, where no answer is looked for.
    pub(crate) fn has_files_aside(&self) -> bool {
        !self.aside.is_empty()
    }

    /// The paths of its files.
    pub fn paths(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    /// The files that the shader at `path`, which holds `bytes`, includes.
    pub fn includes(&self, path: &str, bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
        let language = Language::from_path(Path::new(path));
        language.map(|it| includes::of(path, it, bytes, &self.files)).unwrap_or_default()
    }

    /// Finds the answer to one exercise.
    pub fn find(&self, task: &Task) -> Found {
        let Found { answer, doubt } = self.choose(task);
        let misplaced = answer.as_ref().ok().and_then(|it| self.misplaced(task, it.as_ref()));
        let doubts: Vec<String> = misplaced.into_iter().chain(doubt).collect();
        Found { answer, doubt: (!doubts.is_empty()).then(|| doubts.join(" ")) }
    }

    /// Names work that was saved among the course's own code, and is not the answer that counts.
    fn misplaced(&self, task: &Task, counted: Option<&Answer>) -> Option<String> {
        let counted = counted.map(|answer| text_of(&answer.bytes));
        let named = self.aside.iter().filter(|(path, _)| {
            let name = split(path).1;
            // A lesson's own modules have such names as `life_host.rs`.
            names::matches(name, task).is_some() && !(task.host && name.contains('_'))
        });
        let edited = named.take(MOST_CANDIDATES).filter_map(|(path, place)| {
            let bytes = place.read(MOST_BYTES).ok()??;
            let is_counted = counted.as_ref().is_some_and(|it| is_same_text(it, &text_of(&bytes)));
            (!is_counted && !task.is_starter(&bytes)).then_some(path)
        });
        let edited: Vec<&String> = edited.collect();
        (!edited.is_empty()).then(|| {
            format!(
                "{} was not judged, because it is in the wrong folder: the answer belongs in \
                 exercises/{}/.",
                some_of(&edited),
                task.lesson
            )
        })
    }

    fn choose(&self, task: &Task) -> Found {
        let mut candidates = match self.candidates(task) {
            Ok(candidates) => candidates.into_iter(),
            Err(cause) => return Found { answer: Err(cause), doubt: None },
        };
        let Some(mut answer) = candidates.next() else {
            return self.without_answer(task);
        };
        let text = text_of(&answer.bytes);
        let differs =
            |other: &Answer| !other.untouched && !is_same_text(&text_of(&other.bytes), &text);
        let others: Vec<String> = candidates.filter(differs).map(|other| other.path).collect();
        let doubt = if answer.untouched {
            self.misnamed(task)
        } else {
            (!others.is_empty()).then(|| {
                let upload = self.uploads[&answer.path];
                let is_later = others.iter().all(|other| self.uploads[other] < upload);
                let why = if is_later { " as the later upload" } else { "" };
                format!(
                    "There are different answers. {} counts{why}, and not {}.",
                    answer.path,
                    some_of(&others)
                )
            })
        };
        if let Some(language) = Language::from_path(Path::new(&answer.name)) {
            answer.includes = includes::of(&answer.path, language, &answer.bytes, &self.files);
        }
        Found { answer: Ok(Some(answer)), doubt }
    }

    /// Every file with the exercise's name, the one that counts first.
    fn candidates(&self, task: &Task) -> Result<Vec<Answer>, String> {
        let languages = languages(&task.id, |name| self.choices.get(name).cloned());
        let mut ranked = Vec::new();
        for (path, place) in &self.files {
            let found = names::matches(split(path).1, task);
            let Some(found) = found.filter(|_| !is_under(path, &["solutions"])) else {
                continue;
            };
            if ranked.len() == MOST_CANDIDATES {
                return Err(format!(
                    "More than {MOST_CANDIDATES} files have this exercise's name."
                ));
            }
            let bytes = (place.read(MOST_BYTES))
                .map_err(|cause| format!("{path} cannot be read: {cause}."))?
                .ok_or_else(|| {
                    format!("{path} is larger than the limit of {} MiB.", MOST_BYTES >> 20)
                })?;
            let name = format!("{}.{}", task.id, found.extension);
            let untouched = task.is_starter(&bytes);
            let rank = (
                untouched,
                Reverse(self.uploads[path]),
                Precedence::new(&languages, found.extension, untouched)
                    .misplaced(!is_under(path, &["exercises"])),
                split(path).1 != name,
                Reverse(found.copy),
                path.matches('/').count(),
            );
            let path = path.clone();
            ranked.push((rank, Answer { path, name, bytes, includes: Vec::new(), untouched }));
        }
        // The sort is stable, so the order of the paths settles a tie.
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, answer)| answer).collect())
    }

    fn without_answer(&self, task: &Task) -> Found {
        let mut paths = self.files.keys();
        if let Some(archive) =
            paths.clone().find(|path| without_extension(path, OTHER_ARCHIVES).is_some())
        {
            let cause = format!("The answer may be in {archive}, and only zips are opened.");
            return Found { answer: Err(cause), doubt: None };
        }
        let in_solutions = paths.find(|path| names::matches(split(path).1, task).is_some());
        let doubt =
            in_solutions.map(|path| format!("{path} does not count, because it is in solutions/."));
        Found { answer: Ok(None), doubt: doubt.or_else(|| self.misnamed(task)) }
    }

    fn misnamed(&self, task: &Task) -> Option<String> {
        let is_stray = |path: &&String| {
            let name = split(path).1;
            names::resembles(name, task)
                && !is_under(path, &["solutions", "docs"])
                && self.course.iter().all(|other| names::matches(name, other).is_none())
        };
        let strays: Vec<&String> = self.files.keys().filter(is_stray).collect();
        let proper = format!("{}.{}", task.id, task.extensions.first()?);
        (!strays.is_empty())
            .then(|| format!("{} was not judged: the answer's name is {proper}.", some_of(&strays)))
    }
}
