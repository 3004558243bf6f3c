//! The files that the program is built from, and the state that they are in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

/// The size and time of each file whose change may call for a build.
pub struct State {
    /// A line for each file.
    pub text: String,
    /// The latest of their times, apart from the program's own.
    pub newest: SystemTime,
}

impl State {
    /// Fails if the program or one of its sources is missing.
    pub fn of(root: &Path, launcher: &Path, program: &Path) -> io::Result<Self> {
        let mut needed = sources(&fs::read_to_string(program.with_extension("d"))?)?;
        let folders: BTreeSet<_> = needed.iter().flat_map(|it| it.ancestors().skip(1)).collect();
        let mut optional: Vec<_> = folders.iter().map(|it| it.join("Cargo.toml")).collect();
        optional.extend(["Cargo.lock", ".cargo/config.toml"].map(|name| root.join(name)));
        // Cargo builds the launcher anew for another toolchain, or for other flags.
        needed.extend([launcher.into(), program.into()]);

        let mut state = Self { text: String::new(), newest: SystemTime::UNIX_EPOCH };
        for file in needed.iter().chain(optional.iter().filter(|file| file.exists())) {
            let metadata = file.metadata()?;
            let time = metadata.modified()?;
            state.text += &format!("{} {} {time:?}\n", file.display(), metadata.len());
            if file != program {
                state.newest = state.newest.max(time);
            }
        }
        Ok(state)
    }
}

/// The files in the rule that cargo writes beside a program, as in `program: a.rs my\ b.rs`.
fn sources(rule: &str) -> io::Result<Vec<PathBuf>> {
    let rule = rule.replace("\\ ", "\0");
    let (_, names) = rule.split_once(": ").ok_or(io::ErrorKind::InvalidData)?;
    Ok(names.split_ascii_whitespace().map(|name| name.replace('\0', " ").into()).collect())
}
