//! Lists the system calls that a jailed command may make, as a seccomp filter.
//!
//! Every other call fails as "not implemented", which the C library takes as its cue to use an
//! older one. So there are no sockets, no signals to other processes, no tracing, and no changes to
//! a file's owner or times, which Landlock does not guard.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use super::checked;
use crate::Role;

/// Stands for the command's process id, which is not known until after the fork.
const OWN_PID: u32 = 0x7fed_cba9;

/// `F_SETOWN_EX`, which the libc crate does not define everywhere.
const SET_OWNER_EX: u64 = 15;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Files, within what Landlock allows.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ppoll, SYS_umask, SYS_execve,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync,
    // Threads, signals and time.
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_membarrier, SYS_exit, SYS_exit_group, SYS_rt_sigaction,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    // Facts about itself.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getrandom, SYS_getrusage, SYS_uname, SYS_sysinfo,
];

/// The same, under the numbers that only one architecture has.
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = {
    #[cfg(target_arch = "x86_64")]
    { &[
        SYS_newfstatat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
        SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_arch_prctl,
    ] }
    // 38 is `renameat`.
    #[cfg(target_arch = "aarch64")]
    { &[SYS_newfstatat, 38] }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    { &[] }
};

/// Starting a linker, and making what it writes executable. A socket pair reaches no one else.
#[rustfmt::skip]
const COMPILER: &[c_long] = &[
    SYS_clone, SYS_clone3, SYS_wait4, SYS_waitid, SYS_socketpair, SYS_recvfrom, SYS_close_range,
    SYS_fchmod, SYS_fchmodat, SYS_fallocate, SYS_flock, SYS_linkat, SYS_prlimit64, SYS_statfs,
    SYS_fstatfs,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

/// rustc's allocator reads the settings of huge pages with this, where the architecture has it.
#[cfg(target_arch = "x86_64")]
const OLD_OPEN: Option<c_long> = Some(SYS_open);
#[cfg(not(target_arch = "x86_64"))]
const OLD_OPEN: Option<c_long> = None;

const DRIVER: &[c_long] = &[SYS_ioctl, SYS_memfd_create, SYS_eventfd2, SYS_fallocate];

pub fn available() -> Result<(), String> {
    if HARMLESS_HERE.is_empty() {
        return Err("the sandbox needs an x86-64 or 64-bit Arm processor".into());
    }
    let action = SECCOMP_RET_ERRNO;
    // SAFETY: `action` outlives the call, which only asks a question.
    let answer = unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) };
    checked(answer).map_err(|_| "this kernel has no seccomp".into())
}

pub struct Filter(BpfProgram);

impl Filter {
    pub fn new(role: Role) -> Result<Self, BackendError> {
        let mut rules = with_conditions(role)?;
        let more = match role {
            Role::Compiler => COMPILER,
            Role::Program => &[],
            Role::GpuProgram => DRIVER,
        };
        for &call in [HARMLESS, HARMLESS_HERE, more].into_iter().flatten() {
            rules.insert(call as _, Vec::new());
        }
        let architecture = TargetArch::try_from(std::env::consts::ARCH)?;
        let refuse = SeccompAction::Errno(ENOSYS as u32);
        let filter = SeccompFilter::new(rules, refuse, SeccompAction::Allow, architecture)?;
        Ok(Self(filter.try_into()?))
    }

    /// Applies the filter to this process. It does not allocate.
    pub fn apply(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PID) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

/// The calls that are allowed with some arguments. All of one rule must hold, for any one rule.
fn with_conditions(role: Role) -> Result<BTreeMap<i64, Vec<SeccompRule>>, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let int =
        |argument, op, value| SeccompCondition::new(argument, SeccompCmpArgLen::Dword, op, value);
    let null = |argument| SeccompCondition::new(argument, SeccompCmpArgLen::Qword, Eq, 0);
    let bits =
        |argument, mask: c_int, value: c_int| int(argument, MaskedEq(mask as u64), value as u64);

    let allowed = [
        // A thread, and no process.
        (SYS_clone, vec![bits(0, CLONE_THREAD, CLONE_THREAD)?]),
        // `abort` signals its own process.
        (SYS_tgkill, vec![int(0, Eq, OWN_PID.into())?]),
        // Reading its own limits, and not setting them.
        (SYS_prlimit64, vec![int(0, Eq, 0)?, null(2)?]),
        (SYS_prctl, vec![int(0, Eq, PR_SET_NAME as u64)?]),
        // It may ask to die with its parent, and not to outlive it.
        (SYS_prctl, vec![int(0, Eq, PR_SET_PDEATHSIG as u64)?, int(1, Eq, SIGKILL as u64)?]),
        (SYS_ioctl, vec![int(1, Eq, FIONBIO as _)?]),
        // A file's owner is sent signals about it, and could be another process.
        (SYS_fcntl, vec![int(1, Ne, F_SETOWN as u64)?, int(1, Ne, SET_OWNER_EX)?]),
        // Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied.
        (SYS_openat, vec![bits(2, O_TRUNC, 0)?]),
        (SYS_openat, vec![bits(2, O_ACCMODE, O_WRONLY)?]),
        (SYS_openat, vec![bits(2, O_ACCMODE, O_RDWR)?]),
    ];
    let mut rules = BTreeMap::<i64, Vec<SeccompRule>>::new();
    for (call, conditions) in allowed {
        rules.entry(call as _).or_default().push(SeccompRule::new(conditions)?);
    }
    if let Some(call) = OLD_OPEN.filter(|_| role == Role::Compiler) {
        let only_reads = bits(1, O_ACCMODE | O_TRUNC, O_RDONLY)?;
        rules.insert(call as _, vec![SeccompRule::new(vec![only_reads])?]);
    }
    Ok(rules)
}
