//! The host program for any job: upload its resources, dispatch its passes, read back.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use gpu_core::{Bindable, Bindings, Buffer, Choice, Commands, Gpu, Limits, Texture, wgpu};
use gpu_shader::{Kernel, Location, ResourceKind};
use gpu_sim::{Declaration, Details, Fault, Options, Record, Report, Settings, Site, Traced};

use crate::usage::{functions, statements};
use crate::{Binding, Cores, Finding, Form, Groups, Job, OneCore, Pass, faults};

/// Runs jobs on one device. Each kernel's pipeline is built once, when a job first needs it.
pub struct Executor {
    gpu: Gpu,
    pipelines: Vec<Arc<Pipeline>>,
    /// Whether it runs each kernel in its [form for a debugger](Kernel::for_debugging).
    is_debugging: bool,
    pub(crate) cores: &'static dyn Cores,
    /// Executors on simulators of their own, which other threads have used and can use again.
    pub(crate) spares: Vec<Executor>,
}

/// The device refused a job, or failed.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Error {
    /// What the device said.
    pub cause: gpu_core::Error,
    /// The kernel whose pipeline could not be built, if that was the failure.
    pub kernel: Option<Box<Location>>,
}

/// One job, run once on one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The device's name.
    pub device: String,
    /// What to call its values: `simulator` or `GPU`.
    pub heading: &'static str,
    /// What each of the job's resources held at the end, if it is a result.
    pub results: Vec<Option<Vec<u8>>>,
    /// The frames that the passes asked for, each with the index of its resource.
    pub frames: Vec<(usize, Vec<u8>)>,
    /// What the simulator saw, for each pass that ran. Empty on a GPU.
    pub dispatches: Vec<Dispatched>,
    /// The details of each of `dispatches`.
    pub details: Vec<Details>,
    /// What each pass found in its resources, if the run was [watched](Executor::watch).
    pub snapshots: Vec<Snapshot>,
}

/// For each bound global variable of a kernel, the index of its resource and its contents.
pub type Snapshot = HashMap<u32, (usize, Vec<u8>)>;

/// One dispatch on the simulator.
#[derive(Clone, Debug)]
pub struct Dispatched {
    /// The simulator's report. Its label is the kernel's name.
    pub report: gpu_sim::Report,
    /// For each bound global variable of the kernel, the index that its resource has at the end.
    pub slots: Vec<(u32, usize)>,
}

impl Dispatched {
    /// The global through which `pass`, which this dispatch ran, may write to `resource`.
    pub fn writable_global(&self, pass: &Pass, resource: usize) -> Option<u32> {
        let own = self.slots.iter().filter(|&&(_, to)| to == resource);
        own.map(|&(global, _)| global).find(|&global| pass.may_write(global))
    }
}

/// A job whose resources are on the device, ready to be dispatched any number of times.
pub struct Uploaded {
    gpu: Gpu,
    memory: Vec<Memory>,
    passes: Vec<BoundPass>,
    /// Which of `memory` each resource names after the last pass.
    names: Vec<usize>,
    is_result: Vec<bool>,
}

struct Pipeline {
    source: Arc<Kernel>,
    /// The kernel that it was built from, which differs from `source` for a debugger.
    kernel: Arc<Kernel>,
    built: gpu_core::Kernel,
    /// The global variables that wgpu kept, once the simulator has reported them.
    kept: OnceLock<Vec<u32>>,
}

enum Memory {
    /// With its bytes. An odd number of halves fills only a part of its last word.
    Buffer(Buffer<u32>, usize),
    Texture(Texture),
    Sampler(wgpu::Sampler),
}

/// A [`Pass`] in which each index is one of `memory`.
struct BoundPass {
    pipeline: Arc<Pipeline>,
    bindings: Bindings,
    push_constants: Vec<u8>,
    groups: Groups,
    /// Each global variable that the kernel uses, with its memory.
    globals: Vec<(u32, usize)>,
    frame: Option<usize>,
}

impl From<gpu_core::Error> for Error {
    fn from(cause: gpu_core::Error) -> Self {
        Self { cause, kernel: None }
    }
}

impl From<Error> for Box<Finding> {
    fn from(Error { cause, kernel }: Error) -> Self {
        Self::new(Finding::from(cause).at(kernel.map(|location| *location), "in this kernel"))
    }
}

impl Executor {
    /// An executor with no pipelines yet.
    pub fn new(gpu: &Gpu) -> Self {
        let (pipelines, spares) = Default::default();
        Self { gpu: gpu.clone(), pipelines, is_debugging: false, cores: &OneCore, spares }
    }

