//! Have the supplied kernel paint a texture, and read it back through 256-byte rows.
//! The lesson is in lessons/09-images/README.md.

use gpu_core::wgpu::{self, BufferUsages, TextureFormat};
use gpu_core::{Gpu, Kernel, Texture, TextureShape};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs `kernel` on a new `Rgba8Unorm` texture, at binding 0. Its groups are 8 x 8.
pub fn paint(gpu: &Gpu, kernel: &Kernel, width: u32, height: u32) -> Result<Texture> {
    // TODO: make the texture, bind it, dispatch enough groups and submit.
    todo!()
}

/// Returns the texture's bytes, four for each texel, with nothing between the rows.
pub fn read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>> {
    let row = 4 * texture.width();
    // TODO: wgpu rejects most widths with this stride.
    let stride = row;

    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("staging"),
        size: u64::from(stride) * u64::from(texture.height()),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let target = wgpu::TexelCopyBufferInfo { buffer: &staging, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
    queue.submit([encoder.finish()]);

    staging.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let padded = staging.get_mapped_range(..)?;

    // TODO: cut the padding off each row.
    Ok(padded.to_vec())
}
