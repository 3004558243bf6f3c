//! course.toml, which marks the top of a course and says which lessons it shows, in which order.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use checker::{Course, Lesson};
use plain_text::ShowPath;
use serde::Deserialize;

use crate::launch::MARKER;
use crate::report;

/// What course.toml holds.
#[derive(Deserialize)]
pub(crate) struct Marker {
    format: u32,
    /// The number of the last lesson to show.
    pub(crate) through: Option<u32>,
    /// The lessons that come first. The others follow by their numbers.
    #[serde(default)]
    order: Vec<Name>,
    /// Lessons and exercises that are not shown.
    #[serde(default)]
    leave_out: Vec<Name>,
    #[serde(skip)]
    unknown: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a lesson's number, or a name between quotes")]
enum Name {
    Number(u32),
    Text(String),
}

/// The keys of a [`Marker`].
const KEYS: [&str; 4] = ["format", "through", "order", "leave_out"];

impl Name {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Marker {
    /// The marker of the course in `root`.
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let path = root.join(MARKER);
        Self::parse(&gpu_shader::read_text(&path)?, &path)
    }

    /// The marker whose text came from `path`.
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut unknown = Vec::new();
        let keep = |key: serde_ignored::Path<'_>| unknown.push(key.to_string());
        let marker =
            toml::Deserializer::parse(text).and_then(|it| serde_ignored::deserialize(it, keep));
        let marker: Self = marker.with_context(|| {
            format!("{} is damaged; the single line `format = 1` is enough", path.shown())
        })?;
        ensure!(marker.format == 1, "{} is for a later gpu-course; update yours", path.shown());
        Ok(Self { unknown, ..marker })
    }

    /// How far the course goes, in words.
    pub(crate) fn extent(&self) -> String {
        self.through.map_or("every lesson".into(), |last| format!("the lessons up to {last}"))
    }

    pub(crate) fn leaves_out_some(&self) -> bool {
        !self.leave_out.is_empty()
    }

    /// Warns of each key that has no effect.
    pub(crate) fn warn(&self) {
        for key in &self.unknown {
            let hint = match checker::nearest(key, KEYS) {
                Some(known) => format!("Did you mean `{known}`?"),
                None => format!("The known keys are {}.", checker::kernel::list(KEYS)),
            };
            report::warn(&format!(
                "{MARKER} has the unknown key `{key}`, which is ignored. {hint}"
            ));
        }
    }

    /// The lessons of `whole` that are shown, in their order.
    pub(crate) fn arrange(&self, whole: &Course) -> Result<Vec<Lesson>> {
        let left_out = self.leave_out.iter().filter_map(|name| whole.select(&[name.text()]).ok());
        let left_out: Vec<_> = left_out.flatten().map(|exercise| exercise.id).collect();
        let mut lessons = self.up_to(whole, self.through);
        lessons.retain_mut(|lesson| {
            let had_none = lesson.exercises.is_empty();
            lesson.exercises.retain(|exercise| !left_out.contains(&exercise.id));
            had_none || !lesson.exercises.is_empty()
        });
        ensure!(
            left_out.is_empty() || !lessons.is_empty(),
            "{MARKER} leaves out every lesson that it would show; shorten its `leave_out`"
        );
        Ok(lessons)
    }

    /// The lessons of `whole` in their order, as far as the one with the number `last`.
    pub(crate) fn up_to(&self, whole: &Course, last: Option<u32>) -> Vec<Lesson> {
        let first = self.order.iter().filter_map(|name| whole.lesson(&name.text()).ok());
        let first: Vec<_> = first.map(|lesson| lesson.folder).collect();
        let mut lessons = whole.lessons.clone();
        lessons.sort_by_key(|it| first.iter().position(|&f| f == it.folder).unwrap_or(first.len()));
        match lessons.iter().position(|lesson| Some(lesson.number()) == last) {
            Some(place) => lessons.truncate(place + 1),
            None => lessons.retain(|lesson| last.is_none_or(|last| lesson.number() <= last)),
        }
        lessons
    }

    /// Fails on a name in `order` or `leave_out` that has no effect.
    pub(crate) fn check(&self, whole: &Course) -> Result<()> {
        // A handout lacks the own exercises that are left out.
        if !whole.solutions().is_dir() {
            return Ok(());
        }
        let mut seen = Vec::new();
        for name in self.order.iter().map(Name::text) {
            ensure!(
                whole.exercise(&name).is_none(),
                "`order` in {MARKER} names the exercise `{name}`; give its lesson's number"
            );
            let lesson = whole.lesson(&name).with_context(|| format!("`order` in {MARKER}"))?;
            ensure!(!seen.contains(&lesson.folder), "`order` in {MARKER} has `{name}` twice");
            seen.push(lesson.folder);
        }
        let left_out: Vec<_> = self.leave_out.iter().map(Name::text).collect();
        whole.select(&left_out).map(drop).with_context(|| format!("`leave_out` in {MARKER}"))
    }
}
