//! Runs a job of kernels under every condition that a GPU may choose, and words what goes wrong.
//!
//! A [`Job`] is named resources and the passes that work on them. The [`Executor`] runs one on any
//! device. [`Executor::sweep`] also tries other orders and subgroup sizes on the simulator, and
//! gives each [`Diagnosis`] with the [`Conditions`] that repeat it.
//!
//! The crate knows no exercise, reads no file and starts no thread. A caller may lend it [`Cores`].

mod advice;
mod bad_values;
mod changed;
mod conditions;
mod cores;
mod counter;
pub mod debug;
mod diagnosis;
mod difference;
mod executor;
pub mod faults;
mod finding;
pub mod formula;
mod job;
pub mod job_file;
mod last_write;
mod measure;
mod names;
mod order;
mod plain_stores;
mod select;
mod sweep;
pub mod text;
mod usage;
pub mod value;
pub mod wire;

pub use conditions::Conditions;
pub use cores::{Cores, OneCore};
pub use counter::Counter;
pub use diagnosis::{Diagnosis, DiagnosisKind, Element, Origin, Write};
pub use difference::{Difference, differences};
pub use executor::{Dispatched, Error, Executor, Run, Snapshot, Uploaded};
pub use finding::{Code, Finding, Mistake};
pub use job::{Binding, Form, Goal, Groups, Job, NamedResource, Pass, Reference, swapped};
pub use measure::{Costs, Measure};
pub use names::{id, list, nearest, position, size};
pub use plain_stores::with_plain_stores;
pub use sweep::{Sweep, WhenWrong};
pub use usage::{is_read, missing_feature, workgroup_memory, written};
pub use value::Value;
pub use wire::{Severity, Status};
