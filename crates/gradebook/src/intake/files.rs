//! Lists the files of one submission, through folders and zips, within limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use course_core::answers::CHOICES;
use plain_text::{enclosed, link_target};

use super::archive::{Archive, Place, split, without_extension};

/// What the zips of one submission may expand to, apart from folders that are passed over.
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 50_000;
const MOST_NESTED_ZIPS: usize = 3;
const MOST_NESTED_FOLDERS: usize = 64;

const COURSE_CODE: &[&str] = &["lessons", "crates", "xtask"];

/// Archives that are recognised, so that they get a message, and never opened.
pub const OTHER_ARCHIVES: &[&str] = &["tar.gz", "tar.xz", "tar.bz2", "tgz", "tar", "7z", "rar"];

/// A file, folder or zip that the download has for a student.
pub struct Part {
    /// Its path in the submission, not yet checked. Empty when it is the whole submission.
    pub path: String,
    pub place: Place,
    /// The platform's number for it, which is higher for a later upload. 0 where there is none.
    pub upload: u64,
}

/// A submission's files, by their paths in it. A zip's name counts as a folder.
pub type Files = BTreeMap<String, Place>;

/// What was found in a submission.
#[derive(Default)]
pub struct Listing {
    pub files: Files,
    /// The upload that each file came in.
    pub uploads: BTreeMap<String, u64>,
    /// Files among the course's own code. They never count, but work may be saved there in error.
    pub aside: Files,
}

/// What systems and tools leave in a folder.
pub fn is_litter(name: &str) -> bool {
    let hidden = name.starts_with('.') && !matches!(name, "." | "..");
    hidden || whole_file::is_litter(name)
}

