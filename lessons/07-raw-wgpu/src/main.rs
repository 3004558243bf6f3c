//! A whole compute program in plain wgpu: 3x + 1 on eight numbers.
//!
//! Steps 1 to 4 are slow, and a real program does them once. Steps 5 to 7 are what it repeats.

use wgpu::BufferUsages;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input: [u32; 8] = [1, 2, 3, 4, 5, 6, 7, 8];
    let size = size_of_val(&input) as u64; // wgpu counts in bytes

    // 1. An adapter is one GPU. Opening it gives a device, which makes things, and a queue, which
    // runs them. These calls are async for the sake of browsers, and pollster waits for them.
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let found = pollster::block_on(instance.request_adapter(&Default::default()));
    // The only line that is not plain wgpu: with no GPU, the course's simulator stands in.
    let adapter = found.unwrap_or_else(|_| gpu_sim::adapter().0);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    // 2. Compile. With `layout: None`, wgpu works out the bindings from the shader.
    let wgsl = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("example"),
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("example"),
        layout: None,
        module: &module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });

    // 3. One buffer for the kernel, and one that the CPU can see. Labels appear in wgpu's errors.
    let storage = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("storage"),
        size,
        usage: BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("staging"),
        size,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });

    // 4. Plug the storage buffer into @group(0) @binding(0).
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: storage.as_entire_binding() }],
    });

    // 5. Upload, and record the work.
    queue.write_buffer(&storage, 0, bytemuck::cast_slice(&input));
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(2, 1, 1);
    drop(pass); // ends the pass, and gives the encoder back
    encoder.copy_buffer_to_buffer(&storage, 0, &staging, 0, size);

    // 6. Submit, ask for the staging buffer, and wait until it is ours.
    queue.submit([encoder.finish()]);
    staging.map_async(wgpu::MapMode::Read, .., |_| {}); // if this fails, so does the read below
    device.poll(wgpu::PollType::wait_indefinitely())?;

    // 7. Read it, and hand it back.
    let from_gpu: Vec<u32> = bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?);
    staging.unmap();

    println!("adapter  {}", adapter.get_info().name);
    println!("GPU      {from_gpu:?}");
    println!("CPU      {:?}", input.map(|x| 3 * x + 1));
    Ok(())
}
