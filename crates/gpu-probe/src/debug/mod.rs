//! Shows what a job computed: its prints, each line that an invocation ran, where a value came
//! from, and what each line costs.
//!
//! A judged run records none of this. The simulator is deterministic, so a [`Debugger`] runs the
//! job again and sees the same. A [`Report`] is what a command shows of that.

mod data;
mod origin;
mod prints;
mod profile;
mod recorder;
mod report;
mod target;
mod text;
mod trace;
pub mod wire;

pub use data::Data;
use gpu_core::Gpu;
pub use gpu_sim::Who;
use gpu_sim::{Details, Fault, Inspection, Options};
pub use origin::Origin;
pub use prints::{Print, Prints};
pub use profile::{LineCost, Profile};
pub use report::{Part, Report, Request};
pub use target::Target;
pub use trace::{Memory, Named, Read, Source, Step, Trace};

use crate::{Code, Conditions, Diagnosis, Executor, Job, Pass, Run};

/// The most prints that are kept.
pub const PRINT_LIMIT: usize = 10_000;
/// The most reads, writes and branches in one trace.
pub const TRACE_LIMIT: usize = 300_000;
/// The most writes by other invocations that are followed to find where a value came from.
pub const WRITE_LIMIT: usize = 1_000_000;

/// Runs one job again and again, on a simulator of its own.
pub struct Debugger<'a> {
    job: &'a Job<'a>,
    conditions: Conditions,
    /// How many dispatches ran before the job, if it is a part of a longer one.
    earlier: usize,
    /// Whether the job is known not to end.
    is_endless: bool,
    /// Runs the kernels as they are judged.
    plain: Executor,
    /// Runs them with their prints and variables.
    traced: Executor,
}

/// Why there is nothing to show.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The simulator refused the job.
    #[error(transparent)]
    Device(#[from] crate::Error),
    /// With its prints and variables, the kernel is beyond the simulator.
    #[error("the simulator cannot trace {0}")]
    Unsupported(String),
    /// The job has no such invocation or element. The text says which it has.
    #[error("{0}")]
    Target(String),
}

impl<'a> Debugger<'a> {
    /// Prepares to repeat the run that gave the first error among `diagnoses`, or else the usual one.
    pub fn new(job: &'a Job<'a>, diagnoses: &[Diagnosis]) -> Result<Self, crate::Error> {
        let error = diagnoses.iter().find(|diagnosis| diagnosis.is_error());
        Self::under(job, diagnoses, error.map(|error| error.conditions).unwrap_or_default())
    }

    /// Prepares to repeat the run with these conditions, of a job that gave `diagnoses`.
    pub fn under(
        job: &'a Job<'a>,
        diagnoses: &[Diagnosis],
        conditions: Conditions,
    ) -> Result<Self, crate::Error> {
        let gpu = Gpu::full_simulator()?;
        let mut errors = diagnoses.iter().filter(|diagnosis| diagnosis.is_error());
        Ok(Self {
            job,
            conditions,
            earlier: 0,
            is_endless: errors.any(|error| error.finding.code == Code::StepLimit),
            plain: Executor::new(&gpu),
            traced: Executor::for_debugging(&gpu),
        })
    }

    /// The steps of some invocations, each given with the index of its pass.
    pub fn record(&mut self, chosen: &[(usize, Who)]) -> Result<Trace, Error> {
        Ok(self.recorded(chosen, WRITE_LIMIT)?.trace)
    }

    fn recorded(
        &mut self,
        chosen: &[(usize, Who)],
        other_writes: usize,
    ) -> Result<recorder::Recorder, Error> {
        let run = self.inspect(&|pass, earlier| {
            let spent = |size: fn(&Details) -> usize| earlier.iter().map(size).sum::<usize>();
            let who = chosen.iter().filter(|(own, _)| *own == pass).map(|&(_, who)| who);
            Inspection::Steps {
                who: who.collect(),
                limit: TRACE_LIMIT.saturating_sub(spent(|it| it.log.size)),
                other_writes: other_writes.saturating_sub(spent(|it| it.log.other_writes)),
            }
        })?;
        Ok(recorder::Recorder::read(self.job, &run, &self.traced, self.labels(&run)))
    }

