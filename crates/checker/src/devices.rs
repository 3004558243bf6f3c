//! Which devices an answer runs on.

use std::str::FromStr;
use std::sync::OnceLock;

use gpu_core::{Choice, Gpu, Limits};

/// The `--device` setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The simulator, then a hardware GPU if there is one.
    #[default]
    Auto,
    /// The simulator alone. No driver is loaded.
    Sim,
    /// The simulator, then a GPU or a software driver, which must be there.
    Gpu,
    /// A GPU or a software driver alone.
    GpuOnly,
}

/// The setting asks for a GPU, and there is none.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}\nInstall your GPU's driver, or use `--device sim`, which needs none.")]
pub struct NoDevice(String);

impl Device {
    /// Every setting.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Sim, Self::Gpu, Self::GpuOnly];

    /// What goes unchecked under [`Device::GpuOnly`].
    pub const UNCHECKED: &str = "Without the simulator, nothing checked for races, indices out of \
        bounds, lost barriers, endless loops, budgets or results computed on the CPU.";

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sim => "sim",
            Self::Gpu => "gpu",
            Self::GpuOnly => "gpu-only",
        }
    }

    /// Whether the simulator runs.
    pub fn simulates(self) -> bool {
        self != Self::GpuOnly
    }

    /// The kind of driver to look for, if any.
    pub fn choice(self) -> Option<Choice> {
        match self {
            Self::Sim => None,
            Self::Auto => Some(Choice::Hardware),
            Self::Gpu | Self::GpuOnly => Some(Choice::AnyDriver),
        }
    }

    /// Opens the GPU that this setting asks for. Under `auto`, having none is no error.
    pub fn open(self, limits: Limits) -> Result<Option<Gpu>, NoDevice> {
        match self.choice().map(|choice| Gpu::request(choice, limits)).transpose() {
            Err(_) if self == Self::Auto => Ok(None),
            opened => opened.map_err(|error| NoDevice(error.to_string())),
        }
    }
}

impl FromStr for Device {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|device| device.name() == name);
        found.ok_or_else(|| "the devices are auto, sim, gpu and gpu-only".into())
    }
}

/// The GPU, opened once. Under `auto` that waits until an answer has earned it, as a driver takes
/// longer to start than most checks take to run.
pub(crate) struct LazyGpu {
    device: Device,
    gpu: OnceLock<Option<Gpu>>,
}

impl LazyGpu {
    pub(crate) fn new(device: Device) -> Result<Self, NoDevice> {
        let gpu = match device {
            Device::Auto => OnceLock::new(),
            _ => OnceLock::from(device.open(Limits::Portable)?),
        };
        Ok(Self { device, gpu })
    }

    pub(crate) fn get(&self) -> Option<&Gpu> {
        self.gpu.get_or_init(|| self.device.open(Limits::Portable).ok().flatten()).as_ref()
    }

    /// The GPU, if it is open already.
    pub(crate) fn opened(&self) -> Option<&Gpu> {
        self.gpu.get()?.as_ref()
    }
}
