//! Links the libraries once, into a shared library, so that only the answer itself is built.
//!
//! The answer becomes a small shared library too, which holds `main`. One starter program loads
//! both. So the linker never reads the large library's symbols, and the loader looks up the few
//! that the answer uses.
//!
//! Without all this, each answer is linked with all of wgpu, which is slower and works everywhere.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use super::cache::{self, Held};
use super::libraries::{Libraries, joined};

/// Where this is known to work. The library exports about 46,000 symbols, and a Windows DLL may
/// have 65,535 in all.
pub(super) const IS_SUPPORTED: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

const CRATE: &str = "host_libraries";
const SOURCE: &str = include_str!("library.rs");

const STARTER: &str = "starter";

/// The starter has no `main` of its own. The static keeps the linker from dropping the library.
const STARTER_SOURCE: &str =
    "#![no_main] #[used] static KEPT: &(dyn Sync) = &host_libraries::USUAL_CALLS;";

/// What rustc makes of an answer, and what the linker makes of that.
const OBJECT: &str = "answer.o";
const ANSWER_LIBRARY: &str = "libanswer.so";

/// The file that gives the size of each of the others.
const SIZES: &str = "sizes.json";

const SEARCH_PATH: &str = "LD_LIBRARY_PATH";

/// A folder with the shared library, Rust's own and the starter, and no student's code. It stays
/// in the cache for as long as this value lives.
pub struct Linked {
    folder: PathBuf,
    _held: Held,
}

impl Linked {
    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folders from which a confined command loads an answer and the libraries.
    pub fn needed_by(command: &Command) -> Vec<PathBuf> {
        let path = command.get_envs().find(|(name, _)| *name == SEARCH_PATH);
        path.and_then(|(_, path)| path).into_iter().flat_map(env::split_paths).collect()
    }

    /// Whether the loader can search this folder. It gives some characters a meaning of its own.
    pub(super) fn can_search(folder: &Path) -> bool {
        !folder.to_string_lossy().contains([':', ';', '$'])
    }

    /// Gives `None` unless all of it is there.
    pub(super) fn open(folder: &Path) -> Option<Self> {
        let held = Held::open(&folder.join(SIZES)).ok()?;
        is_whole(folder).then(|| Self { folder: folder.into(), _held: held })
    }

    /// All in the cache that were made from sources with this fingerprint. It needs no toolchain.
    pub(super) fn all(cache: &Path, fingerprint: &str) -> Vec<Self> {
        let start = format!("linked-{fingerprint}-");
        let folders = cache::inside(cache).into_iter();
        let folders = folders.filter(|folder| name(folder).starts_with(&start));
        folders.filter_map(|folder| Self::open(&folder)).collect()
    }

    /// The one for `libraries` as they are now. It is made if the cache lacks it.
    pub(super) fn of(libraries: &Libraries, cache: &Path, fingerprint: &str) -> io::Result<Self> {
        let build =
            cache::digest(&[SOURCE, STARTER_SOURCE, &libraries.stamp()?].map(str::as_bytes));
        let folder = cache.join(format!("linked-{fingerprint}-{build}"));
        if let Some(linked) = Self::open(&folder) {
            return Ok(linked);
        }
        let scratch = cache::scratch(cache)?;
        // Others wait for the first, where the file system has locks.
        let turn = File::open(cache)?;
        turn.lock().ok();
        if !is_whole(&folder) {
            cache::keep(&link(libraries, scratch.path())?, &folder, || is_whole(&folder))?;
        }
        let linked = Self::open(&folder).ok_or(io::ErrorKind::NotFound)?;
        cache::prune(cache);
        Ok(linked)
    }

    /// It differs between any two that one program could not use alike.
    pub(super) fn name(&self) -> String {
        name(&self.folder)
    }

    pub(super) fn is_whole(&self) -> bool {
        is_whole(&self.folder)
    }

    /// Has rustc compile an answer for it, and gives the line that the crate's root then needs.
    pub(super) fn offer(&self, rustc: &mut Command) -> String {
        offer(&self.folder, rustc.args(["--emit", "obj", "-C", "codegen-units=1", "-o", OBJECT]))
    }

