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

mod compiler;
mod engine;
mod error;
mod glslang;
mod kernel;
mod language;
mod layout;
pub mod limits;
mod overrides;
mod reflect;
mod resource;
mod source;
mod source_map;
mod spirv;
mod text;
mod validate;
mod wgsl;

pub use compiler::Compiler;
pub use error::{Error, ErrorKind, Location};
pub use glslang::{HELPER_NAME, HELPER_VARIABLE};
pub use kernel::{Kernel, Shader};
pub use language::Language;
pub use layout::{Field, Layout};
pub use naga;
pub use overrides::{Override, Overrides};
pub use resource::{Resource, ResourceKind};
pub use source::{Source, read_text};
pub use text::decode_text;
