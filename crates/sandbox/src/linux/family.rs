//! Keeps track of a process and its descendants, which share a process group.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::{fs, io};

use super::checked;
use crate::supervise::Usage;

/// Not a session of its own, which the scheduler would exempt from the grader's `nice`.
pub fn start_family(command: &mut Command) {
    command.process_group(0);
    // SAFETY: `end_with_parent` only makes a system call.
    unsafe { command.pre_exec(end_with_parent) };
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
        // A supervisor among them gives its own child a new group.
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

/// The leader of an inner group ends with its parent.
pub fn end_family(child: &mut Child) {
    // SAFETY: takes no pointers. The group was made for this child.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    // It may have left its group. This fails only when it has ended already.
    let _ = child.kill();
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
        .filter(move |&pid| unsafe { libc::getpgid(pid) } == leader)
}
