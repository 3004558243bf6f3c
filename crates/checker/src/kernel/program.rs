//! The host program for any kernel exercise: upload a case, dispatch its steps, read back.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use gpu_core::{Bindable, Bindings, Buffer, Commands, Gpu, Kernel, Texture, wgpu};
use gpu_shader::{ResourceKind, Shader};
use gpu_sim::{Fault, Options};

use super::Fallible;
use super::interface::{self, Supply};
use crate::case::{Data, Form, Grid, Slot};
use crate::{Case, Dispatched, Finding, Step, Trial, faults};

impl From<gpu_core::Error> for Box<Finding> {
    fn from(error: gpu_core::Error) -> Self {
        Self::new(error.into())
    }
}

/// The contents of a kernel's resources, by the index of each one's global variable.
pub type Snapshot = HashMap<u32, Data>;

/// A shader on a device. Each of its pipelines is built once, when a case first needs it.
pub struct Program<'a> {
    gpu: &'a Gpu,
    shader: &'a Shader,
    pipelines: HashMap<String, Arc<Kernel>>,
}

/// A case whose resources are on the device, ready to be dispatched any number of times.
pub struct Loaded {
    gpu: Gpu,
    case: Arc<Case>,
    held: Vec<Held>,
    passes: Vec<Pass>,
    /// Which of `held` each slot names after the last step.
    names: Vec<usize>,
}

enum Held {
    Buffer(Buffer<u32>),
    Texture(Texture),
    Sampler(wgpu::Sampler),
}

/// One step, bound.
struct Pass {
    kernel: Arc<Kernel>,
    bindings: Bindings,
    push_constants: Vec<u8>,
    groups: Groups,
    /// Each global variable of the kernel that is bound to one of `held`.
    bound: Vec<(u32, usize)>,
    /// Which of `held` is a frame afterwards.
    frame: Option<usize>,
}

enum Groups {
    Direct([u32; 3]),
    Indirect(usize),
}

impl<'a> Program<'a> {
    /// Prepares to run `shader` on `gpu`.
    pub fn new(gpu: &'a Gpu, shader: &'a Shader) -> Self {
        Self { gpu, shader, pipelines: HashMap::new() }
    }