    /// Lets its sweeps try several conditions at once.
    pub fn with_cores(self, cores: &'static dyn Cores) -> Self {
        Self { cores, ..self }
    }

    /// The same executor, with nothing built yet.
    pub(crate) fn blank(&self) -> Self {
        Self { is_debugging: self.is_debugging, ..Self::new(&self.gpu) }
    }

    /// As [`Executor::blank`], on a new simulator with the same limits and features.
    pub(crate) fn on_another_simulator(&self) -> Option<Self> {
        let own = self.gpu.simulator_handle().map(|_| self.gpu.device())?;
        let groups = own.limits().max_compute_workgroups_per_dimension;
        let gpu = [Limits::FewGroups(groups), Limits::Adapter].into_iter().find_map(|limits| {
            let gpu = Gpu::request(Choice::Simulator, limits).ok()?;
            let is_alike =
                gpu.device().limits() == own.limits() && gpu.device().features() == own.features();
            is_alike.then_some(gpu)
        })?;
        Some(Self { gpu, ..self.blank() })
    }

    pub(crate) fn for_debugging(gpu: &Gpu) -> Self {
        Self { is_debugging: true, ..Self::new(gpu) }
    }

    /// The form in which a kernel has run, to which the simulator's sites refer.
    pub(crate) fn as_built<'a>(&'a self, kernel: &'a Arc<Kernel>) -> &'a Kernel {
        let pipeline = self.pipelines.iter().find(|each| Arc::ptr_eq(&each.source, kernel));
        pipeline.map_or(kernel, |pipeline| &pipeline.kernel)
    }

    /// The site that a statement of one of the job's kernels has in the form that runs here.
    pub(crate) fn same_statement(&mut self, job: &Job, site: Site) -> Result<Option<Site>, Error> {
        for pass in &job.passes {
            let (place, built) = (pass.kernel.locate(site.into()), self.pipeline(&pass.kernel)?);
            let mut all = functions(&built.kernel).flat_map(statements).map(|(_, span)| span);
            if let Some(span) =
                all.find(|&span| place.is_some() && built.kernel.locate(span) == place)
            {
                return Ok(Some(span.into()));
            }
        }
        Ok(None)
    }

    /// As [`Executor::run_with`]. The settings of a pass may depend on what those before it showed.
    pub(crate) fn run_each(
        &mut self,
        job: &Job,
        settings: &dyn Fn(usize, &[Details]) -> Settings,
        options: &dyn Fn(usize) -> Options,
    ) -> Result<Run, Error> {
        Ok(self.upload(job)?.run(settings, options, false)?)
    }

    /// Runs a job. On the simulator, each pass has the options that `options` gives for its index,
    /// with the rules of its kernel's language.
    pub fn run(&mut self, job: &Job, options: impl Fn(usize) -> Options) -> Result<Run, Error> {
        self.run_with(job, &Settings::default(), options)
    }

    /// As [`Executor::run`], with these settings for every pass.
    pub fn run_with(
        &mut self,
        job: &Job,
        settings: &Settings,
        options: impl Fn(usize) -> Options,
    ) -> Result<Run, Error> {
        self.run_each(job, &|_, _| settings.clone(), &options)
    }

    /// As [`Executor::run_with`], and also takes a snapshot before each pass.
    pub fn watch(
        &mut self,
        job: &Job,
        settings: &Settings,
        options: impl Fn(usize) -> Options,
    ) -> Result<Run, Error> {
        Ok(self.upload(job)?.run(&|_, _| settings.clone(), &options, true)?)
    }

    /// Uploads a job's resources and binds its passes.
    pub fn upload(&mut self, job: &Job) -> Result<Uploaded, Error> {
        // A kernel that cannot be built says more than a resource that it could not have used.
        let pipelines = job.passes.iter().map(|pass| self.pipeline(&pass.kernel));
        let pipelines = pipelines.collect::<Result<Vec<_>, _>>()?;
        let memory = (0..job.resources.len()).map(|index| Memory::new(&self.gpu, job, index));
        let mut uploaded = Uploaded {
            gpu: self.gpu.clone(),
            memory: memory.collect::<Result<_, _>>()?,
            passes: Vec::new(),
            names: (0..job.resources.len()).collect(),
            is_result: job.resources.iter().map(|resource| resource.is_result).collect(),
        };
        for (pass, pipeline) in job.passes.iter().zip(pipelines) {
            let mut bound = uploaded.bind(pass, pipeline)?;
            pass.swaps.iter().for_each(|&(a, b)| uploaded.names.swap(a, b));
            bound.frame = pass.frame.map(|resource| uploaded.names[resource]);
            uploaded.passes.push(bound);
        }
        Ok(uploaded)
    }

