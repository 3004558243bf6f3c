//! Takes a later handout into a student's course, and loses nothing that the student wrote.
//!
//! Each file is compared with the handout's, and with the record of what it was at first:
//!
//! | The student | The handout | An answer | Any other file |
//! |---|---|---|---|
//! | left it alone | changed or dropped it | follows | follows |
//! | edited it | left it alone | stays | stays |
//! | edited it | changed or dropped it | stays | follows, after a copy is set aside |

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use anyhow::{Context as _, Result};
use plain_text::ShowPath;

use super::record::{self, Record, fingerprint};
use super::{Tree, answer_for, is_handed_out};
use crate::files;
use crate::launch::MARKER;

/// All that an update will do. Making one changes nothing.
#[derive(Default)]
pub(crate) struct Plan {
    /// Answers that are new.
    pub(crate) added: Vec<String>,
    /// Answers that were untouched starters, and follow their starters.
    pub(crate) followed: Vec<String>,
    /// Edited answers, which stay although their starters changed or went.
    pub(crate) outdated: Vec<String>,
    /// Edited answers that go with their exercise to another lesson: from and to.
    pub(crate) moved: Vec<(String, String)>,
    /// Other edited files, which give way once they are copied.
    pub(crate) set_aside: Vec<String>,
    /// In order, each file's new contents, or `None` to remove it.
    changes: Vec<(String, Option<Vec<u8>>)>,
}

/// The three versions of the course.
struct Versions<'a> {
    root: &'a Path,
    first: Record,
    later: Tree,
    later_prints: Record,
}

impl Plan {
    /// How to take `later` into the course in `root`.
    pub(crate) fn new(root: &Path, later: Tree) -> Result<Self> {
        let later_prints = Record::of(&later.0);
        let copies = |path: &str| {
            let own = [path.to_owned()].into_iter().chain(answer_for(path));
            let own = own.filter_map(|path| fs::read(root.join(path)).ok());
            own.chain(later.0.get(path).cloned()).collect()
        };
        let first = Record::read(root).migrate(copies);
        let versions = Versions { root, first, later, later_prints };
        let paths: BTreeSet<_> = versions.first.0.keys().chain(versions.later.0.keys()).collect();
        let mut plan = Self::default();
        // Answers come first: with no record, only the old starters can show which are untouched.
        let (kept, dropped): (Vec<&String>, _) =
            paths.iter().partition(|path| versions.later.0.contains_key(**path));
        for starter in dropped.into_iter().chain(kept) {
            if let Some(answer) = answer_for(starter) {
                plan.answer(&versions, starter, answer)?;
            }
        }
        for path in paths {
            plan.other(&versions, path)?;
        }
        if !plan.changes.is_empty() || versions.first.0 != versions.later_prints.0 {
            let record = versions.later_prints.to_string();
            plan.changes.push((record::NAME.into(), Some(record.into())));
        }
        Ok(plan)
    }

    fn answer(&mut self, versions: &Versions, starter: &str, answer: String) -> Result<()> {
        let later = versions.later.0.get(starter);
        let Some(own) = versions.own(&answer)? else {
            let arrives = self.moved.iter().any(|(_, to)| *to == answer);
            if later.is_some() && is_handed_out(starter) && !arrives {
                self.changes.push((answer.clone(), later.cloned()));
                self.added.push(answer);
            }
            return Ok(());
        };
        let (print, later_print) = (fingerprint(&own), versions.later_prints.0.get(starter));
        let recorded = versions.first.0.get(starter);
        let first_print = match recorded {
            Some(print) => Some(print.clone()),
            None => versions.own(starter)?.map(|bytes| fingerprint(&bytes)),
        };
        if Some(&print) == later_print || first_print.as_ref() == later_print {
            return Ok(());
        }
        if Some(print) == first_print {
            if recorded.is_none() {
                // It matches the starter beside it, but the student may have edited both.
                self.set_aside.push(answer.clone());
            }
            self.changes.push((answer.clone(), later.cloned()));
            self.followed.push(answer);
        } else if let Some(to) = versions.new_place(starter) {
            self.changes.extend([(to.clone(), Some(own)), (answer.clone(), None)]);
            self.moved.push((answer, to));
        } else {
            self.outdated.push(answer);
        }
        Ok(())
    }

    fn other(&mut self, versions: &Versions, path: &str) -> Result<()> {
        let own = versions.own(path)?.map(|bytes| fingerprint(&bytes));
        let (first, later) = (versions.first.0.get(path), versions.later_prints.0.get(path));
        let edited = own.is_some() && own.as_ref() != first;
        // A handout has no solutions to offer, which is no reason to take away those that are here.
        let stays = (later.is_none() && path.starts_with("solutions/"))
            || (edited && first == later && !is_setting(path));
        if own.as_ref() != later && !stays {
            self.set_aside.extend(edited.then(|| path.to_owned()));
            self.changes.push((path.into(), versions.later.0.get(path).cloned()));
        }
        Ok(())
    }

    /// How many of the course's own files change.
    pub(crate) fn course_files(&self) -> usize {
        let paths = self.changes.iter().map(|(path, _)| path);
        paths.filter(|path| !path.starts_with("exercises/") && *path != record::NAME).count()
    }

    /// Carries it out, and copies what is set aside into `aside`. If it is interrupted, a new plan
    /// finishes the work.
    pub(crate) fn apply(&self, root: &Path, aside: &Path) -> Result<()> {
        for path in &self.set_aside {
            files::write(&aside.join(path), fs::read(root.join(path))?)?;
        }
        for (path, contents) in &self.changes {
            match contents {
                Some(bytes) => files::write(&root.join(path), bytes)?,
                None => remove(root, path)?,
            }
        }
        // Cargo refuses a lesson's folder that has no manifest, so a student's notes cannot stay.
        let removed = self.changes.iter().filter(|(_, contents)| contents.is_none());
        for folder in removed.filter_map(|(path, _)| path.strip_suffix("/Cargo.toml")) {
            if root.join(folder).exists() {
                let to = aside.join("left-over").join(folder);
                let moved = fs::create_dir_all(to.parent().unwrap_or(aside))
                    .and_then(|()| fs::rename(root.join(folder), &to));
                moved.with_context(|| format!("cannot move {folder} to {}", to.shown()))?;
            }
        }
        Ok(())
    }
}

/// Files that must agree with the rest of the handout, whoever changed them last.
fn is_setting(path: &str) -> bool {
    path == MARKER || answer_for(path).is_some()
}

impl Versions<'_> {
    /// The student's own file, if there is one.
    fn own(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.root.join(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {path}")),
        }
    }

    /// The free place for an answer whose starter has gone to another lesson.
    fn new_place(&self, starter: &str) -> Option<String> {
        let name = &starter[starter.find("/starters/")?..];
        let there = self.later.0.keys().find(|path| path.ends_with(name))?;
        answer_for(there).filter(|to| !self.root.join(to).exists())
    }
}

/// Removes a file, and the folders that it leaves empty.
fn remove(root: &Path, path: &str) -> Result<()> {
    fs::remove_file(root.join(path)).with_context(|| format!("cannot remove {path}"))?;
    let folders = iter::successors(Path::new(path).parent(), |folder| folder.parent());
    let folders: Vec<PathBuf> = folders.map(|folder| root.join(folder)).collect();
    // Removing a folder fails when it holds something, which is where to stop.
    folders.iter().try_for_each(|folder| whole_file::remove_if_empty(folder)).ok();
    Ok(())
}