    /// The shader that it runs.
    pub fn shader(&self) -> &'a Shader {
        self.shader
    }

    /// Runs a case. `options` apply on the simulator, with the rules of the shader's language.
    pub fn run(&mut self, case: &Arc<Case>, options: &Options) -> Fallible<Trial> {
        self.run_steps(case, |_, _, _| Ok(options.clone()))
    }

    /// As [`Program::run`], with options for each step. Also gives, for each step, what every
    /// bound global variable held before it.
    pub fn watch(
        &mut self,
        case: &Arc<Case>,
        options: impl Fn(usize) -> Options,
    ) -> Fallible<(Trial, Vec<Snapshot>)> {
        let mut snapshots = Vec::new();
        let trial = self.run_steps(case, |step, loaded, pass| {
            let mut snapshot = Snapshot::new();
            for &(global, held) in &pass.bound {
                snapshot.extend(loaded.read_held(held)?.map(|data| (global, data)));
            }
            snapshots.push(snapshot);
            Ok(options(step))
        })?;
        Ok((trial, snapshots))
    }

    /// `before` sees each step before it runs, and gives its options.
    fn run_steps(
        &mut self,
        case: &Arc<Case>,
        mut before: impl FnMut(usize, &Loaded, &Pass) -> gpu_core::Result<Options>,
    ) -> Fallible<Trial> {
        let (gpu, loaded) = (self.gpu, self.load(case)?);
        let (mut frames, mut dispatches) = (Vec::new(), Vec::new());
        for (step, pass) in loaded.passes.iter().enumerate() {
            let options = before(step, &loaded, pass)?;
            let mut commands = gpu.commands();
            loaded.dispatch(pass, &mut commands)?;
            if let Some(simulator) = gpu.simulator_handle() {
                let mut rules = faults::rules(self.shader, pass.kernel.shader());
                rules.plain_accesses.extend(&options.rules.plain_accesses);
                simulator.set_options(Options { rules, ..options });
            }
            gpu.submit(commands)?;
            if let Some(simulator) = gpu.simulator_handle() {
                gpu.wait()?;
                let slot = |held| loaded.names.iter().position(|&named| named == held);
                let slots = pass.bound.iter().filter_map(|&(id, held)| Some((id, slot(held)?)));
                let slots: Vec<_> = slots.collect();
                let mut reports = simulator.take_reports();
                reports.iter_mut().for_each(|report| report.renumber(&pass.kernel.shader().module));
                // Each later step would take just as long to give up.
                let stopped = reports.iter().flat_map(|report| &report.findings).any(|finding| {
                    matches!(finding.fault, Fault::StepLimit { .. } | Fault::Unsupported { .. })
                });
                let dispatched = |report| Dispatched { report, slots: slots.clone() };
                dispatches.extend(reports.into_iter().map(dispatched));
                if stopped {
                    break;
                }
            }
            if let Some(held) = pass.frame {
                frames.extend(loaded.read_held(held)?);
            }
        }
        Ok(Trial { frames, dispatches, ..loaded.read()? })
    }

    /// Uploads a case and binds its steps.
    pub fn load(&mut self, case: &Arc<Case>) -> Fallible<Loaded> {
        let held = case.slots.iter().map(|slot| Held::new(self.gpu, slot));
        let mut loaded = Loaded {
            gpu: self.gpu.clone(),
            case: Arc::clone(case),
            held: held.collect::<Result<_, _>>()?,
            passes: Vec::new(),
            names: (0..case.slots.len()).collect(),
        };
        for step in &case.steps {
            let mut pass = self.bind(&loaded, step)?;
            for (a, b) in &step.swaps {
                loaded.names.swap(slot_index(case, a), slot_index(case, b));
            }
            pass.frame = step.frame.map(|name| loaded.names[slot_index(case, name)]);
            loaded.passes.push(pass);
        }
        Ok(loaded)
    }

    fn bind(&mut self, loaded: &Loaded, step: &Step) -> Fallible<Pass> {
        let (gpu, case) = (self.gpu, &*loaded.case);
        let declared = &interface::with_formats(interface::entry(self.shader, step)?, case);
        let (mut push_constants, mut bound, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let mut groups: [Vec<(u32, &dyn Bindable)>; 8] = Default::default();
        let mut resources: Vec<(_, &dyn Bindable)> = Vec::new();
        for resource in declared.resources.iter().filter(|resource| resource.used) {
            match interface::supply(self.shader, declared, resource, case, step)? {
                Supply::Slot(index) => {
                    let other = step.binds.iter().find(|(name, _)| *name == case.slots[index].name);
                    let held = loaded.names[other.map_or(index, |(_, to)| slot_index(case, to))];
                    bound.push((resource.variable.index() as u32, held));
                    resources.push((resource.binding, loaded.held[held].bindable()));
                }
                Supply::Params(bytes)
                    if matches!(resource.kind, ResourceKind::Immediate { .. }) =>
                {
                    push_constants = bytes;
                }
                Supply::Params(bytes) => blocks.push((resource.binding, block(gpu, bytes)?)),
            }
        }
        resources.extend(blocks.iter().map(|(place, block)| (*place, block as &dyn Bindable)));
        let kernel = self.pipeline(declared)?;
        for (place, resource) in resources {
            // The pipeline was built, so its groups are within the device's limit of 8 or fewer.
            if let Some(place) = place {
                groups[place.group as usize].push((place.binding, resource));
            }
        }
        let bindings = kernel.bind_groups(&groups.each_ref().map(Vec::as_slice))?;
        let groups = match step.grid {
            Grid::Groups(groups) => Groups::Direct(groups),
            Grid::Indirect(name) => Groups::Indirect(loaded.names[slot_index(case, name)]),
            Grid::Cover { size, spare } => Groups::Direct(std::array::from_fn(|axis| {
                size[axis].div_ceil(declared.workgroup_size[axis]) + spare[axis]
            })),
        };
        Ok(Pass { kernel, bindings, push_constants, groups, bound, frame: None })
    }

    fn pipeline(&mut self, declared: &gpu_shader::Kernel) -> Fallible<Arc<Kernel>> {
        if let Some(kernel) = self.pipelines.get(declared.name.as_str()) {
            return Ok(Arc::clone(kernel));
        }
        let mut used = declared.clone();
        used.resources.retain(|resource| resource.used);
        let built = self.gpu.pipeline(used);
        let here = |error| Finding::from(error).at(declared.location.clone(), "in this kernel");
        let kernel = Arc::new(built.map_err(here)?);
        self.pipelines.insert(declared.name.clone(), Arc::clone(&kernel));
        Ok(kernel)
    }
}

/// `bytes` as words. It copies them only if they are not aligned, which an allocator's are.
fn words(bytes: &[u8]) -> Cow<'_, [u32]> {
    let aligned = bytemuck::try_cast_slice(bytes);
    aligned.map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::Borrowed)
}

