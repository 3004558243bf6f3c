//! A deterministic wgpu backend that finds races, bad indices and lost barriers.

#[allow(dead_code)]
mod backend;
mod handle;
pub mod limits;
mod options;
mod pipeline;
mod report;
#[allow(dead_code)]
mod resource;

pub use backend::adapter;
pub use handle::Handle;
pub use options::{Options, Order, Rules};
pub use report::{
    Access, AccessKind, Counters, Event, Fault, Finding, Invocation, Report, Site, Space, Variable,
};
