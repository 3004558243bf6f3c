//! What `cargo xtask` runs: starts the course's program, and builds it first if need be.
//!
//! `cargo run --package xtask` would do the same. But it reads the manifests of 200 crates to find
//! that nothing has changed, which takes several times as long as a check. Cargo still decides what
//! to build. It is passed over only while every input is just as it was when cargo last looked.

mod inputs;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, io};

const PACKAGE: &str = "xtask";
const PROGRAM: &str = "gpu-course";

fn main() {
    process::exit(launch().unwrap_or_else(|error| {
        eprintln!("error: cannot start {PROGRAM}: {error}");
        2
    }));
}

/// Returns the exit status.
fn launch() -> io::Result<i32> {
    // The folder in which this was built may be another copy's, so cargo is asked for today's.
    let own_folder = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let root = own_folder.as_deref().and_then(|folder| folder.ancestors().nth(2));
    let root = root.ok_or_else(|| io::Error::other("run it as `cargo xtask`"))?;
    let launcher = env::current_exe()?;
    let program = launcher.with_file_name(PROGRAM).with_extension(env::consts::EXE_EXTENSION);

    let record = launcher.with_extension("inputs");
    let look = || inputs::State::of(root, &launcher, &program);
    if !look().is_ok_and(|now| fs::read_to_string(&record).is_ok_and(|then| then == now.text)) {
        // The time is the file system's own, since a shared drive has another clock.
        let started = fs::write(&record, "").and_then(|()| record.metadata()?.modified());
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["build", "--package", PACKAGE]);
        // A build takes minutes, so a person sees its progress. A script sees only its errors.
        let built = cargo.args((!io::stderr().is_terminal()).then_some("--quiet")).status()?;
        if !built.success() {
            return Ok(built.code().unwrap_or(101));
        }
        // Cargo may have missed a file that was saved while it ran.
        if let (Ok(started), Ok(now)) = (started, look())
            && now.newest < started
        {
            // Without the record, the next start only asks cargo again.
            let _ = fs::write(&record, now.text);
        }
    }
    hand_over(command(root, &program))
}

/// The program, with the variables from which it learns that cargo runs it, and in which checkout.
fn command(root: &Path, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(env::args_os().skip(1));
    command.env("CARGO_MANIFEST_DIR", root.join(PACKAGE)).env("CARGO_PKG_NAME", PACKAGE);
    command
}

#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Result<i32> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> io::Result<i32> {
    // Ctrl-C reaches every process of the console. The program answers it, and this one waits.
    signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default())?;
    Ok(command.status()?.code().unwrap_or(2))
}
