//! Typed arrays and parameter blocks in the device's memory.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::{Error, Gpu, Result};

/// An array of `T` that a kernel binds as `var<storage>`. Dropping it frees the memory.
pub struct Buffer<T> {
    raw: wgpu::Buffer,
    len: usize,
    element: PhantomData<T>,
}

/// One `T` that a kernel binds as `var<uniform>`.
pub struct Uniform<T>(Buffer<T>);

impl Gpu {
    /// A buffer that holds a copy of `values`.
    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let buffer = self.zeros(values.len())?;
        self.write(&buffer, values)?;
        Ok(buffer)
    }

    /// A buffer of `len` zeros.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.allocate(len, BufferUsages::STORAGE | BufferUsages::INDIRECT)
    }

    /// A uniform buffer that holds `value`.
    pub fn uniform<T: Pod>(&self, value: &T) -> Result<Uniform<T>> {
        let uniform = Uniform(self.allocate(1, BufferUsages::UNIFORM)?);
        self.write_uniform(&uniform, value)?;
        Ok(uniform)
    }

    /// Replaces a uniform buffer's value, for all work submitted afterwards.
    pub fn write_uniform<T: Pod>(&self, uniform: &Uniform<T>, value: &T) -> Result<()> {
        self.write(&uniform.0, std::slice::from_ref(value))
    }

    /// Copies `values` to the start of `buffer`. Work submitted afterwards sees them.
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, values: &[T]) -> Result<()> {
        self.write_at(buffer, 0, values)
    }

    /// As [`Gpu::write`], from element `start` on.
    pub fn write_at<T: Pod>(&self, buffer: &Buffer<T>, start: usize, values: &[T]) -> Result<()> {
        let bytes = buffer.bytes(start..start.saturating_add(values.len()))?;
        self.count(|activity| activity.uploads += 1);
        self.upload(&buffer.raw, bytes.start, bytemuck::cast_slice(values))
    }

    /// Copies a whole buffer back: [`copy_back`](crate::Commands::copy_back), submit, wait, read.
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        self.read_range(buffer, 0..buffer.len)
    }

    /// As [`Gpu::read`], for some of the elements.
    pub fn read_range<T: Pod>(&self, buffer: &Buffer<T>, range: Range<usize>) -> Result<Vec<T>> {
        let mut commands = self.commands();
        let result = commands.copy_back_range(buffer, range)?;
        self.submit(commands)?;
        self.wait()?;
        result.read()
    }

    /// The bytes in the largest buffer that a kernel can bind.
    pub fn buffer_limit(&self) -> u64 {
        let limits = self.device().limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
    }

    fn allocate<T: Pod>(&self, len: usize, usage: BufferUsages) -> Result<Buffer<T>> {
        const {
            assert!(
                size_of::<T>() > 0 && size_of::<T>().is_multiple_of(4),
                "a GPU copies whole 4-byte words: use f32, u32, i32 or a struct of them"
            );
        }
        // wgpu cannot bind an empty buffer, so an empty one keeps room for a single element.
        let bytes = (len.max(1) as u64).saturating_mul(size_of::<T>() as u64);
        let limit = self.buffer_limit();
        if bytes > limit {
            return Err(Error::BufferTooLarge { bytes, limit });
        }
        let raw = self.guarded(|| {
            self.device().create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: bytes,
                usage: usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })?;
        Ok(Buffer { raw, len, element: PhantomData })
    }
}

impl<T> Buffer<T> {
    /// How many elements it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.raw
    }

    /// The bytes that the elements in `range` occupy.
    pub(crate) fn bytes(&self, range: Range<usize>) -> Result<Range<u64>> {
        if range.start > range.end || range.end > self.len {
            return Err(Error::OutOfRange { range, len: self.len });
        }
        let size = size_of::<T>() as u64;
        Ok(range.start as u64 * size..range.end as u64 * size)
    }
}

impl<T> Uniform<T> {
    /// The wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        self.0.raw()
    }
}
