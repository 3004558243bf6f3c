//! The course of one run: the simulator under every condition, and then a GPU.

use gpu_core::{Device, Gpu, Limits, NoDevice};
use gpu_probe::{
    Code, Counter, Diagnosis, Difference, Executor, Finding, Job, Run, Status, Sweep, WhenWrong,
    differences, faults,
};
use gpu_shader::Wording;
use gpu_sim::{Counters, MoreCounters};

use crate::workload::{Place, Swept};
use crate::{Contents, Execution, Plan};

/// What a run showed.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The devices that ran the kernel.
    pub devices: Vec<String>,
    /// The last dispatch that ran to its end.
    pub last: Option<Execution>,
    /// What is wrong, the most useful first.
    pub findings: Vec<Finding>,
    /// What the dispatch cost on the simulator.
    pub counters: Option<Counters>,
    /// Where the GPU's results differ from the simulator's, if both ran.
    pub differences: Option<Vec<Difference>>,
    /// What else the reader should know.
    pub notes: Vec<String>,
}

/// An [`Outcome`], with the exact kind of each finding and the conditions that gave it.
#[derive(Clone, Debug, Default)]
pub struct Examination {
    /// The outcome. Its findings are those of the diagnoses that are [listed](Diagnosis::listed).
    pub outcome: Outcome,
    /// The last run that reached its end. [`Plan::examine`] moves it into the outcome.
    pub run: Option<Run>,
    diagnoses: Vec<Diagnosis>,
    /// Where in a workload each of `diagnoses` was made.
    pub(crate) places: Vec<Option<Place>>,
    /// The costs that the outcome's counters have no field for.
    pub(crate) more_counters: Option<MoreCounters>,
}

impl From<Finding> for Outcome {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::default() }
    }
}

impl From<Outcome> for Examination {
    fn from(outcome: Outcome) -> Self {
        let places = vec![None; outcome.findings.len()];
        Self { diagnoses: outcome.diagnoses(), outcome, run: None, places, more_counters: None }
    }
}

/// Runs a plan on the devices that `device` names.
pub fn run(plan: &Plan, device: Device) -> Result<Outcome, NoDevice> {
    Ok(plan.examine(device)?.outcome)
}

/// Runs a job on the devices that `device` names.
pub fn examine(job: &Job, device: Device) -> Result<Examination, NoDevice> {
    examine_with(job, device, |gpu| {
        let Sweep { usual, mut diagnoses, .. } =
            Executor::new(gpu).sweep(job, WhenWrong::Diagnose)?;
        diagnoses.iter_mut().for_each(|diagnosis| reword(diagnosis, job));
        let run = Some(usual).filter(|run| !run.was_stopped());
        let counters = total(run.iter().flat_map(Run::reports).map(|report| &report.counters));
        let diagnoses = diagnoses.into_iter().map(|diagnosis| (diagnosis, None)).collect();
        let more_counters = run.iter().fold(MoreCounters::default(), plus);
        Ok(Swept { run, diagnoses, counters, more_counters, notes: Vec::new() })
    })
}

/// As [`examine`], where `sweep` does the work on each device. `job` has each kernel and resource.
pub(crate) fn examine_with(
    job: &Job,
    device: Device,
    sweep: impl FnMut(&Gpu) -> Result<Swept, gpu_probe::Error>,
) -> Result<Examination, NoDevice> {
    let mut examination = on_devices(job, device, sweep)?;
    let kernels = job.passes.iter().map(|pass| &*pass.kernel);
    let mut warnings = Diagnosis::of_kernels(kernels);
    warnings.retain(|warning| !warning.is_shown_by(examination.diagnoses()));
    warnings.extend(crate::portable::warnings(job));
    for mut warning in warnings {
        job.excuse(&mut warning);
        examination.add(warning);
    }
    Ok(examination)
}

fn on_devices(
    job: &Job,
    device: Device,
    mut sweep: impl FnMut(&Gpu) -> Result<Swept, gpu_probe::Error>,
) -> Result<Examination, NoDevice> {
    // A GPU that was asked for is missed at once. Otherwise a driver loads only for a clean kernel.
    let required = if device == Device::Auto { None } else { device.open(Limits::Adapter)? };
    let mut examination = Examination::default();
    if !device.simulates() {
        examination.outcome.notes.push(Device::UNCHECKED.into());
    } else if let Err(error) = Gpu::full_simulator()
        .map_err(Into::into)
        .and_then(|it| sweep(&it).map(|swept| examination.take(job, &it, swept)))
    {
        let named = job.passes.iter().find_map(|pass| faults::lacking(&pass.kernel));
        examination.add_on("simulator", named.unwrap_or_else(|| rejected(error)).into());
    }
    if examination.outcome.status() != Status::Pass {
        return Ok(examination);
    }
    let gpu = if device == Device::Auto { device.open(Limits::Adapter)? } else { required };
    let Some(gpu) = gpu else { return Ok(examination) };
    match sweep(&gpu) {
        Ok(swept) => examination.take(job, &gpu, swept),
        Err(error) if device.simulates() => {
            let why = match error.cause {
                gpu_core::Error::Validation(why) => why,
                other => other.to_string(),
            };
            examination.outcome.notes.push(format!(
                "{} cannot run this kernel, so the simulator's result is used: {}",
                gpu.name(),
                cause(&why)
            ));
        }
        Err(error) => examination.add_on(&gpu.name(), rejected(error).into()),
    }
    Ok(examination)
}

