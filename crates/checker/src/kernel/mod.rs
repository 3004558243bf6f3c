//! Kernel exercises: the student writes the shader, and the checker is the host.

mod interface;
mod layout;
mod lost_update;
mod params;
mod program;

use std::sync::Arc;

use gpu_core::{Gpu, wgpu};
use gpu_shader::{ResourceKind, Shader};
use gpu_sim::{AccessKind, Options, Order};
pub use interface::list;
pub use lost_update::with_plain_stores;
pub use params::is_read;
pub use program::{Loaded, Program, Snapshot};

use crate::check::Judged;
use crate::compare::Comparison;
use crate::{Case, Code, Exercise, Finding, Kind, Trial, diagnose, faults};

/// A result whose failure is the student's to mend.
pub type Fallible<T> = Result<T, Box<Finding>>;

/// Subgroup sizes to try besides the default of 32. Real GPUs have each of them.
const OTHER_SUBGROUP_SIZES: [u32; 5] = [4, 8, 16, 64, 128];

/// Accesses to record when looking for the line that wrote a wrong value.
const TRACE_LIMIT: usize = 50_000;

/// What the shader needs and `gpu` lacks, by name.
pub fn missing_feature(gpu: &Gpu, shader: &Shader) -> Option<&'static str> {
    let lacks = |feature| !gpu.device().features().contains(feature);
    let mut resources = shader.kernels.iter().flat_map(|kernel| &kernel.resources);
    if lacks(wgpu::Features::SUBGROUP) && shader.kernels.iter().any(|k| k.uses_subgroups()) {
        Some("subgroup operations")
    } else if lacks(wgpu::Features::IMMEDIATES)
        && resources.any(|resource| matches!(resource.kind, ResourceKind::Immediate { .. }))
    {
        Some("push constants")
    } else {
        None
    }
}

/// Runs the cases in turn, up to the first that does not reach its end.
pub(crate) fn judge(
    exercise: &Exercise,
    shader: &Shader,
    gpu: &Gpu,
    cases: &[Arc<Case>],
) -> Vec<Judged> {
    let mut program = Program::new(gpu, shader);
    let mut all = Vec::new();
    for case in cases {
        let judged = interface::check(exercise, shader, case)
            .and_then(|()| judge_case(&mut program, case, &all))
            .unwrap_or_else(|finding| Judged::from(*finding));
        let ended = judged.trial.is_some();
        all.push(judged);
        if !ended {
            break;
        }
    }
    all
}

fn judge_case(program: &mut Program, case: &Arc<Case>, earlier: &[Judged]) -> Fallible<Judged> {
    let shader = program.shader();
    let trial = program.run(case, &Options::default())?;
    let mut findings = faults::findings(shader, trial.reports());
    if findings.iter().any(faults::stops_dispatch) {
        return Ok(Judged { trial: None, findings });
    }
    let mut earlier = earlier.iter().flat_map(|judged| &judged.findings);
    if let Some(wrong) = trial.comparisons().iter().find(|each| !each.is_right()) {
        if earlier.all(|finding| finding.code != Code::WrongOutput) {
            let finding = wrong_output(program, &trial, wrong, &Options::default())?;
            if findings.is_empty() && depends_on_order(program, &trial, wrong, &finding)? {
                findings.push(faults::order_dependent(wrong.slot.name, None));
            }
            findings.push(finding);
        }
    } else if findings.is_empty() {
        for options in other_conditions(shader, &trial) {
            let other = program.run(case, &options)?;
            let findings = judge_other(program, &other, &options)?;
            if !findings.is_empty() {
                let ended = !findings.iter().any(faults::stops_dispatch);
                return Ok(Judged { trial: ended.then_some(other), findings });
            }
        }
        if trial.reports().any(|report| report.order_may_matter) {
            findings.extend(lost_update::find(program, case)?);
        }
        findings.extend(diagnose::over_budget(&trial));
    }
    Ok(Judged { trial: Some(trial), findings })
}

