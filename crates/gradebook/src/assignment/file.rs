//! Reads and checks the assignment file, in each of its formats.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Assignment, Item, Override, SetMark, Worth, late};
use crate::error::refuse;
use crate::points::check_percentage;
use crate::{Error, Points, Result, Task};

const NEWEST_FORMAT: u32 = 2;
const MOST_POINTS: u32 = 100_000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    name: Option<String>,
    seed: Option<u64>,
    #[serde(default)]
    partial_credit: u32,
    case_credit: Option<u32>,
    exercises: Option<BTreeMap<String, Line>>,
    late: Option<late::Policy>,
    #[serde(default)]
    variants: BTreeMap<String, Id>,
    #[serde(default, rename = "override")]
    overrides: Vec<SetMark>,
}

#[derive(Deserialize)]
struct Id(#[serde(deserialize_with = "text_or_number")] String);

/// A line of `[exercises]`.
#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "expected points such as 10 or 2.5, with at most two decimal places, or a table \
                 such as { points = 10, partial_credit = 50, case_credit = 50, bonus = true }"
)]
enum Line {
    Points(Points),
    Terms(Terms),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Terms {
    points: Points,
    partial_credit: Option<u32>,
    case_credit: Option<u32>,
    bonus: Option<bool>,
}

impl Line {
    fn terms(self) -> Terms {
        match self {
            Self::Points(points) => {
                Terms { points, partial_credit: None, case_credit: None, bonus: None }
            }
            Self::Terms(terms) => terms,
        }
    }
}

pub(super) fn text_or_number<'de, D: serde::Deserializer<'de>>(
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

/// The assignment when there is no file.
pub(super) fn absent(course: &[Task]) -> Result<Assignment> {
    File { format: 1, ..File::default() }.resolve(course)
}

pub(super) fn parse(text: &str, course: &[Task]) -> Result<Assignment> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<u32>,
    }
    let invalid = |error: toml::de::Error| Error::Input(error.to_string().trim_end().into());
    // The version comes first, because a later format may have keys that this one refuses.
    match toml::from_str::<Version>(text).map_err(invalid)?.format {
        Some(1..=NEWEST_FORMAT) => toml::from_str::<File>(text).map_err(invalid)?.resolve(course),
        Some(other) => refuse!(
            "it is in format {other}, and this program reads formats 1 and {NEWEST_FORMAT}. Update \
             the course."
        ),
        None => {
            refuse!("it has no format version. Make `format = {NEWEST_FORMAT}` its first line.")
        }
    }
}

impl File {
    fn resolve(self, course: &[Task]) -> Result<Assignment> {
        if let Some(newer) = self.beyond_format_1().filter(|_| self.format == 1) {
            refuse!("{newer} needs format 2. Change the first line to `format = 2`.");
        }
        for name in self.exercises.iter().flat_map(BTreeMap::keys) {
            known(name, course)?;
        }
        self.late.iter().try_for_each(late::Policy::check)?;
        let (mut items, mut exact_worth) = (Vec::new(), BTreeMap::new());
        for task in course {
            if let Some(worth) = self.worth(task)? {
                let (points, partial_credit) = (worth.points.rounded(), worth.partial_credit);
                items.push(Item { task: task.clone(), points, partial_credit });
                exact_worth.insert(task.id.clone(), worth);
            }
        }
        if items.is_empty() {
            refuse!("[exercises] is empty. List some, as in `saxpy = 10`, or remove it for all.");
        }
        self.check_overrides(&exact_worth)?;
        let whole = |SetMark { student, exercise, points, reason }| Override {
            student,
            exercise,
            points: points.rounded(),
            reason,
        };
        Ok(Assignment {
            name: self.name,
            seed: self.seed,
            items,
            overrides: self.overrides.iter().cloned().map(whole).collect(),
            text: None,
            format: self.format,
            late: self.late,
            variants: self.variants.into_iter().map(|(student, Id(id))| (student, id)).collect(),
            left_out: Vec::new(),
            exact_worth,
            exact_overrides: self.overrides,
        })
    }

    /// Something in the file that format 1 does not have.
    fn beyond_format_1(&self) -> Option<&'static str> {
        let lines = || self.exercises.iter().flatten().map(|(_, line)| line.terms());
        let mut points =
            lines().map(|it| it.points).chain(self.overrides.iter().map(|set| set.points));
        let by_cases = self.case_credit.is_some() || lines().any(|it| it.case_credit.is_some());
        let used = [
            (points.any(|points| !points.is_whole()), "a fraction of a point"),
            (by_cases, "`case_credit`"),
            (lines().any(|it| it.bonus.is_some()), "`bonus`"),
            (self.late.is_some(), "[late]"),
            (!self.variants.is_empty(), "[variants]"),
        ];
        used.into_iter().find_map(|(used, what)| used.then_some(what))
    }

    /// What an exercise is worth, if it counts.
    fn worth(&self, task: &Task) -> Result<Option<Worth>> {
        let line = match &self.exercises {
            None => Some(&Line::Points(Points::ONE)),
            // An exercise's own line wins over its lesson's.
            Some(listed) => listed.get(&task.id).or_else(|| {
                let mut lines = listed.iter();
                Some(lines.find(|(name, _)| task.is_selected_by(name))?.1)
            }),
        };
        let Some(terms) = line.map(|line| line.terms()) else { return Ok(None) };
        let worth = Worth {
            points: terms.points,
            partial_credit: terms.partial_credit.unwrap_or(self.partial_credit),
            case_credit: terms.case_credit.or(self.case_credit).unwrap_or(0),
            bonus: terms.bonus.unwrap_or(false),
        };
        check_percentage("partial_credit", worth.partial_credit.into())?;
        check_percentage("case_credit", worth.case_credit.into())?;
        if worth.points > MOST_POINTS.into() {
            refuse!("`{}` is worth {} points. The limit is {MOST_POINTS}.", task.id, worth.points);
        }
        Ok(Some(worth))
    }

    fn check_overrides(&self, worth: &BTreeMap<String, Worth>) -> Result<()> {
        for (index, set) in self.overrides.iter().enumerate() {
            let whose = format!("the override for {}", set.student);
            let most = match &set.exercise {
                None => worth.values().map(|worth| worth.points).sum(),
                Some(id) => match worth.get(id) {
                    Some(worth) => worth.points,
                    None => refuse!("{whose} names `{id}`, which is not in the assignment."),
                },
            };
            let same = |other: &SetMark| {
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

fn known(name: &str, tasks: &[Task]) -> Result<()> {
    if tasks.iter().any(|task| task.is_selected_by(name)) {
        return Ok(());
    }
    let names = tasks.iter().flat_map(|task| [&task.id, &task.lesson]);
    let nearest = checker::nearest(name, names.map(String::as_str));
    let hint = nearest.map_or(String::new(), |nearest| format!(" The nearest is `{nearest}`."));
    refuse!("`{name}` is no exercise or lesson of the course.{hint}")
}