    fn pipeline(&mut self, kernel: &Arc<Kernel>) -> Result<Arc<Pipeline>, Error> {
        if let Some(known) = self.pipelines.iter().find(|each| Arc::ptr_eq(&each.source, kernel)) {
            return Ok(Arc::clone(known));
        }
        let source = kernel.clone();
        let kernel =
            if self.is_debugging { Arc::new(source.for_debugging()) } else { source.clone() };
        let mut used = Kernel::clone(&kernel);
        used.resources.retain(|resource| resource.used);
        let here = |cause| Error { cause, kernel: kernel.location.clone().map(Box::new) };
        let built = self.gpu.pipeline(used).map_err(here)?;
        let pipeline = Arc::new(Pipeline { source, kernel, built, kept: OnceLock::new() });
        self.pipelines.push(Arc::clone(&pipeline));
        Ok(pipeline)
    }
}

impl Run {
    /// A run on a GPU that wgpu does not reach, such as a browser's.
    pub fn elsewhere(
        device: String,
        results: Vec<Option<Vec<u8>>>,
        frames: Vec<(usize, Vec<u8>)>,
    ) -> Self {
        let (dispatches, details, snapshots) = Default::default();
        Self { device, heading: "GPU", results, frames, dispatches, details, snapshots }
    }

    /// The simulator's reports.
    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.dispatches.iter().map(|dispatched| &dispatched.report)
    }

    /// Whether the simulator gave up on a pass, so that the results mean nothing.
    pub fn was_stopped(&self) -> bool {
        self.reports().any(was_stopped)
    }

    /// The faults that the simulator saw, in words.
    pub fn findings(&self, job: &Job) -> Vec<Finding> {
        faults::in_dispatches(self.records(job)).into_iter().map(|it| it.finding).collect()
    }

    /// The kernel of each pass that ran on the simulator, with all that the simulator saw.
    pub(crate) fn records<'a>(
        &'a self,
        job: &'a Job,
    ) -> impl Iterator<Item = (&'a Kernel, &'a Report, &'a Details)> {
        let passes = job.passes.iter().zip(self.reports()).zip(&self.details);
        passes.map(|((pass, report), details)| (&*pass.kernel, report, details))
    }
}

fn was_stopped(report: &Report) -> bool {
    let mut faults = report.findings.iter().map(|finding| &finding.fault);
    faults.any(|fault| matches!(fault, Fault::StepLimit { .. } | Fault::Unsupported { .. }))
}

impl Uploaded {
    /// Records all of the job's dispatches.
    pub fn record(&self, commands: &mut Commands) -> gpu_core::Result<()> {
        self.passes.iter().try_for_each(|pass| self.dispatch(pass, commands))
    }

    /// Copies `bytes` to the resource that has this index before the first pass.
    pub fn write(&self, resource: usize, bytes: &[u8]) -> gpu_core::Result<()> {
        match &self.memory[resource] {
            Memory::Buffer(buffer, _) => self.gpu.write(buffer, &words(bytes)),
            Memory::Texture(texture) => self.gpu.write_texture(texture, bytes),
            Memory::Sampler(_) => Ok(()),
        }
    }

    /// Submits `commands`, waits, and fills each of `results` from the resource whose index it
    /// has. Each is as long as that resource.
    pub fn finish(
        &self,
        mut commands: Commands,
        results: &mut [(usize, &mut Vec<u8>)],
    ) -> gpu_core::Result<()> {
        let mut copies = Vec::new();
        for (index, _) in results.iter() {
            copies.push(match &self.memory[self.names[*index]] {
                Memory::Buffer(buffer, _) => Some(commands.copy_back(buffer)?),
                _ => None,
            });
        }
        self.gpu.submit(commands)?;
        self.gpu.wait()?;
        for ((index, bytes), copy) in results.iter_mut().zip(copies) {
            match (copy, bytemuck::try_cast_slice_mut(bytes)) {
                (Some(copy), Ok(words)) => copy.read_into(words)?,
                _ => **bytes = self.read_memory(self.names[*index])?,
            }
        }
        Ok(())
    }

