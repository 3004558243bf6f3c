//! What the simulator tells wgpu that it can do.

use wgpu::{Features, hal, rwh};

use super::{Api, Device, DeviceResult, Nothing, Simulator};
use crate::limits;

const FEATURES: Features = Features::IMMEDIATES
    .union(Features::SUBGROUP)
    .union(Features::SUBGROUP_BARRIER)
    .union(Features::SHADER_F16)
    .union(Features::SHADER_FLOAT32_ATOMIC)
    .union(Features::TEXTURE_ATOMIC)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::BGRA8UNORM_STORAGE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::CLEAR_TEXTURE)
    .union(Features::DEBUG_PRINTF)
    .union(Features::MEMORY_DECORATION_COHERENT)
    .union(Features::MEMORY_DECORATION_VOLATILE);

/// Each size that WGSL has, with each pair of types that some GPU multiplies.
fn matrices() -> Vec<wgpu::CooperativeMatrixProperties> {
    use wgpu::CooperativeScalarType::{F16, F32};
    let of_side = |side| {
        [(F16, F16), (F16, F32), (F32, F32)].map(|(ab_type, cr_type)| {
            wgpu::CooperativeMatrixProperties {
                m_size: side,
                n_size: side,
                k_size: side,
                ab_type,
                cr_type,
                saturating_accumulation: false,
            }
        })
    };
    [8, 16].map(of_side).concat()
}

fn capabilities(has_matrices: bool) -> hal::Capabilities {
    let limits = wgpu::Limits {
        max_bind_groups: 8,
        max_storage_buffers_per_shader_stage: 32,
        max_storage_textures_per_shader_stage: 16,
        max_buffers_and_acceleration_structures_per_shader_stage: 64,
        max_buffer_size: limits::RESOURCE_BYTES,
        max_storage_buffer_binding_size: limits::RESOURCE_BYTES,
        max_immediate_size: limits::IMMEDIATE_BYTES,
        max_compute_workgroup_storage_size: limits::WORKGROUP_BYTES,
        max_compute_invocations_per_workgroup: limits::WORKGROUP_INVOCATIONS,
        max_compute_workgroup_size_x: limits::WORKGROUP_INVOCATIONS,
        max_compute_workgroup_size_y: limits::WORKGROUP_INVOCATIONS,
        max_compute_workgroups_per_dimension: limits::GROUPS_PER_AXIS,
        ..wgpu::Limits::defaults()
    };
    hal::Capabilities {
        limits,
        alignments: hal::Alignments {
            buffer_copy_offset: wgpu::BufferSize::MIN,
            buffer_copy_pitch: wgpu::BufferSize::MIN,
            uniform_bounds_check_alignment: wgpu::BufferSize::MIN,
            raw_tlas_instance_size: 0,
            ray_tracing_scratch_buffer_alignment: 1,
            ray_tracing_pipeline_group_data_size: 1,
            ray_tracing_pipeline_group_data_alignment: 1,
            ray_tracing_pipeline_data_offset_alignment: 1,
        },
        downlevel: wgpu::DownlevelCapabilities::default(),
        cooperative_matrix_properties: if has_matrices { matrices() } else { Vec::new() },
        ray_tracing_invocation_reorder_mode: wgpu::wgt::RayTracingInvocationReorderMode::None,
    }
}

impl hal::Instance for Simulator {
    type A = Api;

    unsafe fn init(_: &hal::InstanceDescriptor<'_>) -> Result<Self, hal::InstanceError> {
        Ok(Self::default())
    }

    unsafe fn create_surface(
        &self,
        _: rwh::RawDisplayHandle,
        _: rwh::RawWindowHandle,
    ) -> Result<Nothing, hal::InstanceError> {
        Ok(Nothing)
    }

    unsafe fn enumerate_adapters(&self, _: Option<&Nothing>) -> Vec<hal::ExposedAdapter<Api>> {
        let mut features = FEATURES;
        features.set(Features::EXPERIMENTAL_COOPERATIVE_MATRIX, self.has_matrices);
        vec![hal::ExposedAdapter {
            adapter: self.clone(),
            info: wgpu::AdapterInfo {
                name: "simulator".into(),
                driver: "gpu-sim".into(),
                subgroup_min_size: *limits::SUBGROUP_SIZES.start(),
                subgroup_max_size: *limits::SUBGROUP_SIZES.end(),
                ..wgpu::AdapterInfo::new(wgpu::DeviceType::Cpu, wgpu::Backend::Noop)
            },
            features,
            capabilities: capabilities(self.has_matrices),
        }]
    }
}

impl hal::Adapter for Simulator {
    type A = Api;

    unsafe fn open(
        &self,
        _: Features,
        _: &wgpu::Limits,
        _: &wgpu::MemoryHints,
    ) -> DeviceResult<hal::OpenDevice<Api>> {
        let device = Device { handle: self.handle.clone(), timeline: self.handle.new_timeline() };
        let queue = device.clone();
        Ok(hal::OpenDevice { device, queue })
    }

    unsafe fn texture_format_capabilities(
        &self,
        format: wgpu::TextureFormat,
    ) -> hal::TextureFormatCapabilities {
        use hal::TextureFormatCapabilities as Can;
        if format.is_compressed() || format.is_multi_planar_format() {
            return Can::empty();
        }
        let mut can = Can::COPY_SRC | Can::COPY_DST | Can::SAMPLED;
        if format.is_depth_stencil_format() {
            return can | Can::SAMPLED_LINEAR | Can::DEPTH_STENCIL_ATTACHMENT;
        }
        can |= Can::COLOR_ATTACHMENT;
        if format == format.remove_srgb_suffix() {
            can |= Can::STORAGE_READ_ONLY | Can::STORAGE_WRITE_ONLY | Can::STORAGE_READ_WRITE;
        }
        if let Some(wgpu::TextureSampleType::Float { .. }) = format.sample_type(None, None) {
            can |= Can::SAMPLED_LINEAR;
        }
        if let wgpu::TextureFormat::R32Uint | wgpu::TextureFormat::R32Sint = format {
            can |= Can::STORAGE_ATOMIC;
        }
        can
    }

    unsafe fn surface_capabilities(&self, _: &Nothing) -> Option<hal::SurfaceCapabilities> {
        None
    }

    unsafe fn get_presentation_timestamp(&self) -> wgpu::PresentationTimestamp {
        wgpu::PresentationTimestamp::INVALID_TIMESTAMP
    }

    // Commands run one after another, so no use of a resource needs a transition.
    fn get_ordered_buffer_usages(&self) -> wgpu::BufferUses {
        wgpu::BufferUses::all()
    }

    fn get_ordered_texture_usages(&self) -> wgpu::TextureUses {
        wgpu::TextureUses::INCLUSIVE
    }
}

impl hal::Surface for Nothing {
    type A = Api;

    unsafe fn configure(
        &self,
        _: &Device,
        _: &hal::SurfaceConfiguration,
    ) -> Result<(), hal::SurfaceError> {
        Err(hal::SurfaceError::Other("the simulator has no display"))
    }

    unsafe fn acquire_texture(
        &self,
        _: Option<std::time::Duration>,
        _: &Nothing,
    ) -> Result<hal::AcquiredSurfaceTexture<Api>, hal::SurfaceError> {
        Err(hal::SurfaceError::Lost)
    }

    super::ignored! { &Self;
        unconfigure(&Device);
        discard_texture(crate::resource::Texture);
    }
}
