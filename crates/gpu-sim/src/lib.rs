//! A deterministic wgpu backend that finds races, bad indices and lost barriers.

mod options;
mod report;

pub use options::{Options, Order, Rules};
pub use report::{
    Access, AccessKind, Counters, Event, Fault, Finding, Invocation, Report, Site, Space, Variable,
};
