//! The course of one check: compile the answer, run it on the simulator, then on a GPU.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gpu_core::Gpu;
use gpu_shader::{Compiler, Source};
use sha2::{Digest, Sha256};

use crate::devices::LazyGpu;
use crate::{
    Case, Code, Course, Device, Exercise, Finding, Kind, NoDevice, Rng, Status, Trial, Verdict,
    answers, case, host, kernel,
};

/// Where the random cases come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// One seed for the course, from which each exercise's own is derived one way.
    Course(u64),
    /// An exercise's own seed. It repeats those cases, and does not reveal the course's.
    Exercise(u64),
}

impl Seed {
    /// The course's seed when none is given.
    pub const DEFAULT: u64 = 7;

    /// The seed of one exercise's cases.
    pub fn of(self, exercise: &Exercise) -> u64 {
        match self {
            Self::Exercise(seed) => seed,
            Self::Course(seed) => {
                let hash = Sha256::digest(format!("{seed} {}", exercise.id));
                // 48 bits, which any JSON reader holds exactly.
                hash[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte))
            }
        }
    }
}

/// How to check.
#[derive(Clone)]
pub struct Settings {
    /// The devices to use.
    pub device: Device,
    /// The seed of the cases.
    pub seed: Seed,
    /// Compiles kernel answers.
    pub compiler: Compiler,
    /// Compiles and runs host answers.
    pub host: Arc<host::Builder>,
}

impl Settings {
    /// The simulator alone and the default seed, with the course's crates in `workspace`.
    pub fn new(workspace: &Path) -> Self {
        Self {
            device: Device::Sim,
            seed: Seed::Course(Seed::DEFAULT),
            compiler: Compiler::default(),
            host: Arc::new(host::Builder::new(workspace)),
        }
    }
}

/// Checks answers. It keeps the GPU open between checks, and threads may share it.
pub struct Checker {
    course: Course,
    settings: Settings,
    gpu: LazyGpu,
    /// One thread's wait may run another's callbacks, so threads take turns on the GPU.
    turn: Mutex<()>,
    cases: Mutex<HashMap<&'static str, Vec<Arc<Case>>>>,
}

/// What one case showed on one device.
pub(crate) struct Judged {
    /// Missing when the case did not run to its end. No case follows such a one.
    pub(crate) trial: Option<Trial>,
    pub(crate) findings: Vec<Finding>,
}

impl From<Finding> for Judged {
    fn from(finding: Finding) -> Self {
        Self { trial: None, findings: vec![finding] }
    }
}

/// An answer that compiled.
enum Compiled {
    Kernel(gpu_shader::Shader),
    Host(host::Program),
}

impl Checker {
    /// Fails if the settings ask for a GPU and there is none.
    pub fn new(course: &Course, settings: Settings) -> Result<Self, NoDevice> {
        let gpu = LazyGpu::new(settings.device)?;
        Ok(Self {
            course: course.clone(),
            settings,
            gpu,
            turn: Mutex::default(),
            cases: Mutex::default(),
        })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The GPU that answers go to after the simulator. It is opened now if need be.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.get()
    }

    /// The names of the devices in use so far.
    pub fn devices(&self) -> Vec<String> {
        let simulator = self.settings.device.simulates().then(|| "simulator".to_owned());
        simulator.into_iter().chain(self.gpu.opened().map(Gpu::name)).collect()
    }

    /// An exercise's cases: its first, and then the others from small to large.
    pub fn cases(&self, exercise: &Exercise) -> Vec<Arc<Case>> {
        let mut known = self.cases.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || {
            let mut cases = (exercise.cases)(&mut Rng::new(self.settings.seed.of(exercise)));
            cases.get_mut(1..).unwrap_or_default().sort_by_key(Case::size);
            cases.into_iter().map(Arc::new).collect()
        };
        known.entry(exercise.id).or_insert_with(make).clone()
    }

