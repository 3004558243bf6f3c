//! Records commands.

use std::ops::Range;
use std::sync::Arc;

use wgpu::hal;

use super::command::{Command, CommandBuffer, Groups, Rows};
use super::{Api, BindGroup, ComputePipeline, DeviceResult, Nothing};
use crate::pipeline::Pipeline;
use crate::resource::{Binding, Bindings, Memory, Texture, View};
use crate::texture::Format;

#[derive(Debug, Default)]
pub struct Encoder {
    commands: Vec<Command>,
    pipeline: Option<Arc<Pipeline>>,
    bindings: Bindings,
}

impl Encoder {
    fn dispatch(&mut self, groups: Groups) {
        if let Some(pipeline) = self.pipeline.clone() {
            let command = Command::Dispatch(pipeline, self.bindings.clone(), groups);
            self.commands.push(command);
        }
    }

    fn clear(&mut self, view: &View, slice: u32, value: [f64; 4]) {
        let Some(format) = Format::of(view.format) else {
            return;
        };
        let Texture { memory, texel_bytes, levels } = &view.texture;
        let mut texel = vec![0; *texel_bytes];
        format.encode(value.map(|number| format.word(number)), &mut texel);
        let [start, end] = [slice, slice + 1].map(|z| levels[0].texel([0, 0, z]) * texel_bytes);
        self.commands.push(Command::Fill(memory.clone(), start..end, texel));
    }

    fn copy_texels(&mut self, from: Rows, to: Rows, texture: &Texture, size: hal::CopyExtent) {
        let [width, height, depth] = [size.width, size.height, size.depth].map(|n| n as usize);
        let size = [width * texture.texel_bytes, height, depth];
        self.commands.push(Command::Copy { from, to, size });
    }
}

fn texture_rows(texture: &Texture, base: &hal::TextureCopyBase) -> Rows {
    let level = &texture.levels[base.mip_level as usize];
    let origin = base.origin;
    let row_pitch = level.size[0] as usize * texture.texel_bytes;
    Rows {
        memory: texture.memory.clone(),
        start: level.texel([origin.x, origin.y, origin.z + base.array_layer]) * texture.texel_bytes,
        row_pitch,
        image_pitch: row_pitch * level.size[1] as usize,
    }
}

fn buffer_rows(buffer: &Memory, texture: &Texture, region: &hal::BufferTextureCopy) -> Rows {
    let layout = region.buffer_layout;
    let tight = region.size.width as usize * texture.texel_bytes;
    let row_pitch = layout.bytes_per_row.map_or(tight, |n| n as usize);
    Rows {
        memory: buffer.clone(),
        start: layout.offset as usize,
        row_pitch,
        image_pitch: row_pitch * layout.rows_per_image.unwrap_or(region.size.height) as usize,
    }
}

impl hal::CommandEncoder for Encoder {
    type A = Api;

    unsafe fn begin_encoding(&mut self, _: hal::Label) -> DeviceResult<()> {
        Ok(())
    }

    unsafe fn discard_encoding(&mut self) {
        *self = Self::default();
    }

    unsafe fn end_encoding(&mut self) -> DeviceResult<CommandBuffer> {
        Ok(CommandBuffer(std::mem::take(self).commands))
    }

    unsafe fn clear_buffer(&mut self, buffer: &Memory, range: hal::MemoryRange) {
        let range = range.start as usize..range.end as usize;
        let command = Command::Fill(buffer.clone(), range, vec![0]);
        self.commands.push(command);
    }

    unsafe fn copy_buffer_to_buffer<T>(&mut self, from: &Memory, to: &Memory, regions: T)
    where
        T: Iterator<Item = hal::BufferCopy>,
    {
        let one_row = |memory: &Memory, start| Rows {
            memory: memory.clone(),
            start: start as usize,
            row_pitch: 0,
            image_pitch: 0,
        };
        self.commands.extend(regions.map(|region| Command::Copy {
            from: one_row(from, region.src_offset),
            to: one_row(to, region.dst_offset),
            size: [region.size.get() as usize, 1, 1],
        }));
    }

    unsafe fn copy_texture_to_texture<T>(
        &mut self,
        source: &Texture,
        _: wgpu::TextureUses,
        target: &Texture,
        regions: T,
    ) where
        T: Iterator<Item = hal::TextureCopy>,
    {
        for region in regions {
            let from = texture_rows(source, &region.src_base);
            let to = texture_rows(target, &region.dst_base);
            self.copy_texels(from, to, source, region.size);
        }
    }

