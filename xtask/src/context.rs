//! Finds the course that a command is about, and what belongs to this copy of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, iter};

use anyhow::{Context as _, Result, bail};
use checker::answers::{self, Answer};
use checker::{Checker, Course, Device, Exercise, Seed, Settings, host};
use gpu_shader::Language;
use plain_text::ShowPath;

pub use crate::launch::{MARKER, checkout, program};
use crate::marker::Marker;
use crate::tree::carried;
use crate::{report, tools};

/// The course in or above the current folder.
pub struct Context {
    /// Its lessons. Its root is relative, so that paths print as a student would type them.
    pub course: Course,
    /// The cargo workspace that host answers are built against.
    pub workspace: PathBuf,
}

impl Context {
    /// Looks for the course from the current folder upwards.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().context("the current folder cannot be read")?;
        let depth = here.ancestors().position(|folder| folder.join(MARKER).is_file());
        let Some(root) = depth.map(|up| iter::repeat_n("..", up).collect()).or_else(checkout)
        else {
            bail!(
                "no course is here: neither {} nor a folder above it has a {MARKER}\n\
                 Go to the course's folder, or make one with `gpu-course init DIR`.",
                here.shown()
            );
        };
        if let Some(warning) = carried::mismatch(&root) {
            report::warn(&warning);
        }
        Self::at(root)
    }

    /// The course whose top folder is `root`.
    pub fn at(root: PathBuf) -> Result<Self> {
        let marker = Marker::read(&root)?;
        marker.warn();
        let (whole, left_out) = whole_course(&root);
        left_out.iter().for_each(|why| report::warn(&checker::text::safe(why)));
        if let Err(error) = marker.check(&whole) {
            report::warn(&checker::text::safe(&format!("{error:#}")));
        }
        let lessons = marker.arrange(&whole)?;
        let workspace = checkout().unwrap_or_else(|| root.clone());
        Ok(Self { course: Course { root, lessons }, workspace })
    }

    /// The course with every lesson and exercise, whatever course.toml holds back.
    pub(crate) fn whole(&self) -> Course {
        whole_course(&self.course.root).0
    }

    /// The exercises that `names` mean. No name means all.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Exercise>> {
        let selected = self.course.select(names);
        selected.map_err(|error| anyhow::anyhow!("{error}\n`{} list` names them all.", program()))
    }

    /// The one exercise that `name` means.
    pub fn one(&self, name: &str) -> Result<&Exercise> {
        match self.select(&[name])?.as_slice() {
            [only] => Ok(only),
            several => {
                let ids: Vec<_> = several.iter().map(|exercise| exercise.id).collect();
                bail!("`{name}` is a lesson; name one of its exercises: {}", ids.join(", "))
            }
        }
    }

    /// The languages, in the order in which the student's answers to an exercise count.
    pub fn languages(&self, exercise: &Exercise) -> Vec<Language> {
        answers::languages(&self.course.root, exercise.id).into()
    }

    /// The student's answer to an exercise.
    pub fn answer(&self, exercise: &Exercise) -> Answer {
        answers::find(&self.course, &self.course.answers(), exercise, &self.languages(exercise))
    }

    /// How to check in this course.
    pub fn settings(&self, device: Device, seed: Seed) -> Settings {
        let mut builder = host::Builder::new(&self.workspace);
        builder.on_first_build = Some(|| {
            if tools::has_rust() {
                anstream::eprintln!(
                    "Building wgpu for host exercises. This takes a few minutes, once."
                );
            }
        });
        Settings { device, seed, compiler: tools::shader_compiler(), host: Arc::new(builder) }
    }

    /// A checker that uses the simulator alone, and the cases that students know.
    pub(crate) fn simulator(&self) -> Result<Checker> {
        Ok(Checker::new(&self.course, self.settings(Device::Sim, Seed::Course(Seed::DEFAULT)))?)
    }

    /// Where `name` lies among the things that commands keep for the student. Git ignores them.
    pub fn state(&self, name: &str) -> PathBuf {
        self.course.root.join(".gpu-course").join(name)
    }
}

/// Every lesson with its own exercises, and a sentence on each file that could not be one.
fn whole_course(root: &Path) -> (Course, Vec<String>) {
    let mut course = Course { root: root.into(), lessons: crate::lessons() };
    let left_out = checker::own::add_to(&mut course);
    (course, left_out)
}