    /// Runs the kernels with their prints and variables. `inspection` is given the index of each
    /// pass, and what the passes before it showed.
    fn inspect(
        &mut self,
        inspection: &dyn Fn(usize, &[Details]) -> Inspection,
    ) -> Result<Run, Error> {
        let (mut settings, mut options) = (self.conditions.settings(), self.options());
        // Variables take more work than the values that they replace.
        options.work_limit *= if self.is_endless { 1 } else { 4 };
        if let Some(site) = settings.weak_exchange {
            settings.weak_exchange = self.traced.same_statement(self.job, site)?;
        }
        let settings = |pass, earlier: &[Details]| {
            let mut settings = settings.clone();
            settings.inspection = Some(inspection(pass, earlier));
            settings
        };
        let run = self.traced.run_each(self.job, &settings, &|_| options.clone())?;
        let whole = run.reports().zip(&run.details).filter(|(_, it)| it.log.left_out == 0);
        for finding in whole.flat_map(|(report, _)| &report.findings) {
            if let Fault::Unsupported { what, .. } = &finding.fault {
                return Err(Error::Unsupported(what.clone()));
            }
        }
        Ok(run)
    }

    fn labels(&self, run: &Run) -> Vec<Label> {
        let passes = &self.job.passes;
        let has_several = passes.iter().any(|it| it.kernel.name != passes[0].kernel.name);
        let label = |((pass, report), number): ((&Pass, &gpu_sim::Report), usize)| {
            let name = has_several.then(|| format!("`{}`", pass.kernel.name));
            let about = Some(pass.about.clone()).filter(|about| !about.is_empty());
            let workgroup_size = pass.kernel.workgroup_size;
            let title = match name.into_iter().chain(about).collect::<Vec<_>>().join(", ") {
                _ if self.earlier + passes.len() == 1 => String::new(),
                about if about.is_empty() => format!("dispatch {number}"),
                about => format!("dispatch {number} ({about})"),
            };
            Label {
                number,
                title,
                workgroup_size,
                size: report.extent(),
                file: pass.kernel.location.as_ref().map(|location| location.file.clone()),
            }
        };
        passes.iter().zip(run.reports()).zip(self.earlier + 1..).map(label).collect()
    }

    /// A loop that is known to be endless need not run until the simulator is sure of that.
    fn options(&self) -> Options {
        let options = self.conditions.options();
        Options { work_limit: options.work_limit / if self.is_endless { 32 } else { 1 }, ..options }
    }

    /// Runs the kernels as they are judged.
    fn run(&mut self) -> Result<Run, Error> {
        let options = self.options();
        Ok(self.plain.run_with(self.job, &self.conditions.settings(), |_| options.clone())?)
    }
}

/// How to speak of one pass and its invocations.
#[derive(Clone, Debug, Default)]
struct Label {
    /// Counted from 1.
    number: usize,
    /// Such as "dispatch 2 (`mirror`)". Empty in a job of one pass.
    title: String,
    workgroup_size: [u32; 3],
    /// Invocations along each axis.
    size: [u32; 3],
    /// The file of its kernel.
    file: Option<std::path::PathBuf>,
}

impl Label {
    fn invocation(&self, global: [u32; 3]) -> gpu_sim::Invocation {
        let size = self.workgroup_size;
        let (group, local) = (|at: usize| global[at] / size[at], |at: usize| global[at] % size[at]);
        gpu_sim::Invocation { global, group: [0, 1, 2].map(group), local: [0, 1, 2].map(local) }
    }

    fn id(&self, id: [u32; 3]) -> String {
        crate::names::id(id, self.size)
    }
}
