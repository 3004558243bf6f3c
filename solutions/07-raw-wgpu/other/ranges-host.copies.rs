//! Records each edit as a copy, which keeps its place among the dispatches, and submits once.

use wgpu::util::DeviceExt;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, Queue};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// New values for the elements from index `first` on.
pub struct Edit {
    pub first: u64,
    pub values: Vec<u32>,
}

/// For each edit in turn, writes it into `data` and then doubles all of `data`.
///
/// `double(&mut encoder)` records the dispatch that does the doubling.
pub fn edit_and_double(
    device: &Device,
    queue: &Queue,
    data: &Buffer,
    edits: &[Edit],
    double: &dyn Fn(&mut CommandEncoder),
) {
    let mut encoder = device.create_command_encoder(&Default::default());
    for edit in edits {
        let upload = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("edit"),
            contents: bytemuck::cast_slice(&edit.values),
            usage: BufferUsages::COPY_SRC,
        });
        encoder.copy_buffer_to_buffer(&upload, 0, data, 4 * edit.first, upload.size());
        double(&mut encoder);
    }
    queue.submit([encoder.finish()]);
}

/// Returns `count` elements of `data` from index `first` on, and copies no others.
pub fn read_range(
    device: &Device,
    queue: &Queue,
    data: &Buffer,
    first: u64,
    count: u64,
) -> Result<Vec<u32>> {
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("staging"),
        size: 4 * count,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(data, 4 * first, &staging, 0, 4 * count);
    queue.submit([encoder.finish()]);

    staging.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
}
