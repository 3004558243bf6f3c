//! Chooses among the adapters that the machine's drivers offer.

use wgpu::{Backends, DeviceType};

use crate::{Error, Result};

/// Which kind of device to open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The built-in simulator. No driver is loaded.
    Simulator,
    /// A real GPU.
    Hardware,
    /// A real GPU, or else a software driver such as lavapipe.
    AnyDriver,
}

/// The best adapter that a driver offers, obeying `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.
pub fn find_adapter(allow_software: bool) -> Result<wgpu::Adapter> {
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
    let backends = Backends::from_env().unwrap_or_else(Backends::all);
    let mut seen = Vec::new();
    // OpenGL is slow to start and offers the least, so it is loaded only as a last resort.
    for tier in [Backends::PRIMARY, Backends::GL] {
        let mut adapters = adapters(backends & tier);
        seen.extend(adapters.iter().map(|adapter| adapter.get_info().name));
        adapters.retain(|adapter| {
            let info = adapter.get_info();
            info.name.to_lowercase().contains(&wanted.to_lowercase())
                && (allow_software || info.device_type != DeviceType::Cpu)
        });
        if let Some(best) = adapters.into_iter().min_by_key(rank) {
            return Ok(best);
        }
    }
    // One device may be offered through several backends.
    seen.dedup();
    let found = seen.join(", ");
    Err(Error::NoAdapter(if seen.is_empty() {
        "no GPU adapter was found".to_owned()
    } else if wanted.is_empty() {
        format!("no hardware GPU was found, only {found}")
    } else {
        format!("WGPU_ADAPTER_NAME is `{wanted}`, which names no usable adapter among: {found}")
    }))
}

/// The adapters of `backends` that can run compute shaders.
pub fn adapters(backends: Backends) -> Vec<wgpu::Adapter> {
    if backends.is_empty() {
        return Vec::new();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        // A debug build would otherwise load the driver's slow validation layers.
        flags: wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL.with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(backends));
    adapters.retain(|adapter| {
        let flags = adapter.get_downlevel_capabilities().flags;
        flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters
}

fn rank(adapter: &wgpu::Adapter) -> u8 {
    match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    }
}
