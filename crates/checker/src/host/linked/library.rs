//! The root of the shared library. It is no module of the checker: `linked` gives its text to rustc.
//!
//! Nothing calls these functions. rustc reuses the instances of generic functions that a library
//! has, so an answer that makes the same calls does not compile them again.

extern crate bytemuck;
extern crate gpu_core;
extern crate host_harness;
extern crate pollster;
extern crate wgpu;

use bytemuck::Pod;
use gpu_core::{Gpu, Kernel};
use host_harness::Case;

pub static USUAL_CALLS: [fn(&Gpu, &Case) -> host_harness::Result; 2] =
    [harness::<f32>, harness::<u32>];

fn harness<T: Pod>(gpu: &Gpu, case: &Case) -> host_harness::Result {
    let kernel = case.kernel(gpu)?;
    let values = with_gpu_core::<T>(gpu, &kernel, &case.input(""), case.param(""))?;
    case.output("", &with_wgpu(gpu.device(), gpu.queue(), case.wgsl(), &values)?)
}

fn with_gpu_core<T: Pod>(gpu: &Gpu, kernel: &Kernel, x: &[T], a: T) -> gpu_core::Result<Vec<T>> {
    let (input, output) = (gpu.buffer(x)?, gpu.zeros::<T>(x.len())?);
    gpu.write(&input, &x.to_vec())?;
    let bindings = kernel.bind(&[(0, &input), (1, &output)])?;
    let mut commands = gpu.commands();
    commands.dispatch(kernel, &bindings, bytemuck::bytes_of(&a), [1; 3])?;
    let result = commands.copy_back(&output)?;
    gpu.submit(commands)?;
    gpu.stopwatch()?.stop()?;
    gpu.read(&input)?;
    gpu.read_range(&input, 0..input.len())?;
    result.read()
}

fn with_wgpu<T: Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    wgsl: &str,
    x: &[T],
) -> Result<Vec<T>, Box<dyn std::error::Error>> {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let _module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let size = size_of_val(x) as u64;
    let buffer = device.clone().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    queue.clone().write_buffer(&buffer, 0, bytemuck::cast_slice(x));
    let mut encoder = device.create_command_encoder(&Default::default());
    drop(encoder.begin_compute_pass(&Default::default()));
    encoder.copy_buffer_to_buffer(&buffer, 0, &buffer, 0, size);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    drop(buffer.get_mapped_range(..)?);
    Ok(bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..size)?))
}
