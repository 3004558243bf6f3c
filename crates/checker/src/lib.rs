//! Judges an answer to an exercise, on this machine. It prints nothing, and knows no particular lesson.
//!
//! A [`Checker`] reads an answer's file, compiles it, and runs it on the exercise's cases: first on
//! the simulator and then on a GPU. Wrong student code is never an error here: it is a [`Finding`].
//!
//! Exercises, cases and verdicts are defined in `course-core`, and findings in `gpu-probe`. This
//! crate re-exports them, so a program needs no other dependency.

pub mod answers;
mod check;
mod digest;
pub mod host;
pub mod kernel;
mod lazy_gpu;
pub mod mutants;
pub mod own;
pub mod text;

pub use check::{Checker, Prepared, Settings};
pub use course_core::{
    Assessment, Case, Code, Costs, Counter, Course, Diagnosis, Dispatched, Exercise, Finding, Half,
    Item, Kind, Lesson, Measure, Method, Mistake, Picture, Rng, Seed, Severity, Status, Step,
    Trial, UnknownName, Verdict, Workload, case, compare, grid, item, texel, unwritten, wire,
};
pub use digest::digest;
pub use gpu_core::{Device, NoDevice};
pub use gpu_probe::{faults, nearest};
