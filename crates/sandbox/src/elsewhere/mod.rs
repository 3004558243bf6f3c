//! Systems that have no jail. A process is still held to its limits there.

#[cfg(unix)]
mod group;
#[cfg(windows)]
mod job;
#[cfg(target_os = "macos")]
mod libproc;

use std::io;
use std::process::Command;

#[cfg(unix)]
pub use group::Family;
#[cfg(windows)]
pub use job::Family;

use crate::Jail;

pub fn available() -> Result<(), String> {
    Err("the sandbox needs Linux".into())
}

pub fn confine(jail: &Jail, _: &mut Command) -> io::Result<()> {
    if jail.required || jail.user.is_some() {
        return available().map_err(io::Error::other);
    }
    Ok(())
}

pub fn limit_allocation(_: &mut Command, _: u64) {}

#[cfg(all(unix, not(target_os = "macos")))]
impl Family {
    /// POSIX has no way to count.
    pub fn usage(&self) -> crate::supervise::Usage {
        Default::default()
    }
}