    /// Waits for the device, and reads the results back.
    pub fn read(&self) -> gpu_core::Result<Run> {
        let results = self.names.iter().zip(&self.is_result);
        let results = results.map(|(&memory, read)| read.then(|| self.read_memory(memory)));
        Ok(Run {
            device: self.gpu.name(),
            heading: self.gpu.heading(),
            results: results.map(Option::transpose).collect::<Result<_, _>>()?,
            frames: Vec::new(),
            dispatches: Vec::new(),
            details: Vec::new(),
            snapshots: Vec::new(),
        })
    }

    fn run(
        &self,
        settings: &dyn Fn(usize, &[Details]) -> Settings,
        options: &dyn Fn(usize) -> Options,
        watch: bool,
    ) -> gpu_core::Result<Run> {
        let (mut frames, mut dispatches, mut snapshots) = (Vec::new(), Vec::new(), Vec::new());
        let mut all_details = Vec::new();
        for (index, pass) in self.passes.iter().enumerate() {
            if watch {
                let read = |&(global, memory)| Ok((global, self.named_contents(memory)?));
                snapshots.push(pass.globals.iter().map(read).collect::<gpu_core::Result<_>>()?);
            }
            let mut commands = self.gpu.commands();
            self.dispatch(pass, &mut commands)?;
            match self.gpu.simulator_handle() {
                None => self.gpu.submit(commands)?,
                Some(simulator) => {
                    simulator.set_options(pass.pipeline.options(options(index)));
                    let mut settings = settings(index, &all_details);
                    settings.undefined = faults::undefined_in(&pass.pipeline.kernel);
                    simulator.set_settings(settings);
                    self.gpu.submit(commands)?;
                    self.gpu.wait()?;
                    // A dispatch of no workgroups may have no report.
                    let Record { mut report, mut details, .. } =
                        simulator.take_records().pop().unwrap_or_default();
                    pass.pipeline.renumber(&mut report, &mut details);
                    all_details.push(details);
                    let stopped = was_stopped(&report);
                    let slots = pass.globals.iter().map(|&(id, memory)| (id, self.name(memory)));
                    dispatches.push(Dispatched { report, slots: slots.collect() });
                    if stopped {
                        // Each later pass would take just as long to give up.
                        break;
                    }
                }
            }
            frames.extend(pass.frame.map(|memory| self.named_contents(memory)).transpose()?);
        }
        Ok(Run { frames, dispatches, details: all_details, snapshots, ..self.read()? })
    }