    /// Checks the answer in `file`. A missing file and an untouched starter are `todo`.
    pub fn check(&self, exercise: &Exercise, file: &Path) -> Verdict {
        self.check_in_stages(exercise, file, &mut |_| {})
    }

    /// As [`Checker::check`], and shows `simulated` a pass on the simulator before it waits for
    /// a driver.
    pub fn check_in_stages(
        &self,
        exercise: &Exercise,
        file: &Path,
        simulated: &mut dyn FnMut(&Verdict),
    ) -> Verdict {
        if !file.try_exists().unwrap_or(true) || answers::is_untouched(&self.course, exercise, file)
        {
            return Verdict::new(exercise, file);
        }
        let compiled = match exercise.kind() {
            Kind::Kernel => Source::read(file)
                .map_err(|error| vec![error.into()])
                .and_then(|source| self.compile(&source)),
            Kind::Host => {
                self.settings.host.build(&self.course, exercise, file).map(Compiled::Host)
            }
        };
        self.judge(exercise, file, compiled, simulated)
    }

    /// Checks a shader that need not be in a file, even if it is the starter.
    pub fn check_source(&self, exercise: &Exercise, source: &Source) -> Verdict {
        self.judge(exercise, &source.path, self.compile(source), &mut |_| {})
    }

    /// The verdict on a shader that one case alone gives, on the simulator.
    pub fn check_case(
        &self,
        exercise: &Exercise,
        shader: &gpu_shader::Shader,
        case: &Arc<Case>,
    ) -> Verdict {
        let mut verdict = Verdict { status: Status::Pass, ..Verdict::new(exercise, "") };
        let (answer, cases) = (Compiled::Kernel(shader.clone()), [Arc::clone(case)]);
        match Gpu::simulator() {
            Ok(simulator) => self.run_cases(exercise, &answer, &simulator, &cases, &mut verdict),
            Err(error) => verdict.add(error.into()),
        }
        verdict
    }

    fn compile(&self, source: &Source) -> Result<Compiled, Vec<Finding>> {
        let shader = self.settings.compiler.compile(source);
        shader.map(Compiled::Kernel).map_err(|error| vec![error.into()])
    }

    fn judge(
        &self,
        exercise: &Exercise,
        file: &Path,
        compiled: Result<Compiled, Vec<Finding>>,
        simulated: &mut dyn FnMut(&Verdict),
    ) -> Verdict {
        let mut verdict = Verdict { status: Status::Pass, ..Verdict::new(exercise, file) };
        let answer = match compiled {
            Ok(answer) => answer,
            Err(findings) => {
                findings.into_iter().for_each(|finding| verdict.add(finding));
                return verdict;
            }
        };
        let device = self.settings.device;
        if device.simulates() {
            if let Compiled::Kernel(shader) = &answer
                && let Some(finding) = crate::faults::beyond_simulator(shader)
            {
                verdict.add(finding);
                return verdict;
            }
            match Gpu::simulator() {
                Ok(simulator) => self.run(exercise, &answer, &simulator, &mut verdict),
                Err(error) => verdict.add(error.into()),
            }
            if verdict.status != Status::Pass || device == Device::Sim {
                return verdict;
            }
            simulated(&verdict);
        } else {
            verdict.notes.push(Device::UNCHECKED.into());
        }
        let Some(gpu) = self.gpu.get() else { return verdict };
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let lacking = match &answer {
            Compiled::Kernel(shader) => kernel::missing_feature(gpu, shader),
            Compiled::Host(program) => program.missing_feature(gpu),
        };
        match lacking.map(|feature| format!("{} has no {feature}", gpu.name())) {
            None => self.run(exercise, &answer, gpu, &mut verdict),
            Some(lack) if device.simulates() => {
                verdict.notes.push(format!("{lack}, so the simulator's verdict stands."));
            }
            Some(lack) => verdict.add(Finding::new(Code::Unsupported, lack, "Use `--device sim`.")),
        }
        verdict
    }

