//! Judges an answer to an exercise. It prints nothing, and knows no particular lesson.
//!
//! A lesson describes each [`Exercise`] as a list of [`Case`]s: inputs, the dispatches to make, and
//! the CPU's results. A [`Checker`] runs an answer on them, first on the simulator and then on a
//! GPU, and returns a [`Verdict`]. Wrong student code is never an error here: it is a [`Finding`].

pub mod answers;
pub mod case;
mod check;
pub mod compare;
mod course;
mod devices;
mod diagnose;
mod exercise;
pub mod faults;
mod finding;
pub mod host;
pub mod kernel;
pub mod text;
mod verdict;
pub mod wire;

pub use case::{Case, Counter, Item, Mistake, Picture, Rng, Step, grid, texel, unwritten};
pub use check::{Checker, Seed, Settings};
pub use course::{Course, Lesson, UnknownName, nearest};
pub use devices::{Device, NoDevice};
pub use exercise::{Exercise, Kind, Workload};
pub use finding::{Code, Finding};
pub use verdict::{Dispatched, Trial, Verdict};
pub use wire::{Severity, Status};
