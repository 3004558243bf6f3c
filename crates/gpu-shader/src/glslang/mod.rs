//! glslang, which turns GLSL and HLSL into SPIR-V, run as a helper program.

mod install;
mod process;

pub use install::{HELPER_NAME, HELPER_VARIABLE};
pub(crate) use install::{find_or_build, place};
pub(crate) use process::{Failure, MISSING, Step, ask};

/// Which of glslang's sets of rules applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Godot's GLSL.
    Vulkan,
    /// GLSL that may also have OpenGL's plain uniforms and missing bindings.
    OpenGl,
    Hlsl,
}
