//! Reads a handout as a student receives it: a folder or a zip, perhaps inside a folder or two.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use plain_text::ShowPath;

use super::Tree;
use super::listing::{self, Files, MOST_BYTES};
use crate::launch::MARKER;

/// How many folders deep a course is looked for.
const WRAPPERS: usize = 2;

const MOST_ENTRIES: usize = 100_000;

impl Tree {
    /// The handout at `path`, which must not be the course in `own`.
    pub(crate) fn received(path: &Path, own: &Path) -> Result<Self> {
        let shown = path.shown();
        ensure!(path.exists(), "there is no {shown}; give the handout's folder or zip");
        if path.is_file() {
            let files = unzip(path).with_context(|| {
                format!("{shown} cannot be read as a handout's zip; download it again")
            });
            return Self::whole(files?, path);
        }
        let own = own.join(".").canonicalize()?;
        let is_own = |folder: &Path| folder.canonicalize().is_ok_and(|real| real == own);
        ensure!(!is_own(path), "{shown} is this course itself; give the later handout");
        let mut level = vec![path.to_owned()];
        for _ in 0..=WRAPPERS {
            let is_handout = |folder: &&PathBuf| folder.join(MARKER).is_file() && !is_own(folder);
            match level.iter().filter(is_handout).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Self::read(only),
                [one, another, ..] => bail!(
                    "{shown} holds several courses, such as {} and {}; name one",
                    one.shown(),
                    another.shown()
                ),
            }
            let inside = level.iter().filter_map(|folder| fs::read_dir(folder).ok());
            level = inside.flatten().flatten().map(|entry| entry.path()).collect();
            level.sort();
        }
        bail!("{shown} is not a handout: it has no {MARKER}; give the handout's folder or zip")
    }
}

fn unzip(path: &Path) -> Result<Files> {
    let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path)?))?;
    ensure!(zip.len() <= MOST_ENTRIES, "it has more than {MOST_ENTRIES} files");
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let name = zip_bytes::path_of(&entry)?;
        names.extend((!entry.is_symlink()).then_some((index, name)));
    }
    let tops = names.iter().filter_map(|(_, name)| name.strip_suffix(MARKER));
    let mut tops: Vec<_> = tops.filter(|top| top.is_empty() || top.ends_with('/')).collect();
    let depth = |top: &str| top.matches('/').count();
    tops.sort_by_key(|top| depth(top));
    let top = match tops[..] {
        [] => bail!("it has no {MARKER}"),
        [one, another, ..] if depth(one) == depth(another) => bail!("it holds several courses"),
        [top, ..] => top,
    };

    let (mut files, mut room) = (Files::new(), MOST_BYTES);
    for (index, name) in &names {
        // No path that climbs out, or that starts at a root or a drive, belongs to a course.
        let Some(name) = name.strip_prefix(top).filter(|name| listing::belongs(name)) else {
            continue;
        };
        let (entry, mut bytes) = (zip.by_index(*index)?, Vec::new());
        let size = entry.size();
        ensure!(size <= room, "it unpacks to more than {} MiB", MOST_BYTES >> 20);
        entry.take(size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == size, "{name} is not the size that the zip says");
        room -= size;
        files.insert(name.into(), bytes);
    }
    Ok(files)
}
