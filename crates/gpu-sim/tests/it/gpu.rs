//! Runs a kernel on the simulator or on lavapipe, with the same code.

use gpu_sim::{Fault, Handle, Options, Report};
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub handle: Handle,
}

impl Gpu {
    pub fn simulator() -> Self {
        let (adapter, handle) = gpu_sim::adapter();
        Self::open(&adapter, handle)
    }

    pub fn with(options: Options) -> Self {
        let gpu = Self::simulator();
        gpu.handle.set_options(options);
        gpu
    }

    /// Its handle never has a report.
    pub fn lavapipe() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter = adapters.iter().find(|a| a.get_info().name.contains("llvmpipe"));
        Self::open(adapter.expect("lavapipe is not installed"), Handle::default())
    }

    fn open(adapter: &wgpu::Adapter, handle: Handle) -> Self {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & gpu_sim::adapter().0.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue, handle }
    }

    pub fn buffer(&self, words: &[u32]) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(words),
            usage: Usage::STORAGE
                | Usage::UNIFORM
                | Usage::INDIRECT
                | Usage::COPY_SRC
                | Usage::COPY_DST,
        })
    }

    pub fn pipeline(&self, source: &str) -> wgpu::ComputePipeline {
        self.pipeline_from(wgpu::ShaderSource::Wgsl(source.into()), None, &[])
    }

    pub fn pipeline_from(
        &self,
        source: wgpu::ShaderSource,
        layout: Option<&wgpu::PipelineLayout>,
        constants: &[(&str, f64)],
    ) -> wgpu::ComputePipeline {
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// Binds the resources to bindings 0, 1 and so on.
    pub fn bind(
        &self,
        pipeline: &wgpu::ComputePipeline,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries = resources.iter().cloned().zip(0..);
        let entries = entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn dispatch(
        &self,
        pipeline: &wgpu::ComputePipeline,
        groups: [u32; 3],
        resources: &[wgpu::BindingResource],
    ) -> Report {
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bind(pipeline, resources), &[]);
            pass.dispatch_workgroups(groups[0], groups[1], groups[2]);
        });
        self.handle.take_reports().pop().unwrap_or_default()
    }

    pub fn read(&self, buffer: &wgpu::Buffer) -> Vec<u32> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: Usage::MAP_READ | Usage::COPY_DST,
            mapped_at_creation: false,
        });
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None));
        staging.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::cast_slice(&staging.get_mapped_range(..).unwrap()).to_vec()
    }

    /// Returns the last buffer's contents afterwards.
    pub fn run_pipeline(
        &self,
        pipeline: &wgpu::ComputePipeline,
        groups: [u32; 3],
        data: &[&[u32]],
    ) -> (Vec<u32>, Report) {
        let buffers: Vec<_> = data.iter().map(|words| self.buffer(words)).collect();
        let resources: Vec<_> = buffers.iter().map(wgpu::Buffer::as_entire_binding).collect();
        let report = self.dispatch(pipeline, groups, &resources);
        (self.read(buffers.last().unwrap()), report)
    }

    pub fn run(&self, source: &str, groups: u32, data: &[&[u32]]) -> (Vec<u32>, Report) {
        self.run_pipeline(&self.pipeline(source), [groups, 1, 1], data)
    }
}

pub fn code(fault: &Fault) -> &'static str {
    match fault {
        Fault::OutOfBounds { .. } => "out-of-bounds",
        Fault::DataRace { .. } => "data-race",
        Fault::DivergentBarrier { .. } => "divergent-barrier",
        Fault::UninitializedRead { .. } => "uninitialized-read",
        Fault::StepLimit { .. } => "step-limit",
        Fault::Unsupported { .. } => "unsupported",
    }
}
