//! Reads a compute shader into a naga module, with its source lines and resources.
//!
//! ```
//! use gpu_shader::{Compiler, Language, Source};
//!
//! let text = "@group(0) @binding(0) var<storage, read_write> y: array<f32>;
//!             @compute @workgroup_size(64) fn main() { y[0] = 1.0; }";
//! let shader = Compiler::default().compile(&Source::new("fill.wgsl", Language::Wgsl, text))?;
//! let kernel = &shader.kernels[0];
//! assert_eq!(kernel.workgroup_size, [64, 1, 1]);
//! assert_eq!(kernel.resources[0].name, "y");
//! # Ok::<(), gpu_shader::Error>(())
//! ```
//!
//! Without the default feature `native`, the crate reads no file and starts no thread or process.

mod compiler;
mod contain;
mod debug;
mod define;
#[cfg(feature = "native")]
mod disk;
mod engine;
mod error;
pub mod glslang;
mod kernel;
mod language;
mod layout;
pub mod limits;
mod listing;
mod needs;
mod overrides;
mod print_format;
mod reflect;
mod resource;
mod source;
mod source_map;
mod spirv;
mod strip_prints;
mod text;
mod validate;
mod warning;
mod wgsl;
mod wording;

pub use compiler::Compiler;
pub use contain::FRONT_END_THREAD;
pub use define::{Define, NotADefine};
#[cfg(feature = "native")]
pub use disk::{Disk, read_text};
pub use error::{Error, ErrorKind, Location};
#[cfg(feature = "native")]
pub use glslang::install::{HELPER_NAME, HELPER_VARIABLE};
pub use kernel::{Kernel, Shader};
pub use language::Language;
pub use layout::{Field, Layout};
pub use listing::{Includes, included_files};
pub use needs::{MatrixNeed, Needs};
pub use overrides::{Override, Overrides};
pub use resource::{Resource, ResourceKind};
pub use source::{Source, decode_text};
pub use text::blank_comments;
pub use validate::statements;
pub use warning::{Warning, WarningKind};
pub use wording::Wording;
pub use {naga, plain_text};
