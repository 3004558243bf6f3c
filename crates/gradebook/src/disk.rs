//! Reads and writes whole files, so that an interrupted run leaves no half of one.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use zip::write::SimpleFileOptions;

use crate::Result;
use crate::error::{At, refuse};

/// Replaces `path` with `bytes` in one step, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).at("make", folder)?;
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = folder.join(format!(".draft-{}-{number}", std::process::id()));
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.at("write", path)
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_vec_pretty(value).at("write", path)?)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).at("read", path)?).at("read", path)
}

/// Reads a file of the instructor's, refusing one of more than `most` mebibytes.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = File::open(path).at("read", path)?;
    (file.take((most << 20) + 1).read_to_end(&mut bytes)).at("read", path)?;
    if bytes.len() as u64 > most << 20 {
        refuse!(
            "{} is larger than the limit of {most} MiB. Check that it is the right file.",
            path.display()
        );
    }
    Ok(bytes)
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).at("remove", path),
        Ok(_) => fs::remove_file(path).at("remove", path),
        Err(_) => Ok(()),
    }
}

/// Writes a zip of named files. Those that open with `#!` and a path are executable.
pub fn write_zip(path: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let pack = || -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write(path, pack().at("write", path)?)
}
