//! The open device: submit work to it, and wait for it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::Features;

use crate::error::in_driver;
use crate::transfer::watch_while;
use crate::{Activity, Choice, Error, Result, find_adapter};

/// A device and its queue. Cloning is cheap and gives the same device.
#[derive(Clone)]
pub struct Gpu {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    simulator: Option<gpu_sim::Handle>,
    /// Submissions that have not been seen to finish.
    pending: Arc<AtomicUsize>,
    /// Whether writes are queued that no submission has taken along yet.
    unsent: Arc<AtomicBool>,
    /// Why the device was lost, once it has been.
    lost: Arc<OnceLock<String>>,
    /// Whether the device has given timestamps that cannot be right.
    pub(crate) clock_failed: Arc<AtomicBool>,
    pub(crate) activity: Arc<Mutex<Activity>>,
    /// Staging buffers that earlier readbacks have finished with.
    pub(crate) spares: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

/// How much of a device a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limits {
    /// wgpu's defaults, which every conforming GPU meets. Where the GPU has them, it adds push
    /// constants, subgroups, `f16` and cooperative matrices.
    Portable,
    /// The portable limits, with at most this many workgroups along each axis.
    FewGroups(u32),
    /// All that this adapter offers.
    Adapter,
}

impl Gpu {
    /// Opens a real GPU, or the simulator when there is none. [`Gpu::name`] says which.
    pub fn open() -> Result<Self> {
        // An adapter asked for by name is used even if it is software, and missed if it is absent.
        if std::env::var_os("WGPU_ADAPTER_NAME").is_some() {
            return Self::request(Choice::AnyDriver, Limits::Portable);
        }
        Self::request(Choice::Hardware, Limits::Portable).or_else(|_| Self::simulator())
    }

    /// Opens the simulator, which needs no driver.
    pub fn simulator() -> Result<Self> {
        Self::request(Choice::Simulator, Limits::Portable)
    }

    /// The simulator with all that it offers, for a shader that need not fit every GPU.
    pub fn full_simulator() -> Result<Self> {
        Self::request(Choice::Simulator, Limits::Adapter)
    }

    /// Opens exactly the kind of device asked for.
    pub fn request(choice: Choice, limits: Limits) -> Result<Self> {
        let (adapter, simulator) = match choice {
            Choice::Simulator => {
                let (adapter, handle) = gpu_sim::adapter_with_matrices();
                (adapter, Some(handle))
            }
            Choice::Hardware => (in_driver(|| find_adapter(false))??, None),
            Choice::AnyDriver => (in_driver(|| find_adapter(true))??, None),
        };
        let open = || pollster::block_on(adapter.request_device(&limits.ask(&adapter)));
        let (device, queue) = in_driver(open)??;
        let lost = Arc::new(OnceLock::new());
        let reason = Arc::clone(&lost);
        device.set_device_lost_callback(move |_, message| drop(reason.set(message)));
        Ok(Self {
            adapter,
            device,
            queue,
            simulator,
            pending: Arc::default(),
            unsent: Arc::default(),
            lost,
            clock_failed: Arc::default(),
            spares: Arc::default(),
            activity: Arc::default(),
        })
    }

    /// Blocks until the device has finished all that was written or submitted.
    pub fn wait(&self) -> Result<()> {
        let polled = self.guarded(|| {
            if self.unsent.load(Ordering::SeqCst) {
                self.start(None);
            }
            // A short job is over before a sleeping thread would wake.
            if self.is_hardware() {
                watch_while(|| self.device.poll(wgpu::PollType::Poll).is_ok() && self.is_busy());
            }
            self.device.poll(wgpu::PollType::wait_indefinitely())
        })?;
        polled.map_err(|error| Error::Lost(error.to_string()))?;
        Ok(())
    }

    /// Whether a write or submitted work has not yet been seen to finish.
    pub fn is_busy(&self) -> bool {
        self.pending.load(Ordering::SeqCst) > 0 || self.unsent.load(Ordering::SeqCst)
    }