    /// Runs every case on one device, and adds what they show to `verdict`.
    fn run(&self, exercise: &Exercise, answer: &Compiled, gpu: &Gpu, verdict: &mut Verdict) {
        self.run_cases(exercise, answer, gpu, &self.cases(exercise), verdict);
    }

    fn run_cases(
        &self,
        exercise: &Exercise,
        answer: &Compiled,
        gpu: &Gpu,
        cases: &[Arc<Case>],
        verdict: &mut Verdict,
    ) {
        let all = match answer {
            Compiled::Kernel(shader) => kernel::judge(exercise, shader, gpu, cases),
            Compiled::Host(program) => {
                let (all, printed) = host::judge(program, gpu, cases);
                verdict.printed = printed;
                all
            }
        };
        verdict.devices.push(gpu.name());
        verdict.cases = all.len();
        verdict.output_right = true;
        verdict.largest_difference = 0.0;
        verdict.shown.clear();
        verdict.pictured = best_picture(&all).cloned();
        let mut values_shown = 0;
        for (Judged { trial, findings }, case) in all.into_iter().zip(cases) {
            let comparisons = trial.as_ref().map(Trial::comparisons).unwrap_or_default();
            let right = trial.is_some() && comparisons.iter().all(|each| each.is_right());
            let outputs = comparisons.iter().filter(|each| each.slot.role != case::Role::Input);
            let values = outputs.map(|each| each.want.len()).max().unwrap_or(0);
            for comparison in comparisons {
                let largest = &mut verdict.largest_difference;
                *largest = largest.max(comparison.largest_difference);
            }
            // A table of right values says less than one of wrong values, whichever came first.
            let first_failure = !findings.is_empty() && verdict.findings.is_empty();
            if first_failure || (!right && trial.is_some() && verdict.output_right) {
                verdict.shown = trial.into_iter().collect();
            } else if verdict.findings.is_empty() && values_shown < 3 {
                values_shown += values;
                verdict.shown.extend(trial);
            }
            verdict.output_right &= right;
            for finding in findings {
                add_finding(verdict, exercise, finding, case, gpu);
            }
        }
    }
}

/// Of the trials that make a picture: a wrong one, then the one with most frames, then the largest.
fn best_picture(all: &[Judged]) -> Option<&Trial> {
    // Comparing again takes time, and with no finding nothing is wrong.
    let faulty = all.iter().any(|judged| !judged.findings.is_empty());
    let trials = all.iter().filter_map(|judged| judged.trial.as_ref());
    let pictured = trials.filter(|trial| trial.case.pictured().is_some());
    pictured
        .max_by_key(|trial| (faulty && !trial.is_right(), trial.frames.len(), trial.case.size()))
}

fn add_finding(verdict: &mut Verdict, exercise: &Exercise, new: Finding, case: &Case, gpu: &Gpu) {
    // Later cases repeat these, so the smallest speaks for all.
    let once = matches!(new.code, Code::WrongOutput | Code::OverBudget | Code::OrderDependent);
    let costs_when_wrong = new.code == Code::OverBudget && !verdict.output_right;
    if costs_when_wrong || (once && verdict.findings.iter().any(|old| old.code == new.code)) {
        return;
    }
    if new.code == Code::WrongOutput {
        verdict.findings.retain(|old| old.code != Code::OverBudget);
    }
    let mut finding = Finding { device: Some(gpu.name()), ..new };
    let advice = exercise.advice.iter().filter(|(code, _)| *code == finding.code);
    for (_, text) in advice.filter(|_| finding.mistake.is_none()) {
        finding.help = format!("{} {text}", finding.help);
    }
    if !matches!(finding.code, Code::Interface | Code::Unsupported | Code::NotJudged) {
        let device = if gpu.simulator_handle().is_some() { "the simulator" } else { &gpu.name() };
        let case = Some(case.describe()).filter(|text| !text.is_empty());
        let case = case.map(|text| format!(", with {text}")).unwrap_or_default();
        finding.notes.insert(0, format!("This happened on {device}{case}."));
    }
    verdict.add(finding);
}
