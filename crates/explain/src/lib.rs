//! One self-contained HTML page that shows what each invocation of a kernel did.
//!
//! [`exercise`] and [`shader`] each choose a run and trace it, as `Recording`s. `drawing` turns a
//! recording into the cells and accesses of `model`, which the script under page/ displays.

mod array;
mod drawing;
mod exercise;
mod listing;
mod marks;
mod model;
mod page;
mod recording;
mod shader;
mod window;

pub use exercise::exercise;
pub use shader::shader;
