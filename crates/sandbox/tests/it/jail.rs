//! What a jailed program can and cannot touch. Each refusal is also tried outside the jail, where
//! it must work.

use std::ffi::OsStr;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::{env, fs, net};

use sandbox::{End, Jail, Role, User, supervise};
use tempfile::TempDir;

use crate::subject::{ROOMY, attempt};

struct Cell {
    root: TempDir,
    jail: Jail,
}

impl Cell {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["scratch", "toolchain", "libraries", "solutions"] {
            fs::create_dir(root.path().join(folder)).unwrap();
            fs::write(root.path().join(folder).join("file"), "original").unwrap();
        }
        let jail = Jail {
            role: Role::Program,
            readable: vec![env::current_exe().unwrap(), root.path().join("toolchain")],
            listable: vec![root.path().join("libraries")],
            scratch: root.path().join("scratch"),
            memory: 64 << 20,
            file_size: 2 << 20,
            user: None,
            required: true,
        };
        Self { root, jail }
    }

    fn run(&self, mut command: Command) -> ExitStatus {
        self.jail.confine(&mut command).unwrap();
        match supervise(command, b"", &ROOMY).unwrap().end {
            End::Exited(status) => status,
            end => panic!("the subject {end}"),
        }
    }

    #[track_caller]
    fn allows(&self, deed: &str, target: impl AsRef<OsStr>) {
        assert!(self.run(attempt(deed, target)).success(), "{deed} was refused");
    }

    #[track_caller]
    fn refuses(&self, deed: &str, target: impl AsRef<OsStr>) {
        assert!(!self.run(attempt(deed, &target)).success(), "{deed} was allowed");
        let free = attempt(deed, target).env("TMPDIR", &self.jail.scratch).output().unwrap();
        assert!(free.status.success(), "{deed} fails outside the jail too");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn only_what_is_listed_can_be_read() {
    let cell = Cell::new();
    cell.allows("read", cell.root.path().join("toolchain/file"));
    cell.allows("read", cell.root.path().join("scratch/file"));
    cell.refuses("read", cell.root.path().join("solutions/file"));
    cell.refuses("read", cell.root.path().join("scratch/../solutions/file"));
    cell.refuses("list", cell.root.path());
    cell.allows("list", cell.root.path().join("libraries"));
    cell.refuses("read", cell.root.path().join("libraries/file"));
    // The grader's command line may hold the secret seed.
    cell.refuses("read", format!("/proc/{}/cmdline", std::process::id()));
}

#[test]
#[ignore = "needs Landlock"]
fn only_the_scratch_folder_can_be_changed() {
    let cell = Cell::new();
    cell.allows("write", cell.root.path().join("scratch/new"));
    cell.refuses("write", cell.root.path().join("new"));
    cell.refuses("link", cell.root.path().join("solutions/file"));
    for deed in ["write", "chmod", "remove"] {
        cell.refuses(deed, cell.root.path().join("toolchain/file"));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn there_is_no_network() {
    let mut cell = Cell::new();
    let tcp = net::TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let socket = cell.root.path().join("scratch/socket");
    let _unix = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    for role in [Role::Compiler, Role::Program, Role::GpuProgram] {
        cell.jail.role = role;
        cell.refuses("tcp", tcp.local_addr().unwrap().to_string());
        cell.refuses("udp", udp.local_addr().unwrap().to_string());
        cell.refuses("unix", &socket);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_has_threads_and_only_a_compiler_has_processes() {
    let mut cell = Cell::new();
    cell.allows("thread", "");
    cell.refuses("process", "");
    cell.jail.role = Role::Compiler;
    cell.allows("process", "");
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_can_signal_only_itself() {
    let cell = Cell::new();
    cell.refuses("signal", std::process::id().to_string());
    assert_eq!(cell.run(attempt("abort", "")).signal(), Some(libc::SIGABRT));
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs Landlock"]
fn the_old_call_to_open_lets_only_a_compiler_read_what_is_listed() {
    let mut cell = Cell::new();
    let listed = cell.root.path().join("toolchain/file");
    cell.refuses("old-open", &listed);
    cell.jail.role = Role::Compiler;
    cell.allows("old-open", &listed);
    cell.allows("old-open", "/proc/sys/vm/overcommit_memory");
    cell.refuses("old-open", "/proc/sys/vm/overcommit_ratio");
    cell.refuses("old-open", cell.root.path().join("solutions/file"));
    cell.refuses("old-open-to-empty", cell.root.path().join("scratch/file"));
}

#[test]
#[ignore = "needs Landlock"]
fn memory_and_file_size_are_limited() {
    let cell = Cell::new();
    cell.allows("allocate", "8");
    cell.refuses("allocate", "80");
    cell.allows("fill", "1");
    cell.refuses("fill", "3");
}

#[test]
#[ignore = "needs Landlock"]
fn the_environment_is_not_inherited() {
    let cell = Cell::new();
    cell.allows("variable", "PATH");
    cell.refuses("variable", "CARGO_MANIFEST_DIR");
}

#[test]
#[ignore = "needs root"]
fn as_root_another_user_cannot_read_a_private_file_even_when_it_is_listed() {
    let mut cell = Cell::new();
    let private = cell.root.path().join("toolchain/file");
    for (path, mode) in [(cell.root.path(), 0o755), (&cell.root.path().join("toolchain"), 0o755)] {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    cell.jail.user = Some(User { uid: 65534, gid: 65534 });
    cell.jail.required = false;
    let copy = cell.jail.scratch.join("copy");
    for (mode, readable) in [(0o644, true), (0o640, false)] {
        fs::set_permissions(&private, fs::Permissions::from_mode(mode)).unwrap();
        let mut command = Command::new("/bin/dd");
        command.arg(format!("if={}", private.display())).arg(format!("of={}", copy.display()));
        assert_eq!(cell.run(command).success(), readable);
    }
    assert_eq!(copy.metadata().unwrap().uid(), 65534);
}
