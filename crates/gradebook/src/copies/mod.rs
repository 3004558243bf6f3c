//! Finds answers that are alike beyond chance. It gives evidence, and changes no mark.
//!
//! An answer is reduced to its own statements: those that the starter lacks. Answers with the same
//! ones are a single variant. Two variants are compared only if they share a statement that few
//! others have, so the time grows with the size of the class and not with its square.

mod groups;
mod statements;

use std::collections::HashMap;
use std::path::Path;

use checker::wire::{Severity, Status};
use statements::{Code, Statement, hash, sift, size};

use crate::record::{Attempt, Record};
use crate::report::table::line;
use crate::{Assignment, Task};

/// An answer with fewer tokens of its own is not compared: there are too few ways to write it.
const SHORT: u32 = 45;

/// Answers to one exercise that are alike.
pub(crate) struct Group {
    pub exercise: String,
    /// A few words for sorting and filtering.
    pub kind: &'static str,
    pub evidence: String,
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    /// The student's place in the class.
    pub student: usize,
    file: String,
    /// The lines on which the shared statements start.
    lines: Vec<u32>,
}

/// Takes in a class a student at a time. It keeps hashes, and none of the text.
pub(crate) struct Finder {
    exercises: Vec<Exercise>,
    /// Each student's team, where the gradebook has teams.
    teams: Vec<Option<String>>,
}

struct Exercise {
    id: String,
    /// In every language.
    starter: Code,
    /// The public answers, by their paths, with their own statements.
    solutions: Vec<(String, Vec<Statement>)>,
    /// Hashes of the public answers' comments.
    public_comments: Vec<u64>,
    variants: Vec<Variant>,
    /// A variant's place, by a hash of its statements and its mistake.
    places: HashMap<u64, usize>,
    /// How many students have made each mistake.
    mistakes: HashMap<u64, usize>,
    answered: usize,
}

/// The answers that have the same own statements, and that fail in the same way if they fail.
struct Variant {
    size: u32,
    mistake: Option<Mistake>,
    /// Whether they have a comment that a public answer has, and the starter lacks.
    quotes_solution: bool,
    answers: Vec<Answer>,
}

#[derive(Clone)]
struct Mistake {
    hash: u64,
    shown: String,
}

struct Answer {
    student: usize,
    file: String,
    own: Vec<Statement>,
    /// Hashes of its comments that the starter lacks.
    comments: Vec<u64>,
}

impl Finder {
    pub fn new(assignment: &Assignment, solutions: Option<&Path>) -> Self {
        let exercises = assignment.items.iter().map(|item| Exercise::new(&item.task, solutions));
        Self { exercises: exercises.collect(), teams: Vec::new() }
    }

    pub fn add(&mut self, record: &Record, team: Option<String>) {
        for (exercise, attempt) in self.exercises.iter_mut().zip(&record.attempts) {
            exercise.add(self.teams.len(), attempt);
        }
        self.teams.push(team);
    }

    /// The groups, by exercise.
    pub fn groups(&self) -> Vec<Group> {
        self.exercises.iter().flat_map(|exercise| exercise.groups(&self.teams)).collect()
    }
}

impl Exercise {
    fn new(task: &Task, solutions: Option<&Path>) -> Self {
        let mut starter = Code::read("");
        for code in task.starters.iter().map(|text| Code::read(text)) {
            let more = sift(&code.statements, &starter.statements, false);
            starter.statements.extend(more);
            starter.statements.sort_unstable();
            starter.comments.extend(code.comments);
        }
        let (mut public, mut public_comments) = (Vec::new(), Vec::new());
        for (path, text) in solutions.into_iter().flat_map(|folder| public_answers(task, folder)) {
            let code = Code::read(&text);
            public.push((path, sift(&code.statements, &starter.statements, false)));
            public_comments.extend(code.comments);
        }
        Self {
            id: task.id.clone(),
            solutions: public,
            public_comments,
            starter,
            variants: Vec::new(),
            places: HashMap::new(),
            mistakes: HashMap::new(),
            answered: 0,
        }
    }

    fn add(&mut self, student: usize, attempt: &Attempt) {
        let Some(kept) = &attempt.answer else { return };
        let mistake = Mistake::of(attempt);
        self.answered += 1;
        if let Some(mistake) = &mistake {
            *self.mistakes.entry(mistake.hash).or_default() += 1;
        }
        let Code { statements, mut comments } = Code::read(&kept.text);
        let own = sift(&statements, &self.starter.statements, false);
        let size = size(&own);
        if size < SHORT {
            return;
        }
        comments.retain(|comment| !self.starter.comments.contains(comment));
        comments.sort_unstable();
        comments.dedup();
        let hashes: Vec<u64> = own.iter().map(|statement| statement.hash).collect();
        let quotes_solution = comments.iter().any(|it| self.public_comments.contains(it));
        let key = hash((hashes, quotes_solution, mistake.as_ref().map(|mistake| mistake.hash)));
        let place = *self.places.entry(key).or_insert(self.variants.len());
        if place == self.variants.len() {
            self.variants.push(Variant { size, mistake, quotes_solution, answers: Vec::new() });
        }
        self.variants[place].answers.push(Answer {
            student,
            file: kept.path.clone(),
            own,
            comments,
        });
    }
}

impl Mistake {
    fn of(attempt: &Attempt) -> Option<Self> {
        let outcome = Some(&attempt.outcome).filter(|outcome| outcome.status == Status::Fail)?;
        let finding = outcome.findings.iter().find(|it| it.severity == Severity::Error)?;
        // The student's own names stand between backticks.
        let words: Vec<&str> = finding.message.split('`').step_by(2).collect();
        let name = finding.mistake.as_ref().map(|name| format!(": {name}")).unwrap_or_default();
        let shown = format!("`{}`{name}", finding.code);
        Some(Self { hash: hash((&shown, words)), shown })
    }
}

/// The solution in each language and the other right answers, each with its path and text.
fn public_answers(task: &Task, solutions: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for folder in [task.lesson.clone(), format!("{}/other", task.lesson)] {
        for path in checker::answers::all_in(&solutions.join(&folder), &task.id, &task.extensions) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let text = gpu_shader::read_text(&path);
            found.extend(text.ok().map(|text| (format!("solutions/{folder}/{name}"), text)));
        }
    }
    found
}

/// copies.csv, with a row for each member of each group. `who` gives a student's id and name.
pub(crate) fn csv<'a>(groups: &[Group], who: impl Fn(usize) -> [&'a str; 2]) -> String {
    let titles = ["group", "exercise", "kind", "id", "name", "file", "lines", "evidence"];
    let mut text = line(titles.into_iter());
    for (group, number) in groups.iter().zip(1_usize..) {
        for Member { student, file, lines } in &group.members {
            let ([id, name], number) = (who(*student), number.to_string());
            // In words, because a spreadsheet would take `3-7` for a date.
            let runs = lines.chunk_by(|a, b| b - a <= 2).map(|run| match run {
                [first, .., last] => format!("{first} to {last}"),
                _ => run[0].to_string(),
            });
            let lines = runs.collect::<Vec<_>>().join(", ");
            let cells =
                [&*number, &group.exercise, group.kind, id, name, file, &lines, &group.evidence];
            text += &line(cells.into_iter());
        }
    }
    text
}
