//! Reads a compute shader into a naga module, with its source lines and resources.

mod error;
mod layout;
mod resource;

pub use error::{Error, ErrorKind, Location};
pub use layout::{Field, Layout};
pub use naga;
pub use resource::{Resource, ResourceKind};
