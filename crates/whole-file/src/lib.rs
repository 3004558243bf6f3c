//! Reads a file within a limit, and replaces one atomically. It also knows what file managers
//! leave in a folder.

mod litter;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

pub use litter::is_litter;

/// The name of a file that [`write()`] has not finished starts with this, and then has six letters
/// or digits.
const DRAFT: &str = ".tmp";

/// Replaces or creates `path` completely or not at all, with any folders that it needs.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file's are private.
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(DRAFT).rand_bytes(6).make_in(folder, create)?;
    draft.write_all(contents.as_ref())?;
    // `persist` fails on Windows while the old file is being read, as it often is by `watch`.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Whether a file with this name was left behind by a process that was killed during [`write()`].
pub fn is_draft(name: &str) -> bool {
    let is_random = |rest: &str| rest.len() == 6 && rest.bytes().all(|b| b.is_ascii_alphanumeric());
    name.strip_prefix(DRAFT).is_some_and(is_random)
}

/// The bytes of a regular file. One of more than `most` bytes gives
/// [`FileTooLarge`](io::ErrorKind::FileTooLarge).
pub fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        let message = format!("it is past the limit of {} MiB", most as f64 / f64::from(1 << 20));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Whether `error` is how the system refuses to replace a file that another program has open.
pub fn is_in_use(error: &io::Error) -> bool {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION. The first is also what
    // moving a folder gives, when a file in it is open.
    let on_windows = cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    on_windows || error.kind() == io::ErrorKind::ResourceBusy
}

/// The names in a folder, apart from [litter](is_litter). A folder that cannot be read has none.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| !is_litter(name))
}

/// Removes a folder that holds nothing but [litter](is_litter). Any other gives an error.
pub fn remove_if_empty(folder: &Path) -> io::Result<()> {
    // A link's target belongs to someone else.
    if folder.symlink_metadata()?.is_dir() && names_in(folder).next().is_none() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if is_litter(&entry.file_name().to_string_lossy()) {
                // macOS removes `._NAME` together with NAME.
                fs::remove_file(entry.path()).ok();
            }
        }
    }
    fs::remove_dir(folder)
}
