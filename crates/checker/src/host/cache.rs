//! Keeps the folder of compiled host answers small. Threads and processes may share it.
//!
//! Each entry is a file or a folder whose name ends with a [`digest`]. Nothing else is ever
//! deleted, apart from scratch folders that were left behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// With what is being built meanwhile, the cache stays under 300 MB.
const MOST_BYTES: u64 = 200_000_000;

/// Every entry is looked at after each build, so there must not be many.
const MOST_ENTRIES: usize = 100;

/// The hexadecimal digits of a [`digest`].
const DIGITS: usize = 24;

const SCRATCH: &str = "scratch";
const SCRATCH_LETTERS: usize = 6;

/// A scratch folder this old belongs to a process that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

/// The end of the name of an entry that is made from `parts`.
pub(super) fn digest(parts: &[&[u8]]) -> String {
    crate::digest(parts.iter().copied())[..DIGITS].into()
}

/// A new folder among the entries, so that what is built in it can become one in a single step.
pub(super) fn scratch(cache: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(cache)?;
    tempfile::Builder::new().prefix(SCRATCH).rand_bytes(SCRATCH_LETTERS).tempdir_in(cache)
}

/// Makes the folder `built` an entry, with all that is in it. If there is one already that
/// `is_whole`, another process was quicker, and that one stays.
pub(super) fn keep(built: &Path, entry: &Path, is_whole: impl Fn() -> bool) -> io::Result<()> {
    if fs::rename(built, entry).is_ok() || is_whole() {
        return Ok(());
    }
    fs::remove_dir_all(entry).ok();
    fs::rename(built, entry).or_else(|error| if is_whole() { Ok(()) } else { Err(error) })
}

/// Stops an entry from being deleted while it is in use.
pub(super) struct Held {
    _file: File,
}

impl Held {
    /// Holds the entry that has this file directly in it, and marks it as just used.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        // A file system with no locks only goes without this protection.
        file.lock_shared().ok();
        // Where this is refused, entries go in the order in which they were made.
        file.set_modified(SystemTime::now()).ok();
        // It may have been deleted while this waited for the lock.
        fs::metadata(path).map(|_| Self { _file: file })
    }
}

/// Deletes the entries that were used longest ago. A failure only costs disk space.
pub(super) fn prune(cache: &Path) {
    let mut entries = Vec::new();
    for path in inside(cache) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_entry(&name) {
            let (used, bytes) = measure(&path);
            entries.push((used, bytes, path));
        } else if name.strip_prefix(SCRATCH).is_some_and(|rest| rest.len() == SCRATCH_LETTERS)
            && measure(&path).0.elapsed().is_ok_and(|age| age > ABANDONED)
        {
            fs::remove_dir_all(path).ok();
        }
    }
    entries.sort();
    let mut count = entries.len();
    let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
    for (_, bytes, path) in entries {
        if (total > MOST_BYTES || count > MOST_ENTRIES) && remove(&path) {
            total -= bytes;
            count -= 1;
        }
    }
}

/// Deletes an entry unless it is [`Held`], and says whether it did.
pub(super) fn remove(entry: &Path) -> bool {
    let is_folder = entry.is_dir();
    let paths = if is_folder { inside(entry) } else { vec![entry.into()] };
    let files: Vec<_> = paths.iter().filter_map(|path| File::open(path).ok()).collect();
    if files.iter().any(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock))) {
        return false;
    }
    if is_folder { fs::remove_dir_all(entry) } else { fs::remove_file(entry) }.is_ok()
}

/// What is directly in a folder. Anything else has nothing in it.
pub(super) fn inside(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn is_entry(name: &str) -> bool {
    // An earlier release kept each program as a single file.
    let end = name.trim_end_matches(".exe").rsplit_once('-').map_or("", |(_, end)| end);
    end.len() == DIGITS && end.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// When anything in a file or folder last changed, and its size.
fn measure(path: &Path) -> (SystemTime, u64) {
    let Ok(about) = path.symlink_metadata() else { return (SystemTime::now(), 0) };
    let own = (about.modified().unwrap_or(SystemTime::UNIX_EPOCH), about.len());
    let parts = if about.is_dir() { inside(path) } else { Vec::new() };
    let parts = parts.iter().map(|part| measure(part));
    parts.reduce(|all, part| (all.0.max(part.0), all.1 + part.1)).unwrap_or(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of any size that takes no room, last changed long ago. A larger `turn` is later.
    fn old_file(path: &Path, bytes: u64, turn: u64) -> File {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create(path).unwrap();
        file.set_len(bytes).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 10 * turn);
        file.set_modified(time).unwrap();
        file
    }

    #[test]
    fn the_oldest_entries_go_unless_they_are_in_use() {
        let cache = tempfile::tempdir().unwrap();
        let entry = |number: u64| cache.path().join(format!("host{number}-{number:024}"));
        for number in 0..11 {
            old_file(&entry(number).join("program"), 20_000_000, number);
            old_file(&entry(number).join("program.dSYM/Contents/lines"), 10_000_000, number);
        }
        let _held = Held::open(&entry(1).join("program")).unwrap();
        old_file(&entry(1).join("program"), 20_000_000, 1);
        prune(cache.path());
        let left = Vec::from_iter((0..11).filter(|&number| entry(number).exists()));
        assert_eq!(left, [1, 6, 7, 8, 9, 10]);
        assert!(Held::open(&entry(0).join("program")).is_err());
    }

    #[test]
    fn small_entries_are_limited_in_number() {
        let cache = tempfile::tempdir().unwrap();
        let entry = |number: u64| cache.path().join(format!("sum-host-{number:024}.exe"));
        (0..103).for_each(|number| drop(old_file(&entry(number), 1, number)));
        prune(cache.path());
        let left = Vec::from_iter((0..103).filter(|&number| entry(number).exists()));
        assert_eq!(left, Vec::from_iter(3..103));
    }

    #[test]
    fn only_the_caches_own_files_are_deleted() {
        let cache = tempfile::tempdir().unwrap();
        let names = ["thesis-2", "scratch-notes-of-mine/text", "scratchAb12Cd/program"];
        for name in names {
            old_file(&cache.path().join(name), 210_000_000, 0);
        }
        let in_use = scratch(cache.path()).unwrap();
        prune(cache.path());
        assert_eq!(names.map(|name| cache.path().join(name).exists()), [true, true, false]);
        assert!(in_use.path().exists());
    }
}