/// Whether `path` lies in a folder with one of these names.
pub fn is_under(path: &str, names: &[&str]) -> bool {
    let mut folders = split(path).0.split('/');
    folders.any(|folder| names.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// Build outputs, and the course's own code with its starters and test answers.
pub fn is_passed_over(path: &str) -> bool {
    is_under(path, COURSE_CODE) || is_made_by_tools(path)
}

fn is_made_by_tools(path: &str) -> bool {
    let visible = split_choices(path).map_or(path, |(course, _)| course);
    is_under(path, &["target", "node_modules"]) || visible.split('/').any(is_litter)
}

/// Whether a path that is passed over is one where a student may have saved their work. The
/// course's own harnesses, tests and benchmarks have files with the names of answers.
fn is_aside(path: &str) -> bool {
    !is_made_by_tools(path) && !is_under(path, &["host", "tests", "benches"])
}

/// Splits a path that lies in a course's folder of language choices, or on the way to it, into
/// the course's path and the rest. That is the only hidden folder which is read.
pub fn split_choices(path: &str) -> Option<(&str, &str)> {
    let hidden = CHOICES.split('/').next()?;
    let (course, inside) = path.split_at(path.find(hidden)?);
    let on_the_way = (inside.strip_suffix('/') == Some(hidden)).then_some("");
    let rest = inside.strip_prefix(CHOICES).and_then(|rest| rest.strip_prefix('/'));
    Some((course, rest.or(on_the_way)?))
}

/// Lists the files, or says why the submission cannot be trusted to be whole.
pub fn list(parts: &[Part]) -> Result<Listing, String> {
    let mut walk = Walk::default();
    for Part { path, place, upload } in parts {
        walk.upload = *upload;
        match place {
            Place::Disk(on_disk) => walk.on_disk(path, on_disk, on_disk)?,
            Place::Zip(archive, index) => walk.in_zip("", path, archive, *index, 0)?,
        }
    }
    let Walk { mut found, links, .. } = walk;
    for (path, target) in links {
        if let Some(place) = found.files.get(&target).cloned() {
            found.uploads.insert(path.clone(), found.uploads[&target]);
            found.files.insert(path, place);
        }
    }
    Ok(found)
}

#[derive(Default)]
struct Walk {
    found: Listing,
    /// The upload that is being listed.
    upload: u64,
    seen_aside: usize,
    /// Links in zips, each with its target.
    links: Vec<(String, String)>,
    seen: usize,
    bytes: u64,
}

impl Walk {
    fn on_disk(&mut self, path: &str, on_disk: &Path, root: &Path) -> Result<(), String> {
        let unreadable = |cause: io::Error| format!("{} cannot be read: {cause}", shown(path));
        let mut kind = on_disk.symlink_metadata().map_err(unreadable)?.file_type();
        let is_folder = on_disk.is_dir();
        if is_passed_over(&format!("{path}{}", if is_folder { "/" } else { "" })) {
            self.aside_on_disk(path, on_disk);
            return Ok(());
        }
        self.count(path, 0)?;
        if kind.is_symlink() {
            match on_disk.canonicalize() {
                Ok(target) if !target.starts_with(root) => return Err(link_leaves(path)),
                // What is in the folder is found under its own name.
                Ok(_) if is_folder => return Ok(()),
                Ok(target) => kind = target.metadata().map_err(unreadable)?.file_type(),
                Err(_) => return Err(format!("{} is a link to nothing", shown(path))),
            }
        }
        if kind.is_dir() {
            let entries = fs::read_dir(on_disk).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let mut names: Vec<_> =
                entries.map_err(unreadable)?.iter().map(fs::DirEntry::file_name).collect();
            names.sort();
            for name in names {
                let inner = joined(path, &name.to_string_lossy());
                self.on_disk(&inner, &on_disk.join(name), root)?;
            }
        } else if kind.is_file() {
            self.file(path, Place::Disk(on_disk.into()), 0)?;
        }
        Ok(())
    }

    /// Lists what is passed over, as far as it can. Nothing there spoils the submission.
    fn aside_on_disk(&mut self, path: &str, on_disk: &Path) {
        let Ok(about) = on_disk.symlink_metadata() else { return };
        if about.is_file() {
            self.aside(path, Place::Disk(on_disk.into()));
        } else if about.is_dir() && self.has_room_aside(&format!("{path}/")) {
            for entry in fs::read_dir(on_disk).into_iter().flatten().flatten() {
                let inner = joined(path, &entry.file_name().to_string_lossy());
                self.aside_on_disk(&inner, &entry.path());
            }
        }
    }

    fn aside(&mut self, path: &str, place: Place) {
        if self.has_room_aside(path) {
            self.found.aside.entry(path.into()).or_insert(place);
        }
    }

    fn has_room_aside(&mut self, path: &str) -> bool {
        let wanted = is_aside(path) && path.matches('/').count() <= MOST_NESTED_FOLDERS;
        self.seen_aside += usize::from(wanted);
        wanted && self.seen_aside <= MOST_FILES
    }

    /// Takes in one member of a zip, which has the path `inner` below `folder`.
    fn in_zip(
        &mut self,
        folder: &str,
        inner: &str,
        archive: &Archive,
        index: usize,
        depth: usize,
    ) -> Result<(), String> {
        let member = archive.member(index).map_err(|cause| corrupt(folder, cause))?;
        let Some(inner) = enclosed(inner) else {
            return Err(format!("the path {inner} leaves the submission"));
        };
        let path = joined(folder, &inner);
        let place = Place::Zip(archive.clone(), index);
        if member.is_folder {
            return Ok(());
        } else if is_passed_over(&path) {
            self.aside(&path, place);
            return Ok(());
        }
        self.count(&path, member.size)?;
        if !member.is_link {
            return self.file(&path, place, depth);
        }
        let target = place.read(4096).map_err(|cause| corrupt(folder, cause))?;
        let target = String::from_utf8_lossy(&target.unwrap_or_default()).replace('\\', "/");
        match link_target(&inner, &target) {
            Some(target) => self.links.push((path, joined(folder, &target))),
            None => return Err(link_leaves(&path)),
        }
        Ok(())
    }

    fn file(&mut self, path: &str, place: Place, depth: usize) -> Result<(), String> {
        if !path.is_empty() && without_extension(path, &["zip"]).is_none() {
            // A student's folder and zip, or two uploads, may each have a file of this name.
            let mut free = path.to_owned();
            for copy in 2.. {
                if !self.found.files.contains_key(&free) {
                    break;
                }
                free = format!("upload {copy}/{path}");
            }
            self.found.uploads.insert(free.clone(), self.upload);
            self.found.files.insert(free, place);
            return Ok(());
        }
        if depth == MOST_NESTED_ZIPS {
            return Err(format!("{path} lies inside {MOST_NESTED_ZIPS} other zips, the limit"));
        }
        let archive = place.open_zip().map_err(|cause| corrupt(path, cause))?;
        for index in 0..archive.len() {
            let member = archive.member(index).map_err(|cause| corrupt(path, cause))?;
            self.in_zip(path, &member.path, &archive, index, depth + 1)?;
        }
        Ok(())
    }

    fn count(&mut self, path: &str, bytes: u64) -> Result<(), String> {
        self.seen += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        if self.seen > MOST_FILES {
            Err(format!("it has more than the limit of {MOST_FILES} files"))
        } else if self.bytes > MOST_BYTES {
            Err(format!("it expands past the limit of {} MiB", MOST_BYTES >> 20))
        } else if path.matches('/').count() > MOST_NESTED_FOLDERS {
            Err(format!("its folders nest deeper than the limit of {MOST_NESTED_FOLDERS}"))
        } else {
            Ok(())
        }
    }
}

fn joined(folder: &str, name: &str) -> String {
    match folder {
        "" => name.into(),
        folder => format!("{folder}/{name}"),
    }
}

fn shown(path: &str) -> &str {
    if path.is_empty() { "it" } else { path }
}

fn corrupt(path: &str, cause: io::Error) -> String {
    format!(
        "{} is not a zip that can be read, and may be cut short or damaged ({cause})",
        shown(path)
    )
}

fn link_leaves(path: &str) -> String {
    format!("{} is a link that leaves the student's folder", shown(path))
}
