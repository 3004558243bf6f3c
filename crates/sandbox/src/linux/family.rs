//! Keeps track of a process and its descendants, which share a session or a process group.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::{fs, io};

use super::checked;
use crate::supervise::Usage;

pub fn start_family(command: &mut Command) {
    let start = || {
        // A jailed command may not leave its session, in which an outer supervisor counts it.
        // SAFETY: neither takes a pointer.
        checked(unsafe { libc::setsid() }).or_else(|_| checked(unsafe { libc::setpgid(0, 0) }))?;
        end_with_parent()
    };
    // SAFETY: `start` only makes system calls.
    unsafe { command.pre_exec(start) };
}

/// Without this, killing the grader would leave an endless answer running.
pub fn end_with_parent() -> io::Result<()> {
    // SAFETY: takes no pointers.
    checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) })
}

pub fn usage(child: &Child) -> Usage {
    let mut usage = Usage::default();
    let mut pending: Vec<_> = members(child).collect();
    let mut counted = HashSet::new();
    while let Some(pid) = pending.pop() {
        if !counted.insert(pid) {
            continue;
        }
        // A supervisor among them gives its own child a new session.
        pending.extend(children(pid));
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let field = |name: &str| -> Option<u64> {
            let value = status.lines().find_map(|line| line.strip_prefix(name))?;
            value.split_whitespace().next()?.parse().ok()
        };
        // Pages of programs and libraries are shared, and the kernel can drop them.
        let kibibytes = field("RssAnon:").unwrap_or(0) + field("RssShmem:").unwrap_or(0);
        usage.memory += kibibytes << 10;
        usage.tasks += field("Threads:").unwrap_or(0);
    }
    usage
}

pub fn end_family(child: &mut Child) {
    // The whole group first and at once, so that none of it forks while the rest are looked for.
    let group = -(child.id() as libc::pid_t);
    for pid in std::iter::once(group).chain(members(child)) {
        // SAFETY: takes no pointers. Both the group and the session were made for this child.
        unsafe { libc::kill(pid, libc::SIGKILL) };
    }
}

fn children(pid: libc::pid_t) -> Vec<libc::pid_t> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

fn members(child: &Child) -> impl Iterator<Item = libc::pid_t> {
    let leader = child.id() as libc::pid_t;
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        // SAFETY: takes no pointers.
        .filter(move |&pid| unsafe { libc::getsid(pid) == leader || libc::getpgid(pid) == leader })
}
