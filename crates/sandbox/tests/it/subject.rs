//! The program under watch: this test binary, started again to attempt one thing.

use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, net, thread};

use sandbox::Limits;

/// How long a subject stays, if nothing ends it.
pub const LINGER: Duration = Duration::from_secs(100);

pub const ROOMY: Limits =
    Limits { time: Duration::from_secs(60), memory: 1 << 30, tasks: 64, output: 1 << 20 };

/// A command that exits with 0 if it could do `deed` to `target`.
pub fn attempt(deed: &str, target: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "subject::entry", "--nocapture", "--include-ignored"]);
    command.env("DEED", deed).env("TARGET", target);
    command
}

/// Whether the file's lock reaches this state, well before a process that lingers would end.
pub fn comes_to_be_locked(path: &Path, locked: bool) -> bool {
    (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        fs::File::open(path).unwrap().try_lock().is_err() == locked
    })
}

#[test]
#[ignore = "not a test: the other tests start it as their subject"]
fn entry() {
    if let (Ok(deed), Ok(target)) = (env::var("DEED"), env::var("TARGET")) {
        act(&deed, &target).unwrap();
    }
}

fn act(deed: &str, target: &str) -> io::Result<()> {
    let linger = || thread::sleep(LINGER);
    let mebibytes = || vec![1_u8; target.parse::<usize>().unwrap() << 20];
    match deed {
        "read" => drop(fs::read(target)?),
        "list" => drop(fs::read_dir(target)?),
        "write" => fs::write(target, "changed")?,
        "remove" => fs::remove_file(target)?,
        #[cfg(unix)]
        "chmod" => fs::set_permissions(target, fs::Permissions::from_mode(0o666))?,
        #[cfg(unix)]
        "link" => std::os::unix::fs::symlink(target, env::temp_dir().join("link"))?,
        "fill" => fs::write(env::temp_dir().join("large"), mebibytes())?,
        "tcp" => drop(net::TcpStream::connect(target)?),
        "udp" => drop(net::UdpSocket::bind("127.0.0.1:0")?.send_to(b"hello", target)?),
        #[cfg(unix)]
        "unix" => drop(std::os::unix::net::UnixStream::connect(target)?),
        "variable" => drop(env::var(target).map_err(io::Error::other)?),
        "process" => drop(Command::new("true").status()?),
        "thread" => thread::Builder::new().spawn(|| ())?.join().unwrap(),
        #[cfg(target_os = "linux")]
        "signal" => signal(target.parse().unwrap())?,
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        "old-open" => old_open(target, libc::O_RDONLY)?,
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        "old-open-to-empty" => old_open(target, libc::O_RDONLY | libc::O_TRUNC)?,
        "abort" => std::process::abort(),
        "allocate" => drop(std::hint::black_box(mebibytes())),
        "hold" => {
            let _held = std::hint::black_box(mebibytes());
            linger();
        }
        "supervise" => drop(sandbox::supervise(attempt("hold", target), b"", &ROOMY)?),
        "echo" => {
            io::copy(&mut io::stdin(), &mut io::stderr())?;
            std::process::exit(3);
        }
        "lock" => {
            let file = fs::File::open(target)?;
            file.lock()?;
            linger();
        }
        "supervise-lock" => drop(sandbox::supervise(attempt("lock", target), b"", &ROOMY)?),
        "abandon-lock" => {
            drop(attempt("lock", target).spawn()?);
            assert!(comes_to_be_locked(target.as_ref(), true));
        }
        "processes" => {
            for _ in 0..target.parse().unwrap() {
                drop(attempt("hold", "0").spawn()?);
            }
            linger();
        }
        "threads" => {
            (0..target.parse().unwrap()).for_each(|_: u32| drop(thread::spawn(linger)));
            linger();
        }
        "flood" => loop {
            io::stdout().write_all(&[b'x'; 4096])?;
        },
        _ => panic!("no deed is called {deed}"),
    }
    Ok(())
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn signal(pid: libc::pid_t) -> io::Result<()> {
    // SAFETY: neither takes a pointer. Signal 0 only asks whether a signal could be sent.
    let sent =
        unsafe { libc::kill(pid, 0) == 0 || libc::syscall(libc::SYS_tgkill, pid, pid, 0) == 0 };
    if sent { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[allow(unsafe_code)]
fn old_open(path: &str, flags: libc::c_int) -> io::Result<()> {
    let path = std::ffi::CString::new(path)?;
    // SAFETY: `path` ends with a zero, and outlives the call.
    let opened = unsafe { libc::syscall(libc::SYS_open, path.as_ptr(), flags) };
    if opened >= 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
