//! Lets cargo build this program again while it runs.
//!
//! Windows does not let cargo remove a running program, so after `update` or an edit to a lesson,
//! every `cargo xtask` would fail until `watch` ended. It does allow such a file to be renamed.

use std::path::Path;
use std::{env, fs, io, process};

/// The folder beside the program for the files of those that are running.
const ASIDE: &str = "running";

/// The program that cargo starts. On Windows it runs for as long as this one does.
const LAUNCHER: &str = "launcher.exe";

/// A command that runs until it is stopped calls this first.
pub(crate) fn allow_rebuilds() {
    if cfg!(windows) && crate::launch::checkout().is_some() {
        // If this fails, the command still works, and only a rebuild has to wait for its end.
        env::current_exe().and_then(|program| step_aside(&program)).ok();
    }
}

/// Moves `program` and its launcher away, and leaves in their places copies that nothing is running.
fn step_aside(program: &Path) -> io::Result<()> {
    let folder = program.with_file_name(ASIDE);
    fs::create_dir_all(&folder)?;
    for earlier in fs::read_dir(&folder)?.flatten() {
        // Windows refuses to remove those that still run.
        fs::remove_file(earlier.path()).ok();
    }
    let files = [program.to_owned(), program.with_file_name(LAUNCHER)];
    for (index, file) in files.iter().enumerate().filter(|(_, file)| file.exists()) {
        let name = |end| folder.join(format!("{}-{index}.{end}", process::id()));
        let (copy, aside) = (name("new"), name("old"));
        fs::copy(file, &copy)?;
        fs::rename(file, &aside)?;
        fs::rename(&copy, file).or_else(|_| fs::rename(&aside, file))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{ASIDE, step_aside};

    #[test]
    fn each_programs_name_goes_to_a_copy_and_earlier_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let programs = [("gpu-course.exe", "running-course"), ("launcher.exe", "running-launcher")];
        for (name, running) in programs {
            fs::write(path(name), name).unwrap();
            fs::hard_link(path(name), path(running)).unwrap();
        }
        fs::create_dir(path(ASIDE)).unwrap();
        fs::write(path(ASIDE).join("0.old"), "ended").unwrap();

        step_aside(&path("gpu-course.exe")).unwrap();
        for (name, running) in programs {
            assert_eq!(fs::read_to_string(path(name)).unwrap(), name);
            fs::write(path(name), "built again").unwrap();
            assert_eq!(fs::read_to_string(path(running)).unwrap(), name);
        }
        assert_eq!(fs::read_dir(path(ASIDE)).unwrap().count(), 2);
    }
}
