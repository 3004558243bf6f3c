//! The course of one run: the simulator, its other orders, and then a GPU.

use checker::{Code, Device, Finding, NoDevice, Severity, Status, faults};
use gpu_core::{Choice, Gpu, Limits};
use gpu_sim::{Counters, Options, Order};

use crate::{Contents, Execution, Plan, Value};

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

/// A resource that two dispatches left with different contents.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The resource.
    pub name: String,
    /// How many of its numbers differ.
    pub count: usize,
    /// The index of the first that does.
    pub index: usize,
    /// That number after the earlier dispatch, and after the later one.
    pub values: [Value; 2],
}

impl From<Finding> for Outcome {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::default() }
    }
}

/// Runs a plan on the devices that `device` names.
pub fn run(plan: &Plan, device: Device) -> Result<Outcome, NoDevice> {
    // A GPU that was asked for is missed at once. Otherwise a driver loads only for a clean kernel.
    let required = if device == Device::Auto { None } else { device.open(Limits::Adapter)? };
    let mut outcome = Outcome { notes: plan.notes.clone(), ..Outcome::default() };
    if !device.simulates() {
        outcome.notes.push(Device::UNCHECKED.into());
    } else if let Err(error) = outcome.simulate(plan) {
        let named = faults::beyond_simulator(&plan.shader);
        outcome.add("simulator", named.unwrap_or_else(|| rejected(plan, error)));
    }
    if outcome.status() != Status::Pass {
        return Ok(outcome);
    }
    let gpu = if device == Device::Auto { device.open(Limits::Adapter)? } else { required };
    let Some(gpu) = gpu else { return Ok(outcome) };
    match plan.execute(&gpu, Options::default()) {
        Ok(execution) => {
            outcome.devices.push(gpu.name());
            outcome.differences =
                outcome.last.as_ref().map(|last| differences(plan, last, &execution));
            outcome.last = Some(execution);
        }
        Err(gpu_core::Error::Validation(why)) if device.simulates() => outcome.notes.push(format!(
            "{} cannot run this kernel, so the simulator's result stands: {}",
            gpu.name(),
            cause(&why)
        )),
        Err(error) => outcome.add(&gpu.name(), rejected(plan, error)),
    }
    Ok(outcome)
}

impl Plan {
    /// Runs the plan once on a simulator that has a desktop GPU's limits.
    pub fn simulate(&self, options: Options) -> gpu_core::Result<Execution> {
        self.execute(&Gpu::request(Choice::Simulator, Limits::Adapter)?, options)
    }
}

impl Outcome {
    /// `Pass` when there is no finding but warnings.
    pub fn status(&self) -> Status {
        let mut errors = self.findings.iter().filter(|each| each.severity == Severity::Error);
        match errors.clone().any(|error| error.code.blames_answer()) {
            true => Status::Fail,
            false => errors.next().map_or(Status::Pass, |_| Status::Error),
        }
    }

    /// What the input at `index` holds at the end, if the kernel had one.
    pub fn contents<'a>(&'a self, plan: &'a Plan, index: usize) -> Option<&'a Contents> {
        Some(self.last.as_ref()?.changed[index].as_ref().unwrap_or(&plan.inputs[index].contents))
    }

    fn add(&mut self, device: &str, finding: Finding) {
        self.findings.push(Finding { device: Some(device.into()), ..finding });
    }

    fn simulate(&mut self, plan: &Plan) -> gpu_core::Result<()> {
        let first = plan.simulate(Options::default())?;
        self.devices.push(first.device.clone());
        for finding in faults::findings(&plan.shader, first.report.iter()) {
            self.add(&first.device, finding);
        }
        if self.findings.iter().any(faults::stops_dispatch) {
            return Ok(());
        }
        self.counters = first.report.as_ref().map(|report| report.counters);
        if self.findings.is_empty() && first.report.iter().any(|report| report.order_may_matter) {
            for finding in other_orders(plan, &first)? {
                self.add(&first.device, finding);
            }
        }
        self.last = Some(first);
        Ok(())
    }
}

/// The faults in the first other order that has any, or else a warning for each changed resource.
fn other_orders(plan: &Plan, first: &Execution) -> gpu_core::Result<Vec<Finding>> {
    let mut changed: Vec<(Difference, Order)> = Vec::new();
    for order in Order::OTHERS {
        let other = plan.simulate(Options { order, ..Options::default() })?;
        let faults = faults::findings(&plan.shader, other.report.iter());
        if !faults.is_empty() {
            let note = "This happens only when the invocations run in another order, as they may.";
            return Ok(faults.into_iter().map(|finding| finding.note(note)).collect());
        }
        for new in differences(plan, first, &other) {
            if changed.iter().all(|(old, _)| old.name != new.name) {
                changed.push((new, order));
            }
        }
    }
    let warning = |(Difference { name, index, values: [a, b], .. }, order): (Difference, Order)| {
        let finding = faults::order_dependent(&name, Some(order))
            .note(format!("Number {index} of `{name}` is {a} in one order and {b} in the other."))
            .note("That is harmless if any order will do, as when appending to a list.");
        Finding { severity: Severity::Warning, ..finding }
    };
    Ok(changed.into_iter().map(warning).collect())
}

fn differences(plan: &Plan, earlier: &Execution, later: &Execution) -> Vec<Difference> {
    // Filtering is good to about one level in 255, and so is what an 8-bit texel keeps.
    let samples = plan.inputs.iter().any(|input| matches!(input.contents, Contents::Sampler(..)));
    let all = plan.inputs.iter().zip(earlier.changed.iter().zip(&later.changed));
    let differing = all.filter_map(|(input, (a, b))| {
        let (a, b) = a.as_ref().zip(b.as_ref()).filter(|(a, b)| a.bytes() != b.bytes())?;
        let slack = if samples || matches!(a, Contents::Texture(_)) { 1.0 / 255.0 } else { 0.0 };
        let pairs = a.values().zip(b.values()).enumerate();
        let mut unlike = pairs.filter(|(_, (a, b))| !a.is_like(*b, slack));
        let (index, (a, b)) = unlike.next()?;
        let name = input.label.clone();
        Some(Difference { name, count: 1 + unlike.count(), index, values: [a, b] })
    });
    differing.collect()
}

/// The shader has been validated, so what wgpu rejects is a feature or a limit.
pub(crate) fn rejected(plan: &Plan, error: gpu_core::Error) -> Finding {
    let gpu_core::Error::Validation(why) = error else { return error.into() };
    let help = "`run` takes 32-bit numbers, and in a workgroup up to 1024 invocations and 32 KiB.";
    Finding::new(Code::Unsupported, format!("the device cannot run this: {}", cause(&why)), help)
        .at(plan.kernel.location.clone(), "in this kernel")
        .note(why)
}

/// wgpu lists its causes from the outside in.
fn cause(why: &str) -> &str {
    why.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or(why)
}
