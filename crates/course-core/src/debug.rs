//! What a kernel answer computed in the case that is shown: prints, traces, and the first wrong step.

use std::sync::Arc;

use gpu_core::Gpu;
use gpu_probe::debug::{Error, Part, Report, Request};
use gpu_probe::{Executor, Job};
use gpu_shader::Shader;

use crate::kernel::Jobs;
use crate::{Case, Diagnosis, checkpoint};

/// A [`Report`], with the case that it is about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Debugged {
    /// What was seen.
    pub report: Report,
    /// The case's parameters.
    pub case: String,
}

/// `diagnoses` are those that `case` gave.
pub(crate) fn debug(
    shader: &Shader,
    case: &Arc<Case>,
    diagnoses: &[Diagnosis],
    request: &Request,
) -> Result<Debugged, Error> {
    let mut jobs = Jobs::new(shader);
    let Ok(job) = jobs.job(case) else { return Ok(Debugged::default()) };
    let mut report = Report::new(request);
    report.add(&job, Part::WHOLE, diagnoses)?;
    let is_wrong = |it: &&Diagnosis| it.is_error() && it.finding.code == crate::Code::WrongOutput;
    if let Some(wrong) = diagnoses.iter().find(is_wrong).filter(|_| request.trace.is_none()) {
        // The findings stand without this, so a kernel that cannot be traced only goes without.
        add_wrong_step(&mut report, &mut jobs, (case, &job), wrong).ok();
    }
    Ok(Debugged { report, case: case.describe() })
}

fn add_wrong_step(
    report: &mut Report,
    jobs: &mut Jobs,
    (case, whole): (&Case, &Job),
    wrong: &Diagnosis,
) -> Result<(), Error> {
    let mut executor = Executor::new(&Gpu::simulator().map_err(gpu_probe::Error::from)?);
    // How many dispatches are known to be right.
    let mut right = 0;
    for start in checkpoint::starts(case).map(Arc::new) {
        let (Ok(job), count) = (jobs.job(&start), start.steps.len()) else { break };
        let run = executor.run_under(&job, wrong.conditions)?;
        let Some((resource, index)) = job.reference.as_ref().and_then(|it| it.first_wrong(&run))
        else {
            right += usize::from(right + 1 == count);
            continue;
        };
        let Some(index) = index else { break };
        let mut diagnosis = wrong.clone();
        diagnosis.element =
            Some(executor.trace_element(&job, &run, wrong.conditions, (resource, index))?);
        let (slot, got) =
            (&start.slots[resource], run.results[resource].clone().unwrap_or_default());
        let Some(want) = slot.wanted() else { break };
        let difference = slot.difference(index, &slot.initial.with_bytes(got), want);
        let first = match right + 1 == count {
            true => format!("Dispatch {count} is the first that went wrong. After it,"),
            false => format!("After dispatch {count},"),
        };
        let about = format!("{first} {difference}.");
        return report.add_wrong_step(&job, Part::new(0, false), &diagnosis, Some(about));
    }
    let is_last = right > 0 && right + 1 == case.steps.len();
    let about = is_last.then(|| format!("Dispatch {} is the first that went wrong.", right + 1));
    report.add_wrong_step(whole, Part::WHOLE, wrong, about)
}