    /// The command that links what rustc has left in the working folder, into the folder `built`.
    ///
    /// It cannot tell that a symbol is missing. The loader then refuses to start the answer.
    pub(super) fn linker(built: &Path) -> Command {
        let mut linker = Command::new("cc");
        linker.args([
            OBJECT,
            "-shared",
            "-nostdlib",
            "-lgcc",
            "-Wl,-Bsymbolic,-z,now,-z,noexecstack",
        ]);
        linker.arg("-o").arg(Self::answer(built));
        linker
    }

    /// The compiled answer in `folder`.
    pub(super) fn answer(folder: &Path) -> PathBuf {
        folder.join(ANSWER_LIBRARY)
    }

    /// The command that runs the answer in `folder`. A driver may need the user's own search path.
    pub(super) fn command(&self, folder: &Path, keeps_users_path: bool) -> Command {
        let own = env::var_os(SEARCH_PATH).filter(|it| keeps_users_path && !it.is_empty());
        let folders = [self.folder.clone().into_os_string(), folder.into()].into_iter().chain(own);
        let mut command = Command::new(self.folder.join(STARTER));
        command.env(SEARCH_PATH, folders.collect::<Vec<_>>().join(OsStr::new(":")));
        command
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn library(folder: &Path) -> PathBuf {
    folder.join(format!("{DLL_PREFIX}{CRATE}{DLL_SUFFIX}"))
}

fn offer(folder: &Path, rustc: &mut Command) -> String {
    rustc.args(["-C", "prefer-dynamic", "--extern"]);
    rustc.arg(joined(&format!("{CRATE}="), &library(folder)));
    format!("extern crate {CRATE} as _;\n")
}

fn is_whole(folder: &Path) -> bool {
    let sizes = fs::read(folder.join(SIZES)).unwrap_or_default();
    serde_json::from_slice::<BTreeMap<String, u64>>(&sizes).is_ok_and(|sizes| {
        sizes
            .iter()
            .all(|(name, &size)| folder.join(name).metadata().is_ok_and(|it| it.len() == size))
    })
}

/// Makes the folder inside `scratch`, and shows that an answer can start with it.
fn link(libraries: &Libraries, scratch: &Path) -> io::Result<PathBuf> {
    let run = |command: &mut Command| {
        let output = command.current_dir(scratch).output()?;
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr))),
        }
    };
    let folder = scratch.join("linked");
    fs::create_dir(&folder)?;
    fs::write(scratch.join("library.rs"), SOURCE)?;
    let mut rustc = libraries.command_for("rustc", CRATE);
    rustc.args(["library.rs", "--crate-type", "dylib", "--out-dir", "linked"]);
    rustc.args(["-C", "prefer-dynamic", "-C", "strip=symbols"]);
    // Otherwise the loader looks up tens of thousands of the library's own symbols at each start.
    run(rustc.args(["-C", "link-arg=-Wl,-Bsymbolic"]))?;

    // With a copy of the standard library, a program needs nothing of the toolchain.
    let standard = run(libraries.command("rustc").args(["--print", "target-libdir"]))?;
    for file in cache::inside(standard.trim().as_ref()) {
        if name(&file).starts_with("libstd-") && name(&file).ends_with(DLL_SUFFIX) {
            fs::copy(&file, folder.join(name(&file)))?;
        }
    }

    fs::write(folder.join(SIZES), "")?;
    let trial = Linked { _held: Held::open(&folder.join(SIZES))?, folder: folder.clone() };
    let mut rustc = libraries.command("rustc");
    let main = trial.offer(&mut rustc)
        + &format!("fn main() {{ std::hint::black_box(&{CRATE}::USUAL_CALLS); }}");
    fs::write(scratch.join("trial.rs"), main)?;
    run(rustc.arg("trial.rs"))?;
    run(&mut Linked::linker(scratch))?;

    let mut rustc = libraries.command("rustc");
    offer(&folder, &mut rustc);
    fs::write(scratch.join("starter.rs"), STARTER_SOURCE)?;
    run(rustc.args(["starter.rs", "-L", ".", "-l", "answer", "-o"]).arg(folder.join(STARTER)))?;
    run(&mut trial.command(scratch, false))?;

    let mut sizes = BTreeMap::new();
    for path in cache::inside(&folder).iter().filter(|path| !path.ends_with(SIZES)) {
        sizes.insert(name(path), path.metadata()?.len());
    }
    fs::write(folder.join(SIZES), serde_json::to_vec(&sizes)?)?;
    Ok(folder)
}
