//! Which files make up a course, and how they travel inside the program. build.rs shares this file.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::is_litter;

/// Contents by path from the top of the course, with `/` between the parts.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// All that is taken from the top folder. It is a list of what to take, and not of what to leave,
/// because instructors keep marks, submissions and secret seeds there too.
pub(crate) const TOP: [&str; 15] = [
    ".cargo",
    ".gitattributes",
    ".gitignore",
    ".vscode",
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE",
    "README.md",
    "course.toml",
    "crates",
    "docs",
    "lessons",
    "rustfmt.toml",
    "solutions",
    "xtask",
];

/// The most that a course may hold.
pub(crate) const MOST_BYTES: u64 = 256 << 20;

/// Only a link that leads back to its own folder goes deeper than this.
const MOST_DEPTH: usize = 16;

/// Whether a file or folder is part of the course, and not something that a tool left in it.
pub(crate) fn belongs(path: &str) -> bool {
    let litter = |name: &str| {
        name.is_empty()
            || name.starts_with(['.', '#'])
            || name.contains([':', '\\'])
            || is_litter(name)
            || ["target", "__pycache__"].contains(&name)
            || ["~", ".bak", ".orig", ".rej", ".swp"].iter().any(|end| name.ends_with(end))
    };
    let mut parts = path.split('/');
    parts.next().is_some_and(|top| TOP.contains(&top)) && !parts.any(litter)
}

/// The course's files under `root`, as they are on disk.
pub(crate) fn read(root: &Path) -> io::Result<Files> {
    let (mut files, mut bytes) = (Files::new(), 0);
    let present = TOP.into_iter().filter(|top| root.join(top).exists());
    let mut waiting: Vec<_> = present.map(String::from).collect();
    while let Some(name) = waiting.pop() {
        let path = root.join(&name);
        let mut visit = || {
            let about = fs::metadata(&path)?;
            if about.is_file() {
                bytes += about.len();
                if bytes > MOST_BYTES {
                    let most = MOST_BYTES >> 20;
                    return Err(io::Error::other(format!("it takes the course past {most} MiB")));
                }
                files.insert(name.clone(), fs::read(&path)?);
            } else if about.is_dir() {
                if name.matches('/').count() >= MOST_DEPTH {
                    return Err(io::Error::other("it lies too deep; look for a link in a circle"));
                }
                for entry in fs::read_dir(&path)? {
                    let inner = format!("{name}/{}", entry?.file_name().display());
                    waiting.extend(belongs(&inner).then_some(inner));
                }
            }
            Ok(())
        };
        visit().map_err(|error| {
            io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
        })?;
    }
    Ok(files)
}

/// The files as one run of bytes: each path and each file, after its length.
pub(crate) fn pack(files: &Files) -> Vec<u8> {
    let mut packed = Vec::new();
    for piece in files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]) {
        packed.extend((piece.len() as u32).to_le_bytes());
        packed.extend(piece);
    }
    packed
}

/// The paths and contents that [`pack`] was given.
pub(crate) fn unpack(mut packed: &[u8]) -> impl Iterator<Item = (&str, &[u8])> {
    let mut piece = move || {
        let (length, rest) = packed.split_first_chunk()?;
        let (piece, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        packed = rest;
        Some(piece)
    };
    std::iter::from_fn(move || Some((str::from_utf8(piece()?).ok()?, piece()?)))
}
