//! A result on its way from the device to the CPU.

use std::marker::PhantomData;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use crate::{Error, Gpu, Result, transfer};

/// A copy that can be read once its commands are submitted and the device has finished them.
///
/// The CPU cannot see a storage buffer. The device copies it into a staging buffer, which wgpu
/// then maps into the CPU's memory.
#[must_use = "call `read` on it after submitting and waiting"]
pub struct Readback<T> {
    gpu: Gpu,
    staging: wgpu::Buffer,
    size: u64,
    progress: Progress,
    element: PhantomData<T>,
}

/// How far a readback has come.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    submitted: Arc<AtomicBool>,
    mapped: Arc<OnceLock<std::result::Result<(), wgpu::BufferAsyncError>>>,
}

impl Progress {
    pub(crate) fn mark_submitted(&self) {
        self.submitted.store(true, Ordering::SeqCst);
    }
}

impl<T: Pod> Readback<T> {
    /// The values. It does not wait: before [`Gpu::submit`] and [`Gpu::wait`] it is an error.
    #[track_caller]
    pub fn read(&self) -> Result<Vec<T>> {
        let mut values = bytemuck::zeroed_vec(self.len());
        self.read_into(&mut values)?;
        Ok(values)
    }

    /// As [`Readback::read`], into a slice of the same length. That spares an allocation.
    #[track_caller]
    pub fn read_into(&self, values: &mut [T]) -> Result<()> {
        let len = self.len();
        if values.len() != len {
            return Err(Error::ReadbackLength { given: values.len(), len });
        }
        let to = wgpu::WriteOnly::from_mut(bytemuck::cast_slice_mut(values));
        transfer::copy(to, &self.view()?[..self.size as usize]);
        Ok(())
    }

    fn len(&self) -> usize {
        self.size as usize / size_of::<T>()
    }

    #[track_caller]
    fn view(&self) -> Result<wgpu::BufferView> {
        if !self.progress.submitted.load(Ordering::SeqCst) {
            return Err(Error::NotSubmitted(Location::caller()));
        }
        let mapped = self.progress.mapped.get().ok_or(Error::NotFinished(Location::caller()))?;
        mapped.clone().map_err(|error| Error::Lost(error.to_string()))?;
        self.staging.get_mapped_range(..).map_err(|error| Error::Lost(error.to_string()))
    }

    pub(crate) fn record(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<(Self, Progress)> {
        let staging = gpu.take_staging(size.max(wgpu::COPY_BUFFER_ALIGNMENT))?;
        copy(encoder, &staging);
        let progress = Progress::default();
        let mapped = Arc::clone(&progress.mapped);
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
            mapped.get_or_init(|| result);
        });
        let (gpu, element) = (gpu.clone(), PhantomData);
        Ok((Self { gpu, staging, size, progress: progress.clone(), element }, progress))
    }
}

impl<T> Drop for Readback<T> {
    fn drop(&mut self) {
        // Until it is mapped, the device may still be writing to it.
        if matches!(self.progress.mapped.get(), Some(Ok(()))) {
            self.gpu.keep_staging(&self.staging);
        }
    }
}
