//! The assignment file: which exercises count, for how much, and the instructor's overrides.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::refuse;
use crate::text::some_of;
use crate::{Error, Result, Task, disk};

const FORMAT: u32 = 1;
const DEFAULT_POINTS: u32 = 1;
const MOST_POINTS: u32 = 100_000;

/// What is graded, and how.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// Its title, which also finds its column in a Canvas export.
    pub name: Option<String>,
    /// The seed of the random cases.
    pub seed: Option<u64>,
    /// The exercises that count, in course order.
    pub items: Vec<Item>,
    /// Marks that the instructor has set.
    pub overrides: Vec<Override>,
    /// The file's text, which shards pass on to their merge.
    pub(crate) text: Option<String>,
}

/// One exercise of an assignment.
#[derive(Clone, Debug)]
pub struct Item {
    /// The exercise.
    pub task: Task,
    /// The points for a pass.
    pub points: u32,
    /// The percentage of them for a right output with a finding.
    pub partial_credit: u32,
}

/// A mark that the instructor has set, in place of the computed one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// The student's id.
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    /// The exercise, or none for the student's total.
    pub exercise: Option<String>,
    /// The mark.
    pub points: u32,
    /// Why. The student reads it in their feedback.
    pub reason: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    name: Option<String>,
    seed: Option<u64>,
    #[serde(default)]
    partial_credit: u32,
    exercises: Option<BTreeMap<String, Worth>>,
    #[serde(default, rename = "override")]
    overrides: Vec<Override>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected whole points, such as 10, or { points = 10, partial_credit = 50 }"
)]
enum Worth {
    Points(u32),
    Both { points: u32, partial_credit: Option<u32> },
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a student's id, in quotes")]
    enum Id {
        Text(String),
        Number(u64),
    }
    Ok(match Id::deserialize(from)? {
        Id::Text(text) => text.trim().into(),
        Id::Number(number) => number.to_string(),
    })
}

impl Assignment {
    /// Reads an assignment file. Without one, every exercise is worth a point, all or nothing.
    pub fn read(path: Option<&Path>, course: &[Task]) -> Result<Self> {
        let Some(path) = path else {
            return File::default().resolve(course);
        };
        let text = gpu_shader::decode_text(path, &disk::read(path, 4)?);
        let parsed = match text {
            Ok(text) => Self::parse(&text, course),
            Err(_) => Err(Error::Input("it is not text. Save it as plain text.".into())),
        };
        parsed.map_err(|error| Error::Input(format!("{}: {error}", path.display())))
    }

    /// Reads the text of an assignment file.
    pub fn parse(text: &str, course: &[Task]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let invalid = |error: toml::de::Error| Error::Input(error.to_string().trim_end().into());
        // The version comes first, because a later format may have keys that this one refuses.
        match toml::from_str::<Version>(text).map_err(invalid)?.format {
            Some(FORMAT) => {
                let file: File = toml::from_str(text).map_err(invalid)?;
                Ok(Self { text: Some(text.into()), ..file.resolve(course)? })
            }
            Some(other) => refuse!(
                "it is in format {other}, and this program reads format {FORMAT}. Update the course."
            ),
            None => refuse!("it has no format version. Make `format = {FORMAT}` its first line."),
        }
    }

    /// Keeps only the exercises with these ids.
    pub fn only(mut self, ids: &[String]) -> Result<Self> {
        let all = self.items.len();
        self.items.retain(|item| ids.contains(&item.task.id));
        if self.items.is_empty() {
            refuse!("the assignment has none of {}.", some_of(ids));
        } else if self.items.len() < all {
            // A total was set for the whole assignment, and says nothing of a part.
            let kept = |id: &String| ids.contains(id);
            self.overrides.retain(|set| set.exercise.as_ref().is_some_and(kept));
        }
        Ok(self)
    }

    /// The points on offer.
    pub fn max_points(&self) -> u32 {
        self.items.iter().map(|item| item.points).sum()
    }

    /// The text of a file for an autograder, which is not told about any student.
    pub(crate) fn for_autograder(&self, seed: Option<u64>) -> String {
        let mut text = format!("format = {FORMAT}\n");
        text.extend(seed.map(|seed| format!("seed = {seed}\n")));
        text += "\n[exercises]\n";
        for item in &self.items {
            text += &format!(
                "{} = {{ points = {}, partial_credit = {} }}\n",
                item.task.id, item.points, item.partial_credit
            );
        }
        text
    }

    fn check_overrides(&self) -> Result<()> {
        for (index, set) in self.overrides.iter().enumerate() {
            let whose = format!("the override for {}", set.student);
            let most = match &set.exercise {
                None => self.max_points(),
                Some(id) => match self.items.iter().find(|item| item.task.id == *id) {
                    Some(item) => item.points,
                    None => refuse!("{whose} names `{id}`, which is not in the assignment."),
                },
            };
            let same = |other: &Override| {
                (&other.student, &other.exercise) == (&set.student, &set.exercise)
            };
            if set.points > most {
                refuse!("{whose} gives {} points, of {most} on offer.", set.points);
            } else if set.reason.trim().is_empty() {
                refuse!("{whose} has an empty reason. The student reads it in their feedback.");
            } else if self.overrides[..index].iter().any(same) {
                refuse!("{whose} is given twice. Keep one.");
            }
        }
        Ok(())
    }
}

impl File {
    fn resolve(self, course: &[Task]) -> Result<Assignment> {
        for name in self.exercises.iter().flat_map(BTreeMap::keys) {
            known(name, course)?;
        }
        let mut items = Vec::new();
        for task in course {
            let worth = match &self.exercises {
                None => Some(&Worth::Points(DEFAULT_POINTS)),
                // An exercise's own line wins over its lesson's.
                Some(listed) => listed.get(&task.id).or_else(|| {
                    let mut lines = listed.iter();
                    Some(lines.find(|(name, _)| task.is_selected_by(name))?.1)
                }),
            };
            let (points, partial_credit) = match worth {
                None => continue,
                Some(&Worth::Points(points)) => (points, None),
                Some(&Worth::Both { points, partial_credit }) => (points, partial_credit),
            };
            let partial_credit = partial_credit.unwrap_or(self.partial_credit);
            if partial_credit > 100 {
                refuse!("partial_credit is {partial_credit}. Give a percentage, from 0 to 100.");
            } else if points > MOST_POINTS {
                refuse!("`{}` is worth {points} points. The limit is {MOST_POINTS}.", task.id);
            }
            items.push(Item { task: task.clone(), points, partial_credit });
        }
        if items.is_empty() {
            refuse!("[exercises] is empty. List some, as in `saxpy = 10`, or remove it for all.");
        }
        let assignment = Assignment {
            name: self.name,
            seed: self.seed,
            items,
            overrides: self.overrides,
            text: None,
        };
        assignment.check_overrides()?;
        Ok(assignment)
    }
}

fn known(name: &str, tasks: &[Task]) -> Result<()> {
    if tasks.iter().any(|task| task.is_selected_by(name)) {
        return Ok(());
    }
    let names = tasks.iter().flat_map(|task| [&task.id, &task.lesson]);
    let nearest = names.min_by_key(|known| strsim::levenshtein(name, known));
    let hint = nearest.map_or(String::new(), |nearest| format!(" The nearest is `{nearest}`."));
    refuse!("`{name}` is no exercise or lesson of the course.{hint}")
}
