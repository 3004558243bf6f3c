//! The copy of the course that the program carries, for `init`.
//!
//! Cargo refreshes that copy for `cargo install`, and `dist` makes its own. In a checkout it goes
//! stale, so that saving a file rebuilds nothing, and there the files on disk stand in for it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Result, ensure};
use plain_text::ShowPath;

use super::listing::Files;
use super::record::fingerprint;
use super::{Tree, listing};
use crate::launch::checkout;

static PACKED: OnceLock<&[u8]> = OnceLock::new();

/// Takes the bytes that the program's `main` was compiled with.
pub(crate) fn keep(packed: &'static [u8]) {
    PACKED.get_or_init(|| packed);
}

fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    listing::unpack(PACKED.get().copied().unwrap_or_default())
}

/// The checkout, if cargo is running this program or it still lies where cargo built it.
fn source() -> Option<PathBuf> {
    checkout().or_else(|| {
        let built_into = Path::new(env!("OUT_DIR")).ancestors().nth(3)?;
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
        (env::current_exe().ok()?.parent()? == built_into && root.exists()).then(|| root.into())
    })
}

/// The course that this program was built from.
pub(crate) fn course() -> Result<Tree> {
    match source() {
        Some(root) => Tree::read(&root),
        None => {
            let files: Files = files().map(|(path, bytes)| (path.into(), bytes.into())).collect();
            ensure!(!files.is_empty(), "this program was built without a course; install it again");
            Ok(Tree(files))
        }
    }
}

/// A warning, if the lessons under `root` are not those whose cases are compiled into this program.
pub(crate) fn mismatch(root: &Path) -> Option<String> {
    if source().is_some() {
        return None;
    }
    let differs = |&(path, ours): &(&str, &[u8])| {
        // Students may well try things in main.rs, which is the worked example.
        let cases = path.starts_with("lessons/") && path.contains("/src/");
        let same = |theirs: Vec<u8>| theirs == ours || fingerprint(&theirs) == fingerprint(ours);
        cases && !path.ends_with("/main.rs") && !fs::read(root.join(path)).is_ok_and(same)
    };
    let known = crate::lessons();
    let folders = fs::read_dir(root.join("lessons")).ok()?.flatten();
    let mut added = folders.filter(|folder| {
        !known.iter().any(|lesson| folder.file_name() == lesson.folder)
            && folder.path().join("Cargo.toml").exists()
    });
    let changed = files().find(differs).map(|(path, _)| path.to_owned());
    let example =
        changed.or_else(|| Some(format!("lessons/{}", added.next()?.file_name().shown())))?;
    Some(format!(
        "this gpu-course was built from other lessons than these ({example} differs), so its \
         verdicts may differ too. Use `cargo xtask` here, or ask your instructor for their gpu-course."
    ))
}
