//! Host exercises: the student writes a Rust function, which runs in a child process.

mod builder;
mod cache;
mod executable;
mod failure;
mod libraries;
mod linked;
mod rustc;
mod slips;
mod text;
mod wgpu_errors;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use builder::Sources;
pub use builder::{Builder, Confine, Stage};
use course_core::{CaseResult, Costs, diagnose, method};
use executable::Executable;
use gpu_core::Gpu;
use gpu_shader::{Shader, Source};
use host_harness::protocol::{self, Cause, Files, Job, Outcome, Progress, Setup};
pub use libraries::Libraries;
pub use linked::Linked;
use sandbox::End;
use text::AnswerText;

use crate::{
    Assessment, Case, Code, Dispatched, Exercise, Finding, Kind, Status, Trial, faults, kernel,
};

/// The most that is read of any file that the program leaves.
const FILE_BYTES: u64 = 64 << 20;

/// How much is kept of what the program prints.
const PRINTED_CHARS: usize = 2000;

/// How many cases run a second time, with dispatches that do nothing.
const RERUNS: usize = 2;

/// Whether the answer's dispatches run.
#[derive(Clone, Copy, PartialEq)]
enum Dispatches {
    Run,
    Withheld,
}

/// A compiled host answer.
pub(crate) struct Program {
    builder: Arc<Builder>,
    executable: Executable,
    /// Takes its place if it does not start with the shared library.
    whole: OnceLock<Executable>,
    sources: Sources,
    /// The supplied kernel.
    source: Source,
    kernel: Shader,
}

impl Program {
    /// Runs the program through the cases, and adds what they show and what it printed.
    pub(crate) fn judge(
        &self,
        exercise: &Exercise,
        gpu: &Gpu,
        cases: &[Arc<Case>],
        assessment: &mut Assessment,
    ) {
        let failed = |error| (vec![self.builder.machine_failed(error).into()], String::new());
        let mut ran = self.run(gpu, cases, Dispatches::Run);
        if self.executable().needs_whole_link() {
            match self.builder.link_whole(&self.sources) {
                Ok(whole) => drop(self.whole.set(whole)),
                Err(findings) => return findings.into_iter().for_each(|it| assessment.add(it)),
            }
            ran = self.run(gpu, cases, Dispatches::Run);
        }
        let (results, printed) = ran.unwrap_or_else(failed);
        assessment.verdict.printed = printed;
        assessment.add_results(exercise, gpu, cases, results);
        if assessment.verdict.status == Status::Pass && gpu.simulator_handle().is_some() {
            match self.is_right_without_dispatches(gpu, cases) {
                Ok(true) => assessment.add(method::host::dispatches_unused()),
                Ok(false) => {}
                Err(error) => assessment.add(self.builder.machine_failed(error)),
            }
        }
    }

    fn executable(&self) -> &Executable {
        self.whole.get().unwrap_or(&self.executable)
    }

    fn is_right_without_dispatches(&self, gpu: &Gpu, cases: &[Arc<Case>]) -> io::Result<bool> {
        let telling = cases.iter().rev().filter(|case| method::host::needs_dispatches(case));
        let telling: Vec<_> = telling.take(RERUNS).cloned().collect();
        if telling.is_empty() {
            return Ok(false);
        }
        let (results, _) = self.run(gpu, &telling, Dispatches::Withheld)?;
        Ok(results.iter().all(|result| result.trial.as_ref().is_some_and(Trial::is_right)))
    }

