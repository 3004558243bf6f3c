//! One dispatch of a plan on one device: upload, run, read back.

use checker::{Code, Finding, faults};
use gpu_core::wgpu::util::{BufferInitDescriptor, DeviceExt};
use gpu_core::{Bindable, Gpu, wgpu};
use gpu_shader::{Kernel, ResourceKind};
use gpu_sim::{Options, Report, limits};

use crate::{Contents, Input, Plan, Refusal};

/// What one dispatch left behind.
#[derive(Clone, Debug)]
pub struct Execution {
    /// The device's name.
    pub device: String,
    /// For each input that the kernel may have changed, what it holds now.
    pub changed: Vec<Option<Contents>>,
    /// What the simulator saw.
    pub report: Option<Report>,
}

enum Held {
    Storage(gpu_core::Buffer<u32>),
    Uniform(wgpu::Buffer),
    Texture(gpu_core::Texture),
    Sampler(wgpu::Sampler),
    /// Push constants, or a resource that the kernel does not use.
    Unbound,
}

/// Refuses a dispatch that no desktop GPU or the simulator would take, before any input is made.
pub(crate) fn check_limits(kernel: &Kernel, groups: [u32; 3]) -> Result<(), Refusal> {
    let product = |sides: [u32; 3]| sides.into_iter().map(u128::from).product::<u128>();
    let (size, most) = (product(kernel.workgroup_size), limits::WORKGROUP_INVOCATIONS);
    if size > most.into() {
        let message = format!("a workgroup of {size} invocations is past the limit of {most}");
        let finding = Finding::new(Code::Unsupported, message, "Use a smaller workgroup size.");
        return Err(finding.at(kernel.location.clone(), "").into());
    }
    let most = limits::GROUPS_PER_AXIS;
    if let Some(count) = groups.iter().find(|count| !(1..=most).contains(count)) {
        return Err(format!("--groups: {count} is outside the limit of 1 to {most} an axis").into());
    }
    let (total, most) = (size * product(groups), limits::DISPATCH_INVOCATIONS);
    if total > most.into() {
        return Err(format!("--groups: {total} invocations is past the limit of {most}").into());
    }
    Ok(())
}

impl Plan {
    /// Runs the plan. `options` apply on the simulator, with the rules of the shader's language.
    pub fn execute(&self, gpu: &Gpu, options: Options) -> gpu_core::Result<Execution> {
        let mut used = self.kernel.clone();
        used.resources.retain(|resource| resource.used);
        let kernel = gpu.pipeline(used)?;
        let held = self.inputs.iter().map(|input| Held::new(gpu, input));
        let held = held.collect::<Result<Vec<_>, _>>()?;
        let (mut groups, mut push_constants) = (Vec::<Vec<_>>::new(), &[][..]);
        for (Input { resource, contents, .. }, held) in self.inputs.iter().zip(&held) {
            if let Some((place, bindable)) = resource.binding.zip(held.bindable()) {
                // The pipeline was built, so this is a small number.
                let group = place.group as usize;
                groups.resize(groups.len().max(group + 1), Vec::new());
                groups[group].push((place.binding, bindable));
            } else if resource.used {
                push_constants = contents.bytes();
            }
        }
        let bindings = kernel.bind_groups(&groups.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let mut commands = gpu.commands();
        commands.dispatch(&kernel, &bindings, push_constants, self.groups)?;
        if let Some(simulator) = gpu.simulator_handle() {
            simulator.set_options(Options {
                rules: faults::rules(&self.shader, &self.kernel),
                ..options
            });
        }
        gpu.submit(commands)?;
        gpu.wait()?;
        let report = gpu.simulator_handle().and_then(|simulator| simulator.take_reports().pop());
        let changed = self.inputs.iter().zip(&held).map(|(input, held)| held.read(gpu, input));
        Ok(Execution { device: gpu.name(), changed: changed.collect::<Result<_, _>>()?, report })
    }
}

impl Held {
    fn new(gpu: &Gpu, Input { resource, contents, .. }: &Input) -> gpu_core::Result<Self> {
        Ok(match (contents, &resource.kind) {
            _ if !resource.used => Self::Unbound,
            (_, ResourceKind::Immediate { .. }) => Self::Unbound,
            (Contents::Buffer(buffer), ResourceKind::Storage { .. }) => {
                Self::Storage(gpu.buffer(&buffer.words)?)
            }
            (Contents::Buffer(_), _) => {
                let mut bytes = contents.bytes().to_vec();
                bytes.resize(bytes.len().next_multiple_of(16), 0);
                let usage = wgpu::BufferUsages::UNIFORM;
                let block =
                    BufferInitDescriptor { label: Some(&resource.name), contents: &bytes, usage };
                Self::Uniform(gpu.checked(|| gpu.device().create_buffer_init(&block))?)
            }
            (Contents::Texture(texture), _) => {
                Self::Texture(gpu.texture(texture.shape, &texture.bytes)?)
            }
            (&Contents::Sampler(filter, edges), kind) => {
                let compares = matches!(kind, ResourceKind::Sampler { comparison: true });
                let sampler = wgpu::SamplerDescriptor {
                    address_mode_u: edges,
                    address_mode_v: edges,
                    address_mode_w: edges,
                    mag_filter: filter,
                    min_filter: filter,
                    compare: compares.then_some(wgpu::CompareFunction::LessEqual),
                    ..Default::default()
                };
                Self::Sampler(gpu.checked(|| gpu.device().create_sampler(&sampler))?)
            }
        })
    }

    fn bindable(&self) -> Option<&dyn Bindable> {
        match self {
            Self::Storage(buffer) => Some(buffer),
            Self::Uniform(buffer) => Some(buffer),
            Self::Texture(texture) => Some(texture),
            Self::Sampler(sampler) => Some(sampler),
            Self::Unbound => None,
        }
    }

    fn read(&self, gpu: &Gpu, input: &Input) -> gpu_core::Result<Option<Contents>> {
        Ok(match (self, &input.contents) {
            _ if !input.resource.is_writable() => None,
            (Self::Storage(held), Contents::Buffer(before)) => {
                let (layout, words) = (before.layout.clone(), gpu.read(held)?);
                Some(Contents::Buffer(crate::Buffer { layout, words }))
            }
            (Self::Texture(held), Contents::Texture(before)) => {
                let mut after = before.clone();
                after.bytes = gpu.read_texture(held)?;
                Some(Contents::Texture(after))
            }
            _ => None,
        })
    }
}
