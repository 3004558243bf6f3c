//! A course as a set of files: the one mechanism behind `init`, `handout`, `update` and `dist`.
//!
//! A [`Tree`] is read from a folder, from a zip, or from the copy that the program carries. It never
//! holds exercises/: that folder is made from the starters as the tree is written, so nobody's own
//! answers can travel with it.

pub(crate) mod carried;
pub(crate) mod listing;
pub(crate) mod merge;
mod received;
mod record;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use checker::{Exercise, own};
use listing::Files;
use plain_text::ShowPath;
use record::Record;
use whole_file::is_litter;

use crate::files;
use crate::launch::MARKER;
use crate::marker::Marker;

/// A course's own files.
pub(crate) struct Tree(Files);

impl Tree {
    /// The course in a folder, as it is on disk.
    pub(crate) fn read(root: &Path) -> Result<Self> {
        Self::whole(listing::read(root)?, root)
    }

    /// Refuses files that are only a part of a course.
    fn whole(files: Files, source: &Path) -> Result<Self> {
        let has = |part: &str| files.keys().any(|path| path.starts_with(part));
        let parts = [MARKER, "Cargo.toml", "Cargo.lock", "crates/", "lessons/", "xtask/"];
        if let Some(part) = parts.into_iter().find(|part| !has(part)) {
            let source = std::path::absolute(source.join("."))?;
            bail!("{} is not a whole course: it has no {part}; fetch it again", source.shown());
        }
        Ok(Self(files))
    }

    /// Leaves out every answer, and shows no lesson after `through`.
    pub(crate) fn for_students(mut self, through: Option<u32>) -> Self {
        // The course's own tests and benchmarks quote answers. A lesson's benchmark is for students.
        let is_lesson = |path: &str| path.starts_with("lessons/");
        let quotes = |path: &str| {
            path.contains("/tests/") || (path.contains("/benches/") && !is_lesson(path))
        };
        self.0.retain(|path, _| !path.starts_with("solutions/") && !quotes(path));
        for (path, bytes) in &mut self.0 {
            if path.ends_with("/Cargo.toml") && !is_lesson(path) {
                *bytes = without_tests(bytes);
            }
        }
        if let Some(last) = through {
            let marker = self.text(MARKER);
            let sets_it = |line: &&str| {
                let setting = line.trim_start_matches(['#', ' ']).split_once('=');
                setting.is_some_and(|(key, _)| key.trim() == "through")
            };
            let others =
                marker.lines().filter(|line| !sets_it(line)).collect::<Vec<_>>().join("\n");
            self.0.insert(MARKER.into(), format!("{others}\nthrough = {last}\n").into());
        }
        self
    }

    fn text(&self, path: &str) -> String {
        let bytes = self.0.get(path).map_or(&[][..], Vec::as_slice);
        plain_text::decode(bytes).unwrap_or_default()
    }

    /// Its course.toml.
    pub(crate) fn marker(&self) -> Result<Marker> {
        Marker::parse(&self.text(MARKER), Path::new(MARKER))
    }

    /// Gives an own exercise these sealed files. With none, its starters go too.
    pub(crate) fn seal(&mut self, exercise: &Exercise, files: Option<own::Files>) {
        let folder = |name: &str| format!("lessons/{}/{name}/", exercise.lesson);
        let is_in = |path: &str, name| {
            path.strip_prefix(&folder(name)).is_some_and(|it| own::exercise_of(it) == exercise.id)
        };
        let keeps_starters = files.is_some();
        self.0
            .retain(|it, _| !is_in(it, own::SEALED) && (keeps_starters || !is_in(it, "starters")));
        let files = files.into_iter().flatten();
        self.0.extend(files.map(|(name, bytes)| (folder(own::SEALED) + &name, bytes)));
    }

    /// Refuses a course that `update` would find too large.
    pub(crate) fn check_size(&self) -> Result<()> {
        let (bytes, most) = (self.0.values().map(Vec::len).sum::<usize>(), listing::MOST_BYTES);
        ensure!(
            bytes as u64 <= most,
            "the handout would be past the limit of {} MiB; give your own exercises smaller cases \
             or fewer variants",
            most >> 20
        );
        Ok(())
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.0.keys().any(|path| path.starts_with("solutions/"))
    }

