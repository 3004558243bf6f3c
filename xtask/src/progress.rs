//! Remembers which answers have passed, so that they need not be checked again at each start.
//!
//! The answers themselves are the progress. This file only holds a hash of each one that passed,
//! and of the program that passed it, so it cannot go stale and loses nothing if it is deleted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::Result;
use checker::Exercise;
use plain_text::ShowPath;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::files;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// The exercise that `watch` last showed.
    current: Option<String>,
    /// For each exercise, the [`key`] of an answer that passed.
    passed: BTreeMap<String, String>,
}

/// The progress file.
pub(crate) struct Progress {
    path: PathBuf,
    stored: Stored,
    /// What to tell the student, if the file was damaged.
    pub(crate) damage: Option<String>,
}

impl Progress {
    pub(crate) fn load(context: &Context) -> Self {
        let path = context.state("progress.json");
        let stored = read(&path);
        let damage = stored.is_err().then(|| {
            format!(
                "{} was damaged. Nothing is lost: your answers are checked again.",
                path.shown()
            )
        });
        Self { path, stored: stored.unwrap_or_default(), damage }
    }

    /// Whether this very answer has passed.
    pub(crate) fn has_passed(&self, exercise: &Exercise, key: Option<&String>) -> bool {
        key.is_some() && self.stored.passed.get(exercise.id) == key
    }

    pub(crate) fn current(&self) -> Option<&str> {
        self.stored.current.as_deref()
    }

    pub(crate) fn set_passed(&mut self, exercise: &Exercise, key: String) -> Result<()> {
        self.change(|stored| drop(stored.passed.insert(exercise.id.into(), key)))
    }

    pub(crate) fn set_current(&mut self, exercise: &Exercise) -> Result<()> {
        self.change(|stored| stored.current = Some(exercise.id.into()))
    }

    fn change(&mut self, change: impl FnOnce(&mut Stored)) -> Result<()> {
        // A second watcher may have added to the file since it was read.
        for (id, key) in read(&self.path).unwrap_or_default().passed {
            self.stored.passed.entry(id).or_insert(key);
        }
        change(&mut self.stored);
        self.stored.format = 1;
        files::write(&self.path, serde_json::to_vec_pretty(&self.stored)?)
    }
}

fn read(path: &Path) -> io::Result<Stored> {
    match fs::read(path) {
        Ok(bytes) => Ok(serde_json::from_slice(&bytes)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Stored::default()),
        Err(error) if error.kind() == io::ErrorKind::NotADirectory => Ok(Stored::default()),
        Err(error) => Err(error),
    }
}

/// A hash of all that an answer's verdict depends on. An answer that includes other files has
/// none, and is always checked.
pub(crate) fn key(answer: &Path) -> Option<String> {
    let text = gpu_shader::read_text(answer).ok().filter(|text| !text.contains("include"))?;
    let program = env::current_exe().and_then(fs::metadata).ok()?;
    let whole =
        format!("{:?} {} {:?} {text}", program.modified().ok()?, program.len(), answer.extension());
    Some(checker::digest([whole.as_bytes()]))
}