    fn bind(&self, pass: &Pass, pipeline: Arc<Pipeline>) -> gpu_core::Result<BoundPass> {
        let (mut push_constants, mut globals, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let mut entries: Vec<(_, &dyn Bindable)> = Vec::new();
        for (declared, binding) in &pass.bindings {
            let declared = &pass.kernel.resources[*declared];
            match (binding, declared.binding) {
                _ if !declared.used => {}
                (&Binding::Resource(index), place) => {
                    globals.push((declared.variable.index() as u32, self.names[index]));
                    entries.extend(place.map(|at| (at, self.memory[self.names[index]].bindable())));
                }
                (Binding::Parameters(bytes), Some(at)) => blocks.push((at, self.block(bytes)?)),
                (Binding::Parameters(bytes), None) => {
                    push_constants = bytemuck::cast_slice(&words(bytes)).to_vec()
                }
            }
        }
        entries.extend(blocks.iter().map(|(place, block)| (*place, block as &dyn Bindable)));
        // The pipeline was built, so its groups are within the device's limit of 8 or fewer.
        let mut groups: [Vec<(u32, &dyn Bindable)>; 8] = Default::default();
        for (place, entry) in entries {
            groups[place.group as usize].push((place.binding, entry));
        }
        let bindings = pipeline.built.bind_groups(&groups.each_ref().map(Vec::as_slice))?;
        let groups = match pass.groups {
            Groups::Indirect(index) => Groups::Indirect(self.names[index]),
            direct => direct,
        };
        Ok(BoundPass { pipeline, bindings, push_constants, groups, globals, frame: None })
    }

    /// A buffer of parameters, which may be bound as a uniform or as storage.
    fn block(&self, bytes: &[u8]) -> gpu_core::Result<wgpu::Buffer> {
        use wgpu::util::{BufferInitDescriptor, DeviceExt};
        let mut bytes = bytes.to_vec();
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        let descriptor =
            BufferInitDescriptor { label: Some("parameters"), contents: &bytes, usage };
        self.gpu.checked(|| self.gpu.device().create_buffer_init(&descriptor))
    }

    fn dispatch(&self, pass: &BoundPass, commands: &mut Commands) -> gpu_core::Result<()> {
        let (kernel, BoundPass { bindings, push_constants, .. }) = (&pass.pipeline.built, pass);
        match pass.groups {
            Groups::Direct(groups) => commands.dispatch(kernel, bindings, push_constants, groups),
            Groups::Indirect(memory) => {
                let Memory::Buffer(groups, _) = &self.memory[memory] else {
                    panic!("an indirect pass names a resource that is not a buffer");
                };
                commands.dispatch_indirect(kernel, bindings, push_constants, groups)
            }
        }
    }

    /// The resource that names some memory after the last pass.
    fn name(&self, memory: usize) -> usize {
        self.names.iter().position(|&named| named == memory).expect("swaps lose no memory")
    }

    fn named_contents(&self, memory: usize) -> gpu_core::Result<(usize, Vec<u8>)> {
        Ok((self.name(memory), self.read_memory(memory)?))
    }

    fn read_memory(&self, memory: usize) -> gpu_core::Result<Vec<u8>> {
        match &self.memory[memory] {
            Memory::Buffer(buffer, bytes) => {
                let mut commands = self.gpu.commands();
                let copy = commands.copy_back(buffer)?;
                self.gpu.submit(commands)?;
                self.gpu.wait()?;
                let mut all = vec![0; 4 * buffer.len()];
                // An allocator's bytes are aligned, so the second copy is all but never needed.
                match bytemuck::try_cast_slice_mut(&mut all) {
                    Ok(words) => copy.read_into(words)?,
                    Err(_) => all = bytemuck::cast_slice(&copy.read()?).to_vec(),
                }
                all.truncate(*bytes);
                Ok(all)
            }
            Memory::Texture(texture) => self.gpu.read_texture(texture),
            Memory::Sampler(_) => Ok(Vec::new()),
        }
    }
}

/// wgpu drops a module's unused global variables, which changes the numbers of the others. Callers
/// only ever see the numbers of the kernel's own module.
impl Pipeline {
    fn options(&self, mut options: Options) -> Options {
        let more = std::mem::replace(&mut options.rules, faults::rules_of(&self.kernel));
        options.rules.plain_accesses.extend(more.plain_accesses);
        options.rules.discarded_reads_allowed |= more.discarded_reads_allowed;
        if let (Traced::Writes(global, _), Some(kept)) = (&mut options.traced, self.kept.get()) {
            *global = kept.iter().position(|own| own == global).map_or(u32::MAX, |at| at as u32);
        }
        options
    }

    fn renumber(&self, report: &mut Report, details: &mut Details) {
        let kept = report.globals.clone();
        report.renumber(&self.kernel.module);
        if self.kept.get().is_none() && !kept.is_empty() {
            let own = |one: &Declaration| report.globals.iter().position(|each| each == one);
            self.kept.get_or_init(|| kept.iter().filter_map(own).map(|at| at as u32).collect());
        }
        let Some(kept) = self.kept.get() else { return };
        if !details.log.entries.is_empty() {
            details.log.renumber(kept);
        }
        for global in details.conflicts.iter_mut().filter_map(|it| it.variable.global.as_mut()) {
            *global = kept.get(*global as usize).copied().unwrap_or(*global);
        }
    }
}

impl Memory {
    fn new(gpu: &Gpu, job: &Job, index: usize) -> gpu_core::Result<Self> {
        let bytes = job.resources[index].contents;
        Ok(match job.resources[index].form {
            Form::Buffer => Self::Buffer(gpu.buffer(&words(bytes))?, bytes.len()),
            Form::Texture(shape) => Self::Texture(gpu.texture(shape, bytes)?),
            Form::Sampler(filter, edges) => {
                let compares = job.passes.iter().flat_map(Pass::bound).any(|(declared, to)| {
                    to == index
                        && matches!(declared.kind, ResourceKind::Sampler { comparison: true })
                });
                let compare = compares.then_some(wgpu::CompareFunction::LessEqual);
                Self::Sampler(gpu.sampler_with(filter, edges, compare)?)
            }
        })
    }

    fn bindable(&self) -> &dyn Bindable {
        match self {
            Self::Buffer(buffer, _) => buffer,
            Self::Texture(texture) => texture,
            Self::Sampler(sampler) => sampler,
        }
    }
}

/// `bytes` as words, with zeros to fill the last. It copies them only if they need that, or are not
/// aligned, which an allocator's are.
fn words(bytes: &[u8]) -> Cow<'_, [u32]> {
    let aligned = bytemuck::try_cast_slice(bytes);
    aligned.map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::Borrowed)
}