    /// The bytes that a program carries.
    pub(crate) fn packed(&self) -> Vec<u8> {
        listing::pack(&self.0)
    }

    /// Every file of a fresh course: its own, exercises/, and the record that `update` reads.
    pub(crate) fn into_files(self) -> Vec<(String, Vec<u8>)> {
        let answers = self.0.iter().filter(|(path, _)| is_handed_out(path));
        let answers = answers.filter_map(|(path, bytes)| Some((answer_for(path)?, bytes.clone())));
        let mut files: Vec<_> = answers.collect();
        files.push((record::NAME.into(), Record::of(&self.0).to_string().into()));
        files.extend(self.0);
        // A folder is a course once it has the marker, so that comes last.
        files.sort_by_key(|(path, _)| path == MARKER);
        files
    }

    /// Writes a fresh course into `folder`, which must hold nothing else.
    ///
    /// Files that are the same already are no obstacle, so an interrupted run can be repeated.
    pub(crate) fn write(self, folder: &Path) -> Result<()> {
        let files = self.into_files();
        let shown = folder.shown();
        ensure!(!folder.is_file(), "{shown} is a file; name a new or empty folder");
        let mut drafts = Vec::new();
        let work = first_other(folder, "", &files, &mut drafts);
        if let Some(work) = work.with_context(|| format!("cannot read {shown}"))? {
            bail!(
                "{shown} has work in it already, such as {work}, so nothing was written\n\
                 Name a new or empty folder. To bring a course up to date, run `update` in it."
            );
        }
        drafts.iter().try_for_each(fs::remove_file)?;
        files.iter().try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))
    }
}

/// The first file in `folder` that is not one of `files`. `prefix` is the folder's own path there.
/// What an interrupted run left half written is added to `drafts`.
fn first_other(
    folder: &Path,
    prefix: &str,
    files: &[(String, Vec<u8>)],
    drafts: &mut Vec<PathBuf>,
) -> std::io::Result<Option<String>> {
    if !folder.exists() {
        return Ok(None);
    }
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    // Work is mostly in exercises/, and what is hidden makes a poor example.
    entries.sort_by_key(|entry| {
        let name = entry.file_name();
        (name != "exercises", name.as_encoded_bytes().starts_with(b"."), name)
    });
    for entry in entries {
        let name = entry.file_name().shown();
        let path = format!("{prefix}{name}");
        let other = if whole_file::is_draft(&name) {
            drafts.push(entry.path());
            None
        } else if name == ".git" || is_litter(&name) {
            None
        } else if entry.file_type()?.is_dir() {
            first_other(&entry.path(), &format!("{path}/"), files, drafts)?
        } else {
            let ours = files.iter().find(|(ours, _)| *ours == path);
            let same =
                ours.is_some_and(|(_, ours)| fs::read(entry.path()).is_ok_and(|b| b == *ours));
            (!same).then_some(path)
        };
        if other.is_some() {
            return Ok(other);
        }
    }
    Ok(None)
}

/// Where a student's copy of the file at `path` lies, if that is a starter.
fn answer_for(path: &str) -> Option<String> {
    let (lesson, name) = path.strip_prefix("lessons/")?.split_once("/starters/")?;
    Some(format!("exercises/{lesson}/{name}"))
}

/// Whether a starter is in exercises/ from the first. Students ask for the engines' languages.
fn is_handed_out(starter: &str) -> bool {
    starter.ends_with(".wgsl") || starter.ends_with(".rs")
}

/// A manifest without the tables of its tests and benchmarks, whose files cargo would miss.
fn without_tests(manifest: &[u8]) -> Vec<u8> {
    let mut wanted = true;
    let lines = manifest.split_inclusive(|&byte| byte == b'\n').filter(|line| {
        if line.starts_with(b"[") {
            wanted = !line.starts_with(b"[[bench]]") && !line.starts_with(b"[[test]]");
        }
        wanted
    });
    lines.flatten().copied().collect()
}
