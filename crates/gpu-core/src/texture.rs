//! Images in the device's memory, and the samplers that read between their texels.

use gpu_shader::naga;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use crate::{Error, Gpu, Result};

/// A texture with a view of all of it.
pub struct Texture {
    raw: wgpu::Texture,
    view: wgpu::TextureView,
    shape: TextureShape,
}

/// The size and format of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureShape {
    /// Width, height, and depth or number of layers.
    pub size: [u32; 3],
    /// How the shader sees it: 1D, 2D, 3D, a cube or an array.
    pub dimension: TextureViewDimension,
    /// What a texel holds.
    pub format: TextureFormat,
}

impl TextureShape {
    /// The dimension of the textures that a shader's declaration takes.
    pub fn dimension_of(dimension: naga::ImageDimension, arrayed: bool) -> TextureViewDimension {
        use naga::ImageDimension;
        match (dimension, arrayed) {
            (ImageDimension::D1, _) => TextureViewDimension::D1,
            (ImageDimension::D2, false) => TextureViewDimension::D2,
            (ImageDimension::D2, true) => TextureViewDimension::D2Array,
            (ImageDimension::D3, _) => TextureViewDimension::D3,
            (ImageDimension::Cube, false) => TextureViewDimension::Cube,
            (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
        }
    }

    /// A flat image.
    pub fn flat(width: u32, height: u32, format: TextureFormat) -> Self {
        Self { size: [width, height, 1], dimension: TextureViewDimension::D2, format }
    }

    /// Its format as WGSL and WebGPU write it, such as `rgba8unorm`.
    pub fn format_name(&self) -> String {
        format!("{:?}", self.format).to_lowercase()
    }

    /// The bytes in one row of texels, with no padding.
    pub fn row_bytes(&self) -> u32 {
        self.size[0].saturating_mul(self.format.block_copy_size(None).unwrap_or(0))
    }

    /// The bytes in all its texels.
    pub fn bytes(&self) -> usize {
        self.row_bytes() as usize * self.size[1] as usize * self.size[2] as usize
    }

    fn rows_at(&self, stride: u32) -> wgpu::TexelCopyBufferLayout {
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride),
            rows_per_image: Some(self.size[1]),
        }
    }
}

impl Gpu {
    /// A texture that holds `texels`, row after row from the top.
    pub fn texture(&self, shape: TextureShape, texels: &[u8]) -> Result<Texture> {
        let texture = self.blank_texture(shape)?;
        self.write_texture(&texture, texels)?;
        Ok(texture)
    }

    /// Replaces all of a texture's texels. Work submitted afterwards sees them.
    pub fn write_texture(&self, texture: &Texture, texels: &[u8]) -> Result<()> {
        let shape = texture.shape;
        let (given, expected) = (texels.len(), shape.bytes());
        if given != expected {
            return Err(Error::TextureSize { given, expected });
        }
        self.count(|activity| activity.uploads += 1);
        self.guarded(|| {
            let (raw, rows) = (&texture.raw, shape.rows_at(shape.row_bytes()));
            self.queue().write_texture(raw.as_image_copy(), texels, rows, raw.size());
            self.mark_unsent();
        })
    }

    /// A texture of zeros. A kernel can read it, and write it if the format allows.
    pub fn blank_texture(&self, shape: TextureShape) -> Result<Texture> {
        let features = self.device().features();
        let support = if features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
        {
            self.adapter().get_texture_format_features(shape.format)
        } else {
            shape.format.guaranteed_format_features(features)
        };
        let [width, height, depth_or_array_layers] = shape.size;
        self.guarded(|| {
            let raw = self.device().create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers },
                mip_level_count: 1,
                sample_count: 1,
                dimension: shape.dimension.compatible_texture_dimension(),
                format: shape.format,
                usage: TextureUsages::TEXTURE_BINDING
                    | TextureUsages::COPY_SRC
                    | TextureUsages::COPY_DST
                    | (support.allowed_usages & TextureUsages::STORAGE_BINDING),
                view_formats: &[],
                texture_binding_view_dimension: Some(shape.dimension),
            });
            let view = raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(shape.dimension),
                ..Default::default()
            });
            Texture { raw, view, shape }
        })
    }

    /// A sampler: how to blend neighbouring texels, and what lies beyond the edges.
    pub fn sampler(
        &self,
        filter: wgpu::FilterMode,
        edges: wgpu::AddressMode,
    ) -> Result<wgpu::Sampler> {
        self.sampler_with(filter, edges, None)
    }

    /// The same, which with `compare` tests each depth against the shader's own before blending.
    pub fn sampler_with(
        &self,
        filter: wgpu::FilterMode,
        edges: wgpu::AddressMode,
        compare: Option<wgpu::CompareFunction>,
    ) -> Result<wgpu::Sampler> {
        self.guarded(|| {
            self.device().create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: edges,
                address_mode_v: edges,
                address_mode_w: edges,
                mag_filter: filter,
                min_filter: filter,
                compare,
                ..Default::default()
            })
        })
    }

    /// Copies a texture's texels back, row after row from the top.
    pub fn read_texture(&self, texture: &Texture) -> Result<Vec<u8>> {
        let Texture { raw, shape, .. } = texture;
        // A copy's rows must start 256 bytes apart, so they arrive with padding to cut off.
        let row = shape.row_bytes();
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(shape.size[1]) * u64::from(shape.size[2]);
        let mut commands = self.commands();
        let padded = commands.stage::<u8>(size, |encoder, buffer| {
            let layout = shape.rows_at(stride);
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(raw.as_image_copy(), target, raw.size());
        })?;
        self.submit(commands)?;
        self.wait()?;
        let padded = padded.read()?;
        let rows = padded.chunks(stride as usize).map(|r| &r[..row as usize]);
        Ok(rows.collect::<Vec<_>>().concat())
    }
}

impl Texture {
    /// Its size and format.
    pub fn shape(&self) -> TextureShape {
        self.shape
    }

    /// The wgpu texture.
    pub fn raw(&self) -> &wgpu::Texture {
        &self.raw
    }

    /// The wgpu view, which is what a bind group takes.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }
}

/// What a bind group layout must say of a texture that a shader declares.
pub(crate) fn binding_type(
    dimension: naga::ImageDimension,
    arrayed: bool,
    class: naga::ImageClass,
    filterable: bool,
) -> wgpu::BindingType {
    use naga::{ImageClass, ScalarKind, StorageAccess};
    use wgpu::{StorageTextureAccess as Access, TextureSampleType as Sample};
    let view_dimension = TextureShape::dimension_of(dimension, arrayed);
    let sampled = |sample_type, multisampled| wgpu::BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    };
    match class {
        ImageClass::Sampled { kind, multi } => match kind {
            ScalarKind::Sint => sampled(Sample::Sint, multi),
            ScalarKind::Uint => sampled(Sample::Uint, multi),
            _ => sampled(Sample::Float { filterable }, multi),
        },
        ImageClass::Depth { multi } => sampled(Sample::Depth, multi),
        ImageClass::External => wgpu::BindingType::ExternalTexture,
        ImageClass::Storage { format, access } => wgpu::BindingType::StorageTexture {
            access: match access {
                StorageAccess::LOAD => Access::ReadOnly,
                StorageAccess::STORE => Access::WriteOnly,
                _ if access.contains(StorageAccess::ATOMIC) => Access::Atomic,
                _ => Access::ReadWrite,
            },
            format: wgpu_naga_bridge::map_storage_format_from_naga(format),
            view_dimension,
        },
    }
}
