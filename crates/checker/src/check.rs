//! The course of one check: compile the answer, run it on the simulator, then on a GPU.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gpu_core::Gpu;
use gpu_probe::debug::Request;
use gpu_probe::{Cores, OneCore};
use gpu_shader::{Compiler, Shader, Source};

use crate::kernel::Fallible;
use crate::lazy_gpu::LazyGpu;
use crate::own::{Cases, Own, variants};
use crate::{
    Assessment, Case, Code, Course, Device, Exercise, Finding, Kind, NoDevice, Seed, Status,
    Verdict, answers, host, kernel,
};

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
    cases: Mutex<HashMap<&'static str, LazyCases>>,
    shows_hidden: bool,
    cores: &'static dyn Cores,
}

/// The cases of one exercise. While a thread makes them, others can make those of other exercises.
type LazyCases = Arc<OnceLock<Vec<Arc<Case>>>>;

/// What a shader is judged as, and on.
#[non_exhaustive]
pub struct Prepared {
    /// The exercise, with the rules of the answer's variant.
    pub exercise: Exercise,
    /// The shader. One under solutions/ has that variant's values in it.
    pub source: Source,
    /// The cases, in the order in which they run.
    pub cases: Vec<Arc<Case>>,
}

/// An answer that compiled.
enum Compiled {
    Kernel(Shader),
    Host(Box<host::Program>),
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
            shows_hidden: false,
            cores: &OneCore,
        })
    }

    /// Makes it run and show the hidden cases of an own exercise like any others.
    pub fn show_hidden_cases(self) -> Self {
        Self { shows_hidden: true, ..self }
    }

    /// Lets it try several orders of a kernel at once. Otherwise a check stays on its own thread.
    pub fn with_cores(self, cores: &'static dyn Cores) -> Self {
        Self { cores, ..self }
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
    ///
    /// Those of an own exercise depend on the answer, so [`Checker::prepare`] gives them.
    pub fn cases(&self, exercise: &Exercise) -> Vec<Arc<Case>> {
        let mut known = self.cases.lock().unwrap_or_else(PoisonError::into_inner);
        let own = Arc::clone(known.entry(exercise.id).or_default());
        drop(known);
        own.get_or_init(|| self.settings.seed.cases(exercise)).clone()
    }

    /// Finds the cases for one shader. That can fail only for an [own](crate::own) exercise.
    pub fn prepare(&self, exercise: &Exercise, source: &Source) -> Fallible<Prepared> {
        let Some(own) = Own::of(&self.course, exercise) else {
            let cases = self.cases(exercise);
            return Ok(Prepared { exercise: exercise.clone(), source: source.clone(), cases });
        };
        let variant = own.variant_of(&source.path, &source.text)?.ok_or_else(variants::unnamed)?;
        let mut cases = own.cases(variant, self.settings.seed, &self.settings.compiler)?;
        cases.open.extend(cases.hidden.iter().filter(|_| self.shows_hidden).cloned());
        let is_template = own.is_the_authors(&source.path);
        let source = if is_template { own.fill(source, variant)? } else { source.clone() };
        Ok(Prepared { exercise: cases.rules(exercise), source, cases: cases.open })
    }

    /// Checks the answer in `file`. A missing file and an untouched starter are `todo`.
    pub fn check(&self, exercise: &Exercise, file: &Path) -> Verdict {
        self.assess(exercise, file, &mut |_| {}).verdict
    }

    /// As [`Checker::check`], and shows `simulated` a pass on the simulator before it waits for
    /// a driver.
    pub fn check_in_stages(
        &self,
        exercise: &Exercise,
        file: &Path,
        simulated: &mut dyn FnMut(&Verdict),
    ) -> Verdict {
        self.assess(exercise, file, &mut |so_far| simulated(&so_far.verdict)).verdict
    }

    /// As [`Checker::check_in_stages`], with every warning, and the conditions of each finding.
    pub fn assess(
        &self,
        exercise: &Exercise,
        file: &Path,
        simulated: &mut dyn FnMut(&Assessment),
    ) -> Assessment {
        let own = Own::of(&self.course, exercise);
        let file_is_missing = !file.try_exists().unwrap_or(true);
        let is_todo = file_is_missing || answers::is_untouched(&self.course, exercise, file);
        let mut assessment = match exercise.kind() {
            _ if is_todo => self.todo(exercise, file, own.as_ref()),
            Kind::Kernel => match Source::read(file) {
                Ok(source) => self.assess_source(exercise, &source, simulated),
                Err(error) => stopped(exercise, file, [error.into()]),
            },
            Kind::Host => match self.build_host(exercise, file) {
                Ok(program) => {
                    let (answer, cases) = (Compiled::Host(program.into()), self.cases(exercise));
                    self.judge(exercise, file, &answer, &cases, simulated)
                }
                Err(findings) => stopped(exercise, file, findings),
            },
        };
        assessment.file_is_missing = file_is_missing;
        assessment.verdict.notes.extend(own.and_then(|own| own.note_on(self.settings.seed)));
        assessment
    }

    /// As [`Checker::assess`], for a reader who will see all of the result. An untouched starter is
    /// still `todo`, and shows what [`Assessment::of_starter`] gives it for `request`.
    pub fn assess_in_full(
        &self,
        exercise: &Exercise,
        file: &Path,
        request: &Request,
        simulated: &mut dyn FnMut(&Assessment),
    ) -> Assessment {
        let plain = self.assess(exercise, file, simulated);
        let is_starter = plain.verdict.status == Status::Todo && !plain.file_is_missing;
        if !is_starter || !self.settings.device.simulates() {
            return plain;
        }
        let mut starter = Assessment::of_starter(exercise, file, request, || {
            let prepared = self.prepare(exercise, &Source::read(file).map_err(Finding::from)?)?;
            let shader = self.settings.compiler.compile(&prepared.source).map_err(Finding::from)?;
            Ok((shader, prepared.cases))
        });
        starter.verdict.notes.extend(plain.verdict.notes);
        starter
    }

    /// Checks a shader on the finished cases of an own exercise. Of the hidden ones, the result
    /// shows only what [`Assessment::add_hidden`] keeps.
    pub fn assess_on(&self, exercise: &Exercise, source: &Source, cases: &Cases) -> Assessment {
        let (exercise, file) = (&cases.rules(exercise), &source.path);
        let answer = match self.settings.compiler.compile(source) {
            Ok(shader) => Compiled::Kernel(shader),
            Err(error) => return stopped(exercise, file, [error.into()]),
        };
        let mut assessment = self.judge(exercise, file, &answer, &cases.open, &mut |_| {});
        if !cases.hidden.is_empty() {
            let hidden = self.judge(exercise, file, &answer, &cases.hidden, &mut |_| {});
            assessment.add_hidden(&hidden, cases.hidden.len());
        }
        assessment
    }

    /// Checks a shader that need not be in a file, even if it is the starter.
    pub fn check_source(&self, exercise: &Exercise, source: &Source) -> Verdict {
        self.assess_source(exercise, source, &mut |_| {}).verdict
    }

    /// The verdict on a shader that one case alone gives, on the simulator.
    pub fn check_case(&self, exercise: &Exercise, shader: &Shader, case: &Arc<Case>) -> Verdict {
        let mut assessment = Assessment::begin(exercise, "");
        assessment.simulate(exercise, shader, std::slice::from_ref(case));
        assessment.verdict
    }

    /// Compiles a host answer. Its cases are made meanwhile, since rustc uses about one core.
    fn build_host(&self, exercise: &Exercise, file: &Path) -> Result<host::Program, Vec<Finding>> {
        std::thread::scope(|scope| {
            scope.spawn(|| self.cases(exercise));
            self.settings.host.build(&self.course, exercise, file)
        })
    }

    /// An exercise that is not begun is `todo`, unless its own files have a fault.
    fn todo(&self, exercise: &Exercise, file: &Path, own: Option<&Own>) -> Assessment {
        match own.map(|own| own.cases(0, self.settings.seed, &self.settings.compiler)) {
            Some(Err(fault)) => stopped(exercise, file, [*fault]),
            _ => Verdict::new(exercise, file).into(),
        }
    }

    fn assess_source(
        &self,
        exercise: &Exercise,
        source: &Source,
        simulated: &mut dyn FnMut(&Assessment),
    ) -> Assessment {
        let judged = self.prepare(exercise, source).and_then(|it| {
            let shader = self.settings.compiler.compile(&it.source).map_err(Finding::from)?;
            let answer = Compiled::Kernel(shader);
            Ok(self.judge(&it.exercise, &source.path, &answer, &it.cases, simulated))
        });
        judged.unwrap_or_else(|finding| stopped(exercise, &source.path, [*finding]))
    }

    fn judge(
        &self,
        exercise: &Exercise,
        file: &Path,
        answer: &Compiled,
        cases: &[Arc<Case>],
        simulated: &mut dyn FnMut(&Assessment),
    ) -> Assessment {
        let mut assessment = Assessment::begin(exercise, file);
        let device = self.settings.device;
        if device.simulates() {
            match answer {
                Compiled::Kernel(shader) => {
                    assessment.simulate_on(exercise, shader, cases, self.cores);
                }
                Compiled::Host(program) => match Gpu::simulator() {
                    Ok(simulator) => program.judge(exercise, &simulator, cases, &mut assessment),
                    Err(error) => assessment.add(Finding::from(error)),
                },
            }
            if assessment.verdict.status != Status::Pass || device == Device::Sim {
                return assessment;
            }
            simulated(&assessment);
        } else {
            assessment.verdict.notes.push(Device::UNCHECKED.into());
        }
        let Some(gpu) = self.gpu.get() else { return assessment };
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let lacking = match answer {
            Compiled::Kernel(shader) => kernel::missing_feature(gpu, shader),
            Compiled::Host(program) => program.missing_feature(gpu),
        };
        match (lacking.map(|feature| format!("{} has no {feature}", gpu.name())), answer) {
            (None, _) => assessment.confirm_on(&gpu.name(), |assessment| match answer {
                Compiled::Kernel(shader) => assessment.run(exercise, shader, gpu, cases),
                Compiled::Host(program) => program.judge(exercise, gpu, cases, assessment),
            }),
            (Some(lack), _) if device.simulates() => {
                assessment
                    .verdict
                    .notes
                    .push(format!("{lack}, so the simulator's verdict is used."));
            }
            (Some(lack), _) => {
                assessment.add(Finding::new(Code::Unsupported, lack, "Use `--device sim`."));
            }
        }
        assessment
    }
}

/// The verdict on an answer that did not get as far as its first case.
fn stopped(
    exercise: &Exercise,
    file: &Path,
    findings: impl IntoIterator<Item = Finding>,
) -> Assessment {
    let mut assessment = Assessment::begin(exercise, file);
    findings.into_iter().for_each(|finding| assessment.add(finding));
    assessment
}
