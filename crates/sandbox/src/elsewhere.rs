//! What stands in for the Linux code on systems that have no sandbox.

use std::io;
use std::process::{Child, Command};

use crate::Jail;
use crate::supervise::Usage;

pub fn available() -> Result<(), String> {
    Err("the sandbox needs Linux".into())
}

pub fn confine(jail: &Jail, _: &mut Command) -> io::Result<()> {
    if jail.required || jail.user.is_some() {
        return available().map_err(io::Error::other);
    }
    Ok(())
}

pub fn start_family(_command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(_command, 0);
}

pub fn usage(_: &Child) -> Usage {
    Usage::default()
}

#[allow(unsafe_code)]
pub fn end_family(child: &mut Child) {
    #[cfg(unix)]
    // SAFETY: takes no pointers. The child leads its own process group.
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL);
    }
    // It fails only when the child has ended already.
    let _ = child.kill();
}
