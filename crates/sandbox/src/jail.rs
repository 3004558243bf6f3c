//! Describes what one untrusted command may touch.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use crate::platform;

/// Says whether this machine can enforce a [`Jail`], or else why not.
pub fn available() -> Result<(), String> {
    platform::available()
}

/// Applies a jail's limit on [memory](Jail::memory) alone, on Linux.
pub fn limit_allocation(command: &mut Command, bytes: u64) {
    platform::limit_allocation(command, bytes);
}

/// What kind of command is confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A trusted tool that reads untrusted text. It may start other tools, such as a linker.
    Compiler,
    /// Untrusted code. It may start threads, but no process.
    Program,
    /// Like `Program`, and it may also load a graphics driver and talk to the device.
    GpuProgram,
}

/// An account to run as. Only root can choose one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User {
    /// The user's number.
    pub uid: u32,
    /// The number of the user's only group.
    pub gid: u32,
}

/// What a command may touch. It has no network, and no environment but what was set on it.
#[derive(Clone, Debug)]
pub struct Jail {
    /// What kind of command it is.
    pub role: Role,
    /// Files and folders that it may read and run, besides the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Folders that it may list, without reading the files in them.
    pub listable: Vec<PathBuf>,
    /// The one folder that it may write to. It is also its home and its temporary folder.
    pub scratch: PathBuf,
    /// The most bytes that a process may allocate.
    pub memory: u64,
    /// The most bytes in a file that it writes.
    pub file_size: u64,
    /// The account that it runs as, which is given the scratch folder.
    pub user: Option<User>,
    /// Whether to refuse on a machine that cannot enforce all of this. Otherwise the command gets
    /// as much of it as the machine has.
    pub required: bool,
}

impl Jail {
    /// Arranges for `command` to enter the jail as it starts. The calling process is not affected.
    pub fn confine(&self, command: &mut Command) -> io::Result<()> {
        if cfg!(unix) {
            self.clean_environment(command);
        }
        platform::confine(self, command)
    }

    /// An instructor's environment may hold tokens, and `env!` would copy them into feedback.
    fn clean_environment(&self, command: &mut Command) {
        let inherited = std::env::vars_os().filter(|(name, _)| {
            let name = name.to_string_lossy();
            let for_drivers = name.starts_with("WGPU_") || name.starts_with("VK_");
            name == "PATH" || (self.role == Role::GpuProgram && for_drivers)
        });
        let explicit = command.get_envs();
        let explicit = explicit.filter_map(|(name, value)| Some((name.into(), value?.into())));
        let kept: Vec<(OsString, OsString)> = inherited.chain(explicit).collect();
        command.env_clear().envs(kept);
        for name in ["HOME", "TMPDIR", "XDG_RUNTIME_DIR"] {
            command.env(name, &self.scratch);
        }
    }
}