    unsafe fn copy_buffer_to_texture<T>(&mut self, buffer: &Memory, texture: &Texture, regions: T)
    where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        for region in regions {
            let from = buffer_rows(buffer, texture, &region);
            let to = texture_rows(texture, &region.texture_base);
            self.copy_texels(from, to, texture, region.size);
        }
    }

    unsafe fn copy_texture_to_buffer<T>(
        &mut self,
        texture: &Texture,
        _: wgpu::TextureUses,
        buffer: &Memory,
        regions: T,
    ) where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        for region in regions {
            let from = texture_rows(texture, &region.texture_base);
            let to = buffer_rows(buffer, texture, &region);
            self.copy_texels(from, to, texture, region.size);
        }
    }

    unsafe fn set_bind_group(&mut self, _: &Nothing, index: u32, group: &BindGroup, by: &[u32]) {
        for (binding, resource) in &group.entries {
            let mut resource = resource.clone();
            if let Some(position) = group.dynamic.iter().position(|b| b == binding)
                && let Binding::Buffer(_, bytes) = &mut resource
            {
                let offset = u64::from(by[position]);
                *bytes = bytes.start + offset..bytes.end + offset;
            }
            self.bindings.resources.insert((index, *binding), resource);
        }
    }

    unsafe fn set_immediates(&mut self, _: &Nothing, offset_bytes: u32, data: &[u32]) {
        let words = &mut self.bindings.immediates;
        let start = offset_bytes as usize / 4;
        words.resize(words.len().max(start + data.len()), 0);
        words[start..][..data.len()].copy_from_slice(data);
    }

    unsafe fn set_compute_pipeline(&mut self, pipeline: &ComputePipeline) {
        self.pipeline = Some(pipeline.0.clone());
    }

    unsafe fn end_compute_pass(&mut self) {
        self.bindings = Bindings::default();
    }

    unsafe fn dispatch_workgroups(&mut self, count: [u32; 3]) {
        self.dispatch(Groups::Direct(count));
    }

    unsafe fn dispatch_workgroups_indirect(&mut self, buffer: &Memory, offset: u64) {
        self.dispatch(Groups::Indirect(buffer.clone(), offset as usize / 4));
    }

    /// With no render pipelines a pass can only clear, which is also how wgpu zeroes some textures.
    unsafe fn begin_render_pass(
        &mut self,
        desc: &hal::RenderPassDescriptor<Nothing, View>,
    ) -> DeviceResult<()> {
        let clears = |ops: hal::AttachmentOps| ops.contains(hal::AttachmentOps::LOAD_CLEAR);
        for colour in desc.color_attachments.iter().flatten().filter(|c| clears(c.ops)) {
            let wgpu::Color { r, g, b, a } = colour.clear_value;
            self.clear(colour.target.view, colour.depth_slice.unwrap_or(0), [r, g, b, a]);
        }
        if let Some(depth) = desc.depth_stencil_attachment.as_ref().filter(|d| clears(d.depth_ops))
        {
            self.clear(depth.target.view, 0, [depth.clear_value.0.into(); 4]);
        }
        Ok(())
    }

    unsafe fn reset_all<I>(&mut self, _: I) {}
    unsafe fn transition_buffers<'a, T>(&mut self, _: T)
    where
        T: Iterator<Item = hal::BufferBarrier<'a, Memory>>,
    {
    }
    unsafe fn transition_textures<'a, T>(&mut self, _: T)
    where
        T: Iterator<Item = hal::TextureBarrier<'a, Texture>>,
    {
    }
    unsafe fn build_acceleration_structures<'a, T>(&mut self, _: u32, _: T)
    where
        Api: 'a,
        T: IntoIterator<Item = hal::BuildAccelerationStructureDescriptor<'a, Memory, Nothing>>,
    {
    }
    unsafe fn set_acceleration_structure_dependencies(_: &[&CommandBuffer], _: &[&Nothing]) {}

    // Markers, and commands that need a pipeline or a feature that the simulator does not offer.
    super::ignored! { &mut Self;
        begin_compute_pass(&hal::ComputePassDescriptor<Nothing>);
        insert_debug_marker(&str);
        begin_debug_marker(&str);
        end_debug_marker();
        begin_query(&Nothing, u32);
        end_query(&Nothing, u32);
        write_timestamp(&Nothing, u32);
        reset_queries(&Nothing, Range<u32>);
        copy_query_results(&Nothing, Range<u32>, &Memory, u64, wgpu::BufferSize);
        end_render_pass();
        set_render_pipeline(&Nothing);
        set_index_buffer(hal::BufferBinding<'_, Memory, u64>, wgpu::IndexFormat);
        set_vertex_buffer(u32, hal::BufferBinding<'_, Memory, u64>);
        set_viewport(&hal::Rect<f32>, Range<f32>);
        set_scissor_rect(&hal::Rect<u32>);
        set_stencil_reference(u32);
        set_blend_constants(&[f32; 4]);
        draw(u32, u32, u32, u32);
        draw_indexed(u32, u32, i32, u32, u32);
        draw_indirect(&Memory, u64, u32);
        draw_indexed_indirect(&Memory, u64, u32);
        draw_indirect_count(&Memory, u64, &Memory, u64, u32);
        draw_indexed_indirect_count(&Memory, u64, &Memory, u64, u32);
        draw_mesh_tasks(u32, u32, u32);
        draw_mesh_tasks_indirect(&Memory, u64, u32);
        draw_mesh_tasks_indirect_count(&Memory, u64, &Memory, u64, u32);
        read_acceleration_structure_compact_size(&Nothing, &Memory);
        place_acceleration_structure_barrier(hal::AccelerationStructureBarrier);
        copy_acceleration_structure_to_acceleration_structure(
            &Nothing, &Nothing, wgpu::wgt::AccelerationStructureCopy
        );
        begin_ray_tracing_pass(&hal::RayTracingPassDescriptor);
        end_ray_tracing_pass();
        set_ray_tracing_pipeline(&Nothing);
        trace_rays([u32; 3], GroupData, GroupData, GroupData);
        trace_rays_indirect(&Memory, u64, GroupData, GroupData, GroupData);
    }
}

type GroupData<'a> = hal::PipelineGroupData<'a, Memory>;