    pub(crate) fn missing_feature(&self, gpu: &Gpu) -> Option<&'static str> {
        kernel::missing_feature(gpu, &self.kernel)
    }

    fn run(
        &self,
        gpu: &Gpu,
        cases: &[Arc<Case>],
        dispatches: Dispatches,
    ) -> io::Result<(Vec<CaseResult>, String)> {
        let scratch = cache::scratch(&self.builder.cache)?;
        let folder = scratch.path();
        let (device, stage) = match gpu.simulator_handle() {
            Some(_) => (protocol::Device::Simulator, Stage::Simulate),
            None => (protocol::Device::Driver, Stage::Drive),
        };
        let setups =
            cases.iter().enumerate().map(|(i, case)| send(case, &Files { folder, case: i }));
        let setups = setups.collect::<io::Result<_>>()?;
        let job = Job { device, kernel: self.source.text.clone(), cases: setups };
        fs::write(folder.join(protocol::JOB), serde_json::to_vec(&job)?)?;
        if dispatches == Dispatches::Withheld {
            fs::write(folder.join(protocol::NO_DISPATCHES), [])?;
        }

        let sent = sent_files(folder, cases, dispatches);

        let command = self.executable().command(self.builder.confine.is_some());
        let finished = self.builder.start(stage, folder, command, &self.builder.limits);
        let finished = finished.inspect_err(|_| self.executable().discard())?;
        let (progress, stderr) = Progress::read(&String::from_utf8_lossy(&finished.stderr));
        let printed = String::from_utf8_lossy(&finished.stdout).into_owned() + &stderr;

        // Nothing that went wrong with the cache may be taken for a fault of the answer.
        if !sent.iter().all(|file| file.exists()) || !self.executable().is_whole() {
            return Err(builder::deleted());
        }
        let broken = |message: String| io::Error::new(io::ErrorKind::InvalidData, message);
        match (&progress, finished.end) {
            (Progress::Failed(cause), _) => return Err(broken(cause.clone())),
            (Progress::NotBegun, end @ End::Exited(_)) => {
                self.executable().discard();
                let said: String = printed.chars().take(PRINTED_CHARS).collect();
                let message = format!("the program {end} before it called the answer. {said}");
                return Err(broken(message.trim_end().into()));
            }
            _ => {}
        }

        let mut all = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let files = Files { folder, case: index };
            let outcome = match read(&files.outcome()) {
                Err(_) if progress != Progress::Ended => Vec::new(),
                outcome => outcome?,
            };
            let result = match serde_json::from_slice(&outcome) {
                Ok(outcome) => self.judge_case(gpu, case, outcome, &files)?,
                Err(_) => {
                    failure::stopped(finished.end, &printed, stage, &self.sources.answer).into()
                }
            };
            let ended = result.trial.is_some();
            all.push(result);
            if !ended {
                break;
            }
        }
        let mut shown: String = printed.chars().take(PRINTED_CHARS).collect();
        if shown.len() < printed.len() {
            shown.push_str("\n... and more");
        }
        Ok((all, shown))
    }

    fn judge_case(
        &self,
        gpu: &Gpu,
        case: &Arc<Case>,
        outcome: Outcome,
        files: &Files,
    ) -> io::Result<CaseResult> {
        let dispatched = |report| Dispatched { report, slots: Vec::new() };
        let mut trial = Trial {
            case: Arc::clone(case),
            device: gpu.name(),
            heading: gpu.heading(),
            outputs: vec![None; case.slots.len()],
            frames: Vec::new(),
            dispatches: outcome.reports.into_iter().map(dispatched).collect(),
        };
        let refusals = [Cause::TooManyGroups, Cause::Returned, Cause::Rejected];
        match (outcome.failure, case.refusal) {
            (Some(failure), Some(_)) if refusals.contains(&failure.cause) => {
                return Ok(CaseResult::new(trial, Vec::new()));
            }
            (Some(failure), _) => {
                return Ok(failure::describe(&failure, &self.sources.answer).into());
            }
            (None, Some(mistake)) => {
                let message = "the function returned a result, where it should return an error";
                return Ok(Finding::new(Code::WrongOutput, message, "").caused_by(mistake).into());
            }
            (None, None) => {}
        }
        for (slot, output) in case.slots.iter().zip(&mut trial.outputs) {
            if slot.expected.is_some() {
                *output = Some(slot.initial.with_bytes(read(&files.output(slot.name))?));
            }
        }

        let mut findings = faults::findings(&self.kernel, trial.reports());
        let details: Vec<gpu_sim::Details> =
            serde_json::from_slice(&read(&files.details())?).unwrap_or_default();
        let costs = Costs::of(trial.reports(), &details);
        let dispatches = trial.reports().zip(&details);
        let mut bad_values = gpu_probe::faults::bad_values(
            dispatches.map(|(report, details)| (&self.kernel.kernels[0], report, details)),
        );
        for finding in findings.iter_mut().chain(bad_values.iter_mut().map(|it| &mut it.finding)) {
            finding.mistake = None;
            finding.help = "This kernel is supplied, and is right. Check what your code gives it: \
                            the buffers and their lengths, the parameters and their order, and \
                            the number of groups."
                .into();
        }
        let written = read(&files.written())?;
        let is_right = trial.is_right();
        // They tell a wrong value that the kernel wrote from one that it never reached.
        if !is_right && let Some(last) = trial.dispatches.last_mut() {
            last.report.written = bytemuck::pod_collect_to_vec(&written);
        }
        match if is_right { None } else { trial.first_wrong() } {
            // The wrong values say more of the host than a fault in its kernel does.
            Some(wrong) => findings.insert(0, diagnose::wrong_output(&trial, &wrong, Kind::Host)),
            None if gpu.simulator_handle().is_none() => {}
            None => match method::host::work_on_the_cpu(&trial, &written) {
                Some(finding) => findings.push(finding),
                None => findings.extend(diagnose::over_budgets(&trial.case, costs)),
            },
        }
        let mut result = CaseResult::new(trial, findings);
        result.diagnoses.extend(bad_values);
        result.costs = costs;
        Ok(result)
    }
}

/// Writes a case's inputs, and returns the rest of it.
fn send(case: &Case, files: &Files) -> io::Result<Setup> {
    for slot in &case.slots {
        fs::write(files.input(slot.name), &slot.initial.bytes)?;
    }
    let params = case.params.iter().map(|(name, value)| ((*name).into(), value.bytes.clone()));
    Ok(Setup { params: params.collect(), max_groups: case.max_groups })
}

/// The files that the program is given.
fn sent_files(folder: &Path, cases: &[Arc<Case>], dispatches: Dispatches) -> Vec<PathBuf> {
    let mut sent = vec![folder.join(protocol::JOB)];
    sent.extend((dispatches == Dispatches::Withheld).then(|| folder.join(protocol::NO_DISPATCHES)));
    for (index, case) in cases.iter().enumerate() {
        sent.extend(case.slots.iter().map(|slot| Files { folder, case: index }.input(slot.name)));
    }
    sent
}

/// A file that the program must have left. It is the student's to spoil, so anything there but a
/// plain file is taken as empty.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let about = path.symlink_metadata().map_err(|_| builder::deleted())?;
    let mut bytes = Vec::new();
    if about.is_file() {
        bytes.reserve(about.len().min(FILE_BYTES) as usize);
        fs::File::open(path)?.take(FILE_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
