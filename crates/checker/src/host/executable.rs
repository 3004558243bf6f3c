//! A compiled host answer in the cache.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};

use super::Linked;
use super::cache::{self, Held};

/// A program in a folder of its own, beside the `.pdb` or `.dSYM` that holds its line numbers on
/// Windows or macOS. They find each other by name, so neither is ever renamed.
pub(super) struct Executable {
    folder: PathBuf,
    held: Option<Held>,
    linked: Option<Linked>,
    /// Whether it has just been added to the cache.
    pub is_new: bool,
    /// Whether the shared library is this cache's own, to delete if it may be damaged.
    pub owns_linked: bool,
    did_not_start: AtomicBool,
}

impl Executable {
    /// The answer's code in `folder`. MinGW's linker adds `.exe` to a name that lacks it.
    pub fn file(folder: &Path, linked: Option<&Linked>) -> PathBuf {
        match linked {
            Some(_) => Linked::answer(folder),
            None => folder.join(format!("program{}", env::consts::EXE_SUFFIX)),
        }
    }

    pub fn open(folder: PathBuf, linked: Option<Linked>) -> io::Result<Self> {
        let held = Some(Held::open(&Self::file(&folder, linked.as_ref()))?);
        let did_not_start = AtomicBool::new(false);
        Ok(Self { folder, held, linked, is_new: false, owns_linked: false, did_not_start })
    }

    pub fn command(&self, is_confined: bool) -> Command {
        match &self.linked {
            Some(linked) => linked.command(&self.folder, !is_confined),
            None => Command::new(Self::file(&self.folder, None)),
        }
    }

    /// Whether all that it runs from is still there.
    pub fn is_whole(&self) -> bool {
        let linked = self.linked.as_ref();
        Self::file(&self.folder, linked).exists() && linked.is_none_or(Linked::is_whole)
    }

    /// Whether it did not start, and the shared library may be why.
    pub fn needs_whole_link(&self) -> bool {
        self.linked.is_some() && self.did_not_start.load(Ordering::Relaxed)
    }

    /// Has it built again when it is next needed.
    pub fn discard(&self) {
        self.did_not_start.store(true, Ordering::Relaxed);
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        self.held = None;
        if *self.did_not_start.get_mut() {
            cache::remove(&self.folder);
            let linked = self.linked.take().map(|linked| linked.folder().to_owned());
            if let Some(folder) = linked.filter(|_| self.owns_linked) {
                cache::remove(&folder);
            }
        }
        // Not sooner: programs that are checked together could not be deleted while they ran.
        if let Some(cache) = self.folder.parent().filter(|_| self.is_new) {
            cache::prune(cache);
        }
    }
}
