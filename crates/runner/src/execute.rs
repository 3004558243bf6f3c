//! A plan as a job, and a run of that job as the plan's own contents.

use std::sync::Arc;

use gpu_core::Gpu;
use gpu_probe::{Binding, Code, Executor, Finding, Form, Groups, Job, NamedResource, Pass, Run};
use gpu_shader::{Kernel, Resource, ResourceKind};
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

/// Refuses a dispatch that no desktop GPU or the simulator would take, before any input is made.
pub(crate) fn check_limits(kernel: &Kernel, groups: [u32; 3]) -> Result<(), Refusal> {
    check_workgroup(kernel)?;
    Ok(invocations(kernel, groups, 1).map(drop).map_err(|why| format!("--groups: {why}"))?)
}

pub(crate) fn check_workgroup(kernel: &Kernel) -> Result<(), Refusal> {
    let (size, most) = (product(kernel.workgroup_size), limits::WORKGROUP_INVOCATIONS);
    if size > most.into() {
        let message = format!("a workgroup of {size} invocations is past the limit of {most}");
        let finding = Finding::new(Code::Unsupported, message, "Use a smaller workgroup size.");
        return Err(finding.at(kernel.location.clone(), "").into());
    }
    Ok(())
}

/// The invocations in a dispatch, if it is within the limits and has `least` groups on each axis.
pub(crate) fn invocations(kernel: &Kernel, groups: [u32; 3], least: u32) -> Result<u64, String> {
    let most = limits::GROUPS_PER_AXIS;
    if let Some(count) = groups.iter().find(|count| !(least..=most).contains(count)) {
        return Err(format!("{count} is outside the limit of {least} to {most} an axis"));
    }
    let (total, most) =
        (product(kernel.workgroup_size) * product(groups), limits::DISPATCH_INVOCATIONS);
    if total > most.into() {
        return Err(format!("{total} invocations is past the limit of {most}"));
    }
    Ok(total as u64)
}

fn product(sides: [u32; 3]) -> u128 {
    sides.into_iter().map(u128::from).product()
}

impl Plan {
    /// The plan as a job of one pass.
    pub fn job(&self) -> Job<'_> {
        let mut pass = Pass::new(Arc::new(self.kernel.clone()), Groups::Direct(self.groups));
        let mut resources = Vec::new();
        for input in &self.inputs {
            let mut declared = self.kernel.resources.iter();
            let declared = declared.position(|each| each.variable == input.resource.variable);
            let binding = match form(input) {
                None => Binding::Parameters(input.contents.bytes().to_vec()),
                Some(form) => {
                    let mut resource =
                        NamedResource::new(&input.label, form, input.contents.bytes());
                    resource.is_result = input.resource.is_writable();
                    resources.push(resource);
                    Binding::Resource(resources.len() - 1)
                }
            };
            pass.bindings.extend(declared.map(|declared| (declared, binding)));
        }
        Job::new(resources, vec![pass])
    }

    /// Runs the plan. `options` apply on the simulator, with the rules of the shader's language.
    pub fn execute(&self, gpu: &Gpu, options: Options) -> gpu_core::Result<Execution> {
        let run = Executor::new(gpu).run(&self.job(), |_| options.clone());
        Ok(self.execution(run.map_err(|error| error.cause)?))
    }

    /// Runs the plan once on a simulator that has a desktop GPU's limits.
    pub fn simulate(&self, options: Options) -> gpu_core::Result<Execution> {
        self.execute(&Gpu::full_simulator()?, options)
    }

    /// A run of [`Plan::job`], with the types that the shader gives to its bytes.
    pub(crate) fn execution(&self, mut run: Run) -> Execution {
        let mut results = run.results.into_iter();
        let changed = self.inputs.iter().map(|input| {
            let bytes = form(input).and_then(|_| results.next()?)?;
            Some(input.contents.with_bytes(bytes))
        });
        let report = run.dispatches.pop().map(|dispatched| dispatched.report);
        Execution { device: run.device, changed: changed.collect(), report }
    }
}

/// What an input is to the device. Parameters belong to a pass, and have no form.
pub(crate) fn form(input: &Input) -> Option<Form> {
    Some(input.contents.form()).filter(|_| !is_block(&input.resource))
}

/// Whether a resource is a uniform block or push constants.
pub(crate) fn is_block(resource: &Resource) -> bool {
    matches!(resource.kind, ResourceKind::Uniform { .. } | ResourceKind::Immediate { .. })
}
