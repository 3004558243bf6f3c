//! What a kernel asks of its host: buffers, parameter blocks, textures and samplers.

use crate::{Layout, Location};

/// One thing that the host must supply.
#[derive(Clone, Debug)]
pub struct Resource {
    /// The name in the student's text.
    pub name: String,
    /// Other names that it answers to, such as the name of a GLSL block and of its members.
    pub aliases: Vec<String>,
    /// Its group and binding in the module. Push constants have none.
    pub binding: Option<naga::ResourceBinding>,
    /// The group and binding in its text. They differ from the module's where wgpu cannot take
    /// them, and HLSL has none, since Unity binds by name.
    pub declared_binding: Option<naga::ResourceBinding>,
    /// What it is.
    pub kind: ResourceKind,
    /// Whether the kernel touches it.
    pub used: bool,
    /// Where it is declared.
    pub location: Option<Location>,
    /// The variable in the kernel's module.
    pub variable: naga::Handle<naga::GlobalVariable>,
}

impl Resource {
    /// Whether `name` is this resource's name or one of its aliases.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }

    /// Whether its declaration lets the kernel change it.
    pub fn is_writable(&self) -> bool {
        match self.kind {
            ResourceKind::Storage { writable, .. } => writable,
            ResourceKind::Texture { class: naga::ImageClass::Storage { access, .. }, .. } => {
                access != naga::StorageAccess::LOAD
            }
            _ => false,
        }
    }

    /// The memory layout of a buffer or parameter block.
    pub fn layout(&self) -> Option<&Layout> {
        match &self.kind {
            ResourceKind::Storage { layout, .. }
            | ResourceKind::Uniform { layout }
            | ResourceKind::Immediate { layout } => Some(layout),
            ResourceKind::Texture { .. } | ResourceKind::Sampler { .. } => None,
        }
    }
}

/// The kinds of [`Resource`].
#[derive(Clone, Debug)]
pub enum ResourceKind {
    /// A storage buffer.
    Storage {
        /// Its contents.
        layout: Layout,
        /// Whether the kernel may write to it.
        writable: bool,
    },
    /// A uniform buffer.
    Uniform {
        /// Its contents.
        layout: Layout,
    },
    /// Push constants, which WGSL calls immediates.
    Immediate {
        /// Their fields.
        layout: Layout,
    },
    /// A sampled or storage texture.
    Texture {
        /// 1D, 2D, 3D or cube.
        dimension: naga::ImageDimension,
        /// Whether it has layers.
        arrayed: bool,
        /// Sampled or storage, with the format and access of a storage texture.
        class: naga::ImageClass,
    },
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
    },
}