/// The other ways in which a real GPU might run what the simulator has just run.
pub fn other_conditions(shader: &Shader, trial: &Trial) -> Vec<Options> {
    let mut all = Vec::new();
    if trial.reports().any(|report| report.order_may_matter) {
        all.extend(Order::OTHERS.map(|order| Options { order, ..Options::default() }));
    }
    if !trial.dispatches.is_empty() && shader.kernels.iter().any(|k| k.uses_subgroups()) {
        let sized = |subgroup_size| Options { subgroup_size, ..Options::default() };
        all.extend(OTHER_SUBGROUP_SIZES.map(sized));
    }
    all
}

/// What is wrong under other conditions with a case that was right under the usual ones.
fn judge_other(program: &mut Program, trial: &Trial, options: &Options) -> Fallible<Vec<Finding>> {
    let mut findings = faults::findings(program.shader(), trial.reports());
    let ended = !findings.iter().any(faults::stops_dispatch);
    if let Some(wrong) = trial.comparisons().iter().find(|each| ended && !each.is_right()) {
        findings.push(match options.order {
            Order::LockStep => wrong_output(program, trial, wrong, options)?,
            order => faults::order_dependent(wrong.slot.name, Some(order)),
        });
    }
    if options.order == Order::LockStep {
        for finding in &mut findings {
            finding.mistake = Some("it assumes a subgroup size".into());
            finding.help = "Take the lane, the size and the number of subgroups from their \
                            built-ins, and allow for more subgroups than a subgroup has lanes."
                .into();
            finding.notes.push(format!(
                "This case is right with subgroups of 32, and wrong with subgroups of {}. GPUs \
                 have any power of two from 4 to 128.",
                options.subgroup_size
            ));
        }
    }
    Ok(findings)
}

/// Whether the order is to blame for wrong values: another order gives the right ones, or gives
/// others where `finding` has no better explanation.
fn depends_on_order(
    program: &mut Program,
    trial: &Trial,
    wrong: &Comparison,
    finding: &Finding,
) -> Fallible<bool> {
    let unexplained = finding.mistake.is_none() && !wrong.slot.any_order;
    let conditions = other_conditions(program.shader(), trial);
    for options in conditions.iter().filter(|options| options.order != Order::LockStep) {
        let other = program.run(&trial.case, options)?;
        let differs = other.outputs[wrong.index] != trial.outputs[wrong.index];
        if other.is_right() || (unexplained && differs) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Describes wrong values, and on the simulator finds the line that wrote the first of them.
fn wrong_output(
    program: &mut Program,
    trial: &Trial,
    wrong: &Comparison,
    options: &Options,
) -> Fallible<Finding> {
    let finding = diagnose::wrong_output(trial, wrong, Kind::Kernel);
    let traceable = !trial.dispatches.is_empty() && !wrong.slot.any_order;
    let Some(&item) = wrong.wrong.first().filter(|_| traceable) else { return Ok(finding) };
    let trace_limit = TRACE_LIMIT * 4 / trial.dispatches.len().max(4);
    let traced = program.run(&trial.case, &Options { trace_limit, ..options.clone() })?;
    let stride = match wrong.slot.form {
        crate::case::Form::Buffer => wrong.got.stride,
        _ => 1,
    };
    for dispatched in traced.dispatches.iter().rev() {
        let report = &dispatched.report;
        let write = report.trace.iter().rfind(|event| {
            dispatched.slots.contains(&(event.global, wrong.index))
                && event.access.kind != AccessKind::Read
                && !event.out_of_bounds
                && event.offset as usize / stride == item
        });
        if report.trace_truncated {
            break;
        }
        if let Some(write) = write {
            let kernel = program.shader().kernel(&report.label);
            let location = kernel.and_then(|kernel| kernel.locate(write.access.site.into()));
            let (got, want) = (wrong.got.describe(item), wrong.want.describe(item));
            let place = wrong.slot.place(item);
            let label = format!("this left {got} at {place}, where the CPU has {want}");
            return Ok(diagnose::stored(finding, trial, wrong, item).at(location, label));
        }
    }
    Ok(finding)
}
