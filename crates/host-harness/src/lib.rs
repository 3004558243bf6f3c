//! The program around a student's host function, and the files that it shares with the checker.
//!
//! A host exercise has a harness, `lessons/NN-name/host/ID.rs`, which the checker compiles with
//! the student's file as the module `answer`:
//!
//! ```no_run
//! # mod answer { pub fn double(_: &gpu_core::Gpu, _: &gpu_core::Kernel, x: &[f32]) -> gpu_core::Result<Vec<f32>> { Ok(x.into()) } }
//! host_harness::serve(|gpu, case| {
//!     let y = answer::double(gpu, &case.kernel(gpu)?, &case.input("x"))?;
//!     case.output("y", &y)
//! });
//! ```

mod failure;
pub mod protocol;

use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use bytemuck::Pod;
use gpu_core::{Choice, Gpu, Kernel, Limits};
use gpu_sim::{Options, Withheld};
pub use protocol::Failure;
use protocol::{Cause, Device, Files, Job, Outcome, Progress, Setup};

/// What a harness returns for one case.
pub type Result = std::result::Result<(), Failure>;

/// How many accesses of each dispatch are traced in the first case, which is tiny.
const TRACED_ACCESSES: usize = 256;

/// One case, as a harness sees it.
pub struct Case<'a> {
    wgsl: &'a str,
    /// The same text, once it has been parsed for any case.
    parsed: &'a OnceLock<gpu_shader::Kernel>,
    setup: &'a Setup,
    files: Files<'a>,
}

impl Case<'_> {
    /// The text of the supplied kernel.
    pub fn wgsl(&self) -> &str {
        self.wgsl
    }

    /// The supplied kernel on `gpu`, as [`Gpu::kernel`] gives it. All cases share one parse.
    pub fn kernel(&self, gpu: &Gpu) -> gpu_core::Result<Kernel> {
        if let Some(parsed) = self.parsed.get() {
            return gpu.pipeline(parsed.clone());
        }
        let kernel = gpu.kernel(self.wgsl)?;
        self.parsed.get_or_init(|| kernel.shader().clone());
        Ok(kernel)
    }

    /// The parameter called `name`.
    pub fn param<T: Pod>(&self, name: &str) -> T {
        bytemuck::pod_read_unaligned(&self.setup.params[name])
    }

    /// What the resource called `name` starts with.
    pub fn input<T: Pod>(&self, name: &str) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.input_bytes(name))
    }

    fn input_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.files.input(name)).unwrap_or_else(|error| {
            panic!("{}", failed(format!("the input `{name}` could not be read: {error}")))
        })
    }

    /// Hands the checker the answer's values for the resource called `name`.
    pub fn output<T: Pod>(&self, name: &str, values: &[T]) -> Result {
        self.output_bytes(name, bytemuck::cast_slice(values))
    }

    fn output_bytes(&self, name: &str, bytes: &[u8]) -> Result {
        fs::write(self.files.output(name), bytes).map_err(|error| Failure {
            cause: Cause::Machine,
            message: failed(format!("the result could not be saved: {error}")),
            line: None,
        })
    }
}

/// Tells the checker that the answer is not to blame for what follows, and returns the message.
fn failed(message: String) -> String {
    Progress::Failed(message.clone()).tell();
    message
}

/// How many results have been read back from `gpu`. Only the simulator also sees those that are
/// read through plain wgpu.
pub fn readbacks(gpu: &Gpu) -> gpu_core::Result<u64> {
    let asked = gpu.stopwatch()?.stop()?.before.readbacks;
    Ok(gpu.simulator_handle().map_or(asked, gpu_sim::Handle::readbacks))
}

/// Calls `harness` on each case of the job in the current folder.
pub fn serve(harness: impl Fn(&Gpu, &Case) -> Result) {
    serve_here(&harness);
}

/// It is not generic, so it is not compiled again with each answer.
fn serve_here(harness: &dyn Fn(&Gpu, &Case) -> Result) {
    Progress::Begun.tell();
    match std::env::current_dir().and_then(|folder| serve_in(&folder, harness)) {
        Ok(()) => Progress::Ended.tell(),
        Err(error) => {
            panic!("{}", failed(format!("the checker's files could not be used: {error}")))
        }
    }
}

fn serve_in(folder: &Path, harness: &dyn Fn(&Gpu, &Case) -> Result) -> io::Result<()> {
    let job: Job = serde_json::from_slice(&fs::read(folder.join(protocol::JOB))?)?;
    let mut open: Option<(Limits, Gpu)> = None;
    let parsed = OnceLock::new();
    for (index, setup) in job.cases.iter().enumerate() {
        let files = Files { folder, case: index };
        let case = Case { wgsl: &job.kernel, parsed: &parsed, setup, files };
        let limits = setup.max_groups.map_or(Limits::Portable, Limits::FewGroups);
        // A driver is slow to open, so its device is kept. Each case gets a fresh simulator.
        let kept = open.take().filter(|(had, _)| *had == limits && job.device == Device::Driver);
        let gpu = kept.map_or_else(|| open_device(job.device, limits), |(_, gpu)| Ok(gpu));
        let outcome = match &gpu {
            Ok(gpu) => run(gpu, &case, harness)?,
            Err(failure) => Outcome { failure: Some(failure.clone()), reports: Vec::new() },
        };
        fs::write(case.files.outcome(), serde_json::to_vec(&outcome)?)?;
        // A case may ask for an error. After anything worse, the device is in no state to go on.
        let causes = [Cause::TooManyGroups, Cause::Returned, Cause::Rejected];
        if outcome.failure.is_some_and(|failure| !causes.contains(&failure.cause)) {
            break;
        }
        open = gpu.ok().map(|gpu| (limits, gpu));
    }
    Ok(())
}

fn open_device(device: Device, limits: Limits) -> std::result::Result<Gpu, Failure> {
    let choice = if device == Device::Simulator { Choice::Simulator } else { Choice::AnyDriver };
    Ok(Gpu::request(choice, limits)?)
}

fn run(gpu: &Gpu, case: &Case, harness: &dyn Fn(&Gpu, &Case) -> Result) -> io::Result<Outcome> {
    if let Some(simulator) = gpu.simulator_handle() {
        let trace_limit = if case.files.case == 0 { TRACED_ACCESSES } else { 0 };
        simulator.set_options(Options { keep_written: true, trace_limit, ..Options::default() });
        let is_withheld = case.files.folder.join(protocol::NO_DISPATCHES).exists();
        let mut settings = simulator.settings();
        settings.withheld = is_withheld.then_some(Withheld::Dispatches);
        // A rerun just to find the origin of a NaN would need a second process.
        settings.trace_non_finite = true;
        simulator.set_settings(settings);
    }
    let failure = failure::catch(gpu, || harness(gpu, case)).err();
    let records = gpu.simulator_handle().map(gpu_sim::Handle::take_records).unwrap_or_default();
    let (reports, details): (Vec<_>, Vec<_>) =
        records.into_iter().map(|record| (record.report, record.details)).unzip();
    fs::write(case.files.details(), serde_json::to_vec(&details)?)?;
    let mut written = fs::File::create(case.files.written())?;
    for report in &reports {
        written.write_all(bytemuck::cast_slice(&report.written))?;
    }
    Ok(Outcome { failure, reports })
}