fn slot_index(case: &Case, name: &str) -> usize {
    case.index_of(name).unwrap_or_else(|| panic!("a step names `{name}`, which its case lacks"))
}

/// A buffer of parameters, which may be bound as a uniform or as storage.
fn block(gpu: &Gpu, mut bytes: Vec<u8>) -> gpu_core::Result<wgpu::Buffer> {
    use wgpu::util::{BufferInitDescriptor, DeviceExt};
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
    let descriptor = BufferInitDescriptor { label: Some("parameters"), contents: &bytes, usage };
    gpu.checked(|| gpu.device().create_buffer_init(&descriptor))
}

impl Loaded {
    /// Records all of the case's dispatches.
    pub fn record(&self, commands: &mut Commands) -> gpu_core::Result<()> {
        self.passes.iter().try_for_each(|pass| self.dispatch(pass, commands))
    }

    /// Copies the first contents of the slot at `index` to the device again.
    pub fn upload(&self, index: usize) -> gpu_core::Result<()> {
        let bytes = &self.case.slots[index].initial.bytes;
        match &self.held[index] {
            Held::Buffer(buffer) => self.gpu.write(buffer, &words(bytes)),
            Held::Texture(texture) => self.gpu.write_texture(texture, bytes),
            Held::Sampler(_) => Ok(()),
        }
    }

    /// Submits `commands`, waits, and fills each of `results` from the slot whose index it has.
    /// Each is as long as that slot.
    pub fn finish(
        &self,
        mut commands: Commands,
        results: &mut [(usize, Data)],
    ) -> gpu_core::Result<()> {
        let mut copies = Vec::new();
        for (index, _) in results.iter() {
            copies.push(match &self.held[self.names[*index]] {
                Held::Buffer(buffer) => Some(commands.copy_back(buffer)?),
                _ => None,
            });
        }
        self.gpu.submit(commands)?;
        self.gpu.wait()?;
        for ((index, data), copy) in results.iter_mut().zip(copies) {
            match (copy, bytemuck::try_cast_slice_mut(&mut data.bytes)) {
                (Some(copy), Ok(words)) => copy.read_into(words)?,
                _ => *data = self.read_held(self.names[*index])?.unwrap_or_else(|| data.clone()),
            }
        }
        Ok(())
    }

    /// Waits for the device, and reads back all that is compared.
    pub fn read(&self) -> gpu_core::Result<Trial> {
        let slots = self.case.slots.iter().zip(&self.names);
        let outputs = slots.map(|(slot, &held)| match slot.wanted() {
            Some(_) => self.read_held(held),
            None => Ok(None),
        });
        Ok(Trial {
            case: Arc::clone(&self.case),
            device: self.gpu.name(),
            heading: self.gpu.heading(),
            outputs: outputs.collect::<Result<_, _>>()?,
            frames: Vec::new(),
            dispatches: Vec::new(),
        })
    }

    fn dispatch(&self, pass: &Pass, commands: &mut Commands) -> gpu_core::Result<()> {
        let Pass { kernel, bindings, push_constants, .. } = pass;
        match pass.groups {
            Groups::Direct(groups) => commands.dispatch(kernel, bindings, push_constants, groups),
            Groups::Indirect(held) => {
                let Held::Buffer(groups) = &self.held[held] else {
                    panic!("an indirect step names a resource that is no buffer");
                };
                commands.dispatch_indirect(kernel, bindings, push_constants, groups)
            }
        }
    }

    fn read_held(&self, held: usize) -> gpu_core::Result<Option<Data>> {
        let bytes = match &self.held[held] {
            Held::Buffer(buffer) => bytemuck::cast_slice(&self.gpu.read(buffer)?).to_vec(),
            Held::Texture(texture) => self.gpu.read_texture(texture)?,
            Held::Sampler(_) => return Ok(None),
        };
        Ok(Some(self.case.slots[held].initial.with_bytes(bytes)))
    }
}

impl Held {
    fn new(gpu: &Gpu, slot: &Slot) -> gpu_core::Result<Self> {
        let bytes = &slot.initial.bytes;
        Ok(match slot.form {
            Form::Buffer => Self::Buffer(gpu.buffer(&words(bytes))?),
            Form::Texture(shape) => Self::Texture(gpu.texture(shape, bytes)?),
            Form::Sampler(filter, edges) => Self::Sampler(gpu.sampler(filter, edges)?),
        })
    }

    fn bindable(&self) -> &dyn Bindable {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Texture(texture) => texture,
            Self::Sampler(sampler) => sampler,
        }
    }
}