    /// The device's name for people: `simulator`, or the adapter with its backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        match self.simulator {
            Some(_) => "simulator".to_owned(),
            None => format!("{} ({:?})", info.name, info.backend),
        }
    }

    /// What to call this device's values in a table: `simulator` or `GPU`.
    pub fn heading(&self) -> &'static str {
        match self.simulator {
            Some(_) => "simulator",
            None => "GPU",
        }
    }

    /// Whether this is a real GPU, so that its timings mean something.
    pub fn is_hardware(&self) -> bool {
        self.simulator.is_none() && self.adapter.get_info().device_type != wgpu::DeviceType::Cpu
    }

    /// The simulator's options and reports, if this is the simulator.
    pub fn simulator_handle(&self) -> Option<&gpu_sim::Handle> {
        self.simulator.as_ref()
    }

    /// The wgpu adapter.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.adapter
    }

    /// The wgpu device, which creates things.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The wgpu queue, which runs things.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Runs wgpu calls and returns their first error, where wgpu by itself would panic.
    pub fn checked<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|f| self.device.push_error_scope(f));
        let value = calls();
        let mut first = None;
        for scope in scopes.into_iter().rev() {
            first = first.or(pollster::block_on(scope.pop()));
        }
        match (self.lost.get(), first) {
            (Some(reason), _) => Err(Error::Lost(reason.clone())),
            (None, Some(error)) => Err(Error::of_wgpu(error, self.simulator.is_none())),
            (None, None) => Ok(value),
        }
    }

    /// As [`Gpu::checked`], for this crate's own calls. A driver's panic becomes an error too.
    pub(crate) fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        match self.simulator {
            Some(_) => self.checked(calls),
            None => self.checked(|| in_driver(calls))?,
        }
    }

    /// Notes a queued write. Submitting it alone would cost as much as copying a megabyte.
    pub(crate) fn mark_unsent(&self) {
        self.unsent.store(true, Ordering::SeqCst);
    }

    /// Starts the queued writes and then `commands`, and counts them as pending until they end.
    pub(crate) fn start(&self, commands: Option<wgpu::CommandBuffer>) {
        self.unsent.store(false, Ordering::SeqCst);
        self.queue.submit(commands);
        let pending = Arc::clone(&self.pending);
        pending.fetch_add(1, Ordering::SeqCst);
        self.queue.on_submitted_work_done(move || {
            pending.fetch_sub(1, Ordering::SeqCst);
        });
    }
}

impl Limits {
    /// The values of [`Self::Portable`]: wgpu's defaults, which have no push constants, and the 128
    /// bytes of those that Vulkan promises.
    pub fn portable() -> wgpu::Limits {
        wgpu::Limits { max_immediate_size: 128, ..wgpu::Limits::default() }
    }

    /// The request for these limits, cut down to what `adapter` has.
    fn ask(self, adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let mut features = Features::IMMEDIATES
            | Features::TIMESTAMP_QUERY
            | Features::SUBGROUP
            | Features::SUBGROUP_BARRIER
            | Features::SHADER_F16
            | Features::EXPERIMENTAL_COOPERATIVE_MATRIX;
        let mut limits = Self::portable();
        match self {
            Self::Portable => {}
            Self::FewGroups(most) => limits.max_compute_workgroups_per_dimension = most,
            Self::Adapter => {
                limits = adapter.limits();
                features |= adapter.features()
                    - Features::all_experimental_mask()
                    - Features::MAPPABLE_PRIMARY_BUFFERS;
            }
        }
        wgpu::DeviceDescriptor {
            required_features: features & adapter.features(),
            required_limits: limits.or_worse_values_from(&adapter.limits()),
            experimental_features: allow_cooperative_matrices(),
            ..Default::default()
        }
    }
}

/// wgpu offers cooperative matrices only to a program that accepts its experimental features.
#[allow(unsafe_code)]
fn allow_cooperative_matrices() -> wgpu::ExperimentalFeatures {
    // SAFETY: cooperative matrices are the only experimental feature that is requested, and a
    // shader without them is translated as if they were off. wgpu does not check the bounds of a
    // matrix load or store, which is why the course runs a kernel on the simulator first.
    unsafe { wgpu::ExperimentalFeatures::enabled() }
}
