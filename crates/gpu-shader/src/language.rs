//! The three languages, and their file extensions.

use std::fmt;
use std::path::Path;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    /// The language of WebGPU and wgpu.
    Wgsl,
    /// The language of Vulkan and Godot.
    Glsl,
    /// The language of Direct3D and Unity.
    Hlsl,
}

impl Language {
    /// Every language.
    pub const ALL: [Language; 3] = [Self::Wgsl, Self::Glsl, Self::Hlsl];

    /// The language that a file's extension names, in either case.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Self::ALL.into_iter().find(|language| language.extensions().contains(&extension.as_str()))
    }

    /// Its extensions, without the dot. The first is the usual one.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Wgsl => &["wgsl"],
            Self::Glsl => &["glsl", "comp"],
            Self::Hlsl => &["compute", "hlsl"],
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgsl => "WGSL",
            Self::Glsl => "GLSL",
            Self::Hlsl => "HLSL",
        })
    }
}
