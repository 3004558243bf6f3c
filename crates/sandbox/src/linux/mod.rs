//! Enforces a jail on Linux, between `fork` and `exec`.
#![allow(unsafe_code)]

mod family;
mod files;
mod system_calls;

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

pub use family::Family;
use system_calls::Filter;

use crate::{Jail, Role, User};

pub fn available() -> Result<(), String> {
    files::available()?;
    system_calls::available()
}

pub fn confine(jail: &Jail, command: &mut Command) -> io::Result<()> {
    if jail.required {
        available().map_err(io::Error::other)?;
    }
    if let Some(user) = jail.user {
        give(&jail.scratch, user)?;
        // This also drops root's other groups.
        command.uid(user.uid).gid(user.gid);
    }
    let ruleset = files::ruleset(jail).map_err(io::Error::other)?;
    let mut filter = match system_calls::available() {
        Ok(()) => Some(Filter::new(jail.role).map_err(io::Error::other)?),
        Err(_) => None,
    };
    let mut limits = vec![(libc::RLIMIT_FSIZE, jail.file_size), (libc::RLIMIT_CORE, 0)];
    // A driver reserves far more than it uses. The supervisor still counts what is in use.
    if jail.role != Role::GpuProgram {
        limits.push((libc::RLIMIT_DATA, jail.memory));
    }

    let enter = move || {
        family::end_with_parent()?;
        limits.iter().try_for_each(|&(resource, most)| lower(resource as _, most))?;
        // SAFETY: takes no pointers.
        checked(unsafe { libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64) })?;
        if let Some(ruleset) = &ruleset {
            let ruleset = ruleset.as_raw_fd();
            // SAFETY: takes no pointers, and the closure keeps the descriptor open.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;
        }
        filter.as_mut().map_or(Ok(()), Filter::apply)
    };
    // SAFETY: `enter` only makes system calls on what was prepared above. It neither allocates nor
    // takes a lock, which another thread might have held at the fork.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

pub fn limit_allocation(command: &mut Command, bytes: u64) {
    // SAFETY: `lower` only makes system calls.
    unsafe { command.pre_exec(move || lower(libc::RLIMIT_DATA as _, bytes)) };
}

/// Lowers one of this process's limits for good. It does not allocate.
fn lower(resource: u8, most: u64) -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` outlives the call.
    checked(unsafe { libc::getrlimit(resource.into(), &mut limit) })?;
    // A cluster may have set a lower limit, which cannot be raised.
    let most = limit.rlim_max.min(most as libc::rlim_t);
    limit = libc::rlimit { rlim_cur: most, rlim_max: most };
    // SAFETY: `limit` outlives the call.
    checked(unsafe { libc::setrlimit(resource.into(), &limit) })
}

/// Makes `user` the owner of a folder and what is in it, following no link.
fn give(path: &Path, user: User) -> io::Result<()> {
    std::os::unix::fs::lchown(path, Some(user.uid), Some(user.gid))?;
    if path.symlink_metadata()?.is_dir() {
        for entry in path.read_dir()? {
            give(&entry?.path(), user)?;
        }
    }
    Ok(())
}

/// Turns a system call's -1 into its error.
fn checked(result: impl Into<i64>) -> io::Result<()> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
