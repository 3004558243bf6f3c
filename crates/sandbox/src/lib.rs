//! Runs untrusted programs within limits, away from other files and the network.
//!
//! There are two layers, and grading uses both:
//!
//! - [`supervise`] runs a process and ends it, with all that it started, when it passes a limit on
//!   time, memory, processes or output. It works on Linux, macOS and Windows.
//! - A [`Jail`] decides what one command may touch. It needs Linux: Landlock guards the files, and
//!   seccomp everything else. Ask [`available`] first.

mod huge_pages;
mod jail;
mod supervise;

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod platform;
#[cfg(not(target_os = "linux"))]
#[path = "elsewhere/mod.rs"]
mod platform;
// What macOS uses needs only POSIX, so Linux runs its tests too.
#[cfg(all(test, target_os = "linux"))]
#[path = "elsewhere/group.rs"]
mod group;

pub use huge_pages::prefer_huge_pages;
pub use jail::{Jail, Role, User, available, limit_allocation};
pub use supervise::{End, Finished, Limits, supervise};