impl Plan {
    /// As [`run`], with every warning, and the conditions of each finding.
    pub fn examine(&self, device: Device) -> Result<Examination, NoDevice> {
        let mut examination = examine(&self.job(), device)?;
        examination.outcome.last = examination.run.take().map(|run| self.execution(run));
        examination.outcome.notes.splice(..0, self.notes.iter().cloned());
        Ok(examination)
    }
}

impl Outcome {
    /// `Pass` when there is no finding but warnings.
    pub fn status(&self) -> Status {
        Status::of(&self.findings)
    }

    /// What the input at `index` holds at the end, if the kernel had one.
    pub fn contents<'a>(&'a self, plan: &'a Plan, index: usize) -> Option<&'a Contents> {
        Some(self.last.as_ref()?.changed[index].as_ref().unwrap_or(&plan.inputs[index].contents))
    }

    pub(crate) fn diagnoses(&self) -> Vec<Diagnosis> {
        self.findings.iter().cloned().map(Diagnosis::from).collect()
    }
}

impl Examination {
    /// Every error and warning, the most useful first.
    pub fn diagnoses(&self) -> &[Diagnosis] {
        &self.diagnoses
    }

    /// Adds a diagnosis.
    pub fn add(&mut self, diagnosis: impl Into<Diagnosis>) {
        self.add_at(diagnosis.into(), None);
    }

    fn add_at(&mut self, diagnosis: Diagnosis, place: Option<Place>) {
        self.outcome.findings.extend(diagnosis.listed().cloned());
        let index = diagnosis.place_among(&self.diagnoses);
        self.diagnoses.insert(index, diagnosis);
        self.places.insert(index, place);
    }

    /// Gives `file` to each finding that has no line and no file.
    pub fn set_file(&mut self, file: &std::path::Path) {
        let own = self.diagnoses.iter_mut().map(|diagnosis| &mut diagnosis.finding);
        for finding in own.chain(&mut self.outcome.findings) {
            finding.file.get_or_insert_with(|| file.into());
        }
    }

    fn add_on(&mut self, device: &str, mut diagnosis: Diagnosis) {
        diagnosis.finding.device = Some(device.into());
        self.add(diagnosis);
    }

    /// Adds what a device showed.
    fn take(&mut self, job: &Job, gpu: &Gpu, swept: Swept) {
        self.outcome.devices.push(gpu.name());
        for (mut diagnosis, place) in swept.diagnoses {
            let finding = &mut diagnosis.finding;
            finding.device = Some(gpu.name());
            if finding.code == Code::WrongOutput && self.run.is_some() {
                let only = format!("This is on {}. The simulator's values are right.", gpu.name());
                finding.notes.insert(0, only);
                finding.help = "If the difference is small, this GPU rounds in another way. If it \
                                is large, look at each warning and each allowed finding."
                    .into();
            }
            self.add_at(diagnosis, place);
        }
        self.outcome.notes.extend(swept.notes);
        if let Some(run) = swept.run {
            self.outcome.counters = swept.counters.or(self.outcome.counters);
            self.more_counters = swept.counters.map(|_| swept.more_counters).or(self.more_counters);
            self.outcome.differences = self.run.take().map(|last| differences(job, &last, &run));
            self.run = Some(run);
        }
    }
}

/// Puts the advice of a diagnosis into the language of its pass.
pub(crate) fn reword(diagnosis: &mut Diagnosis, job: &Job) {
    if let Some(pass) = job.passes.get(diagnosis.pass.unwrap_or(0)) {
        diagnosis.reword(&Wording::of(&pass.kernel));
    }
}

/// The counters of several dispatches as one, if there are any.
pub(crate) fn total<'a>(all: impl Iterator<Item = &'a Counters>) -> Option<Counters> {
    let all: Vec<_> = all.collect();
    let over = |counter: Counter| counter.over(all.iter().copied());
    (!all.is_empty()).then(|| Counters {
        invocations: over(Counter::Invocations),
        steps: over(Counter::Steps),
        storage_reads: over(Counter::StorageReads),
        storage_writes: over(Counter::StorageWrites),
        busiest_accesses: over(Counter::BusiestAccesses),
        transactions: over(Counter::Transactions),
        bank_conflicts: over(Counter::BankConflicts),
        storage_atomics: over(Counter::StorageAtomics),
        atomic_contention: over(Counter::AtomicContention),
    })
}

/// `sum` with the costs of each dispatch of `run` added.
pub(crate) fn plus(mut sum: MoreCounters, run: &Run) -> MoreCounters {
    for more in run.details.iter().map(|details| details.counters) {
        sum.idle_steps += more.idle_steps;
        sum.storage_loads += more.storage_loads;
        sum.workgroup_reads += more.workgroup_reads;
        sum.workgroup_writes += more.workgroup_writes;
        sum.flops += more.flops;
    }
    sum
}

/// The shader has been validated, so what wgpu rejects is a feature or a limit.
pub(crate) fn rejected(error: gpu_probe::Error) -> Finding {
    let gpu_core::Error::Validation(why) = error.cause else { return error.cause.into() };
    let help = "With `--device sim`, `run` takes 32-bit numbers, `f16` and cooperative matrices, and \
                in a workgroup up to 1024 invocations and 32 KiB.";
    Finding::new(Code::Unsupported, format!("the device cannot run this: {}", cause(&why)), help)
        .at(error.kernel.map(|location| *location), "in this kernel")
        .note(why)
}

/// wgpu lists its causes from the outside in.
fn cause(why: &str) -> &str {
    why.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or(why)
}
