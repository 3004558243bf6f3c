//! Judges each answer in a child process, so that nothing it does can stop the run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, io};

use checker::wire::Status;
use checker::{Course, Exercise, Finding, Kind, Settings};
use gpu_shader::{HELPER_VARIABLE, Language, Source};
use plain_text::ShowPath;
use sandbox::{End, Limits};

use super::own::{BROKEN, OwnCases};
use super::worker::{Confinement, Host, Request};
use super::{Given, Judge, Judgement};
use crate::{Answer, Outcome, Task};

/// The hidden command on which this program must call [`serve`](super::serve).
pub const WORKER_COMMAND: &str = "judge-answer";

/// The checker has tighter limits of its own, and words them as findings. These catch its failures.
const KERNEL_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 2 << 30, tasks: 256, output: 4 << 20 };
const HOST_LIMITS: Limits =
    Limits { time: Duration::from_secs(180), memory: 5 << 30, tasks: 2048, output: 4 << 20 };

/// How host answers are kept from the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostPolicy {
    /// They are compiled and run under this confinement.
    Run(Confinement),
    /// They are not judged, for this reason.
    Refuse(String),
}

impl HostPolicy {
    /// The policy on a machine of which [`sandbox::available`] says `sandbox`.
    pub fn choose(sandbox: Result<(), String>, allow_unsandboxed: bool) -> Self {
        match sandbox {
            Ok(()) => Self::Run(Confinement::Sandbox),
            Err(_) if allow_unsandboxed => Self::Run(Confinement::None),
            Err(cause) => Self::Refuse(format!(
                "Host answers are programs, and were not run, because {cause}. Grade on Linux 5.13 \
                 or later, which a virtual machine gives you. Or, on a machine with nothing to \
                 lose, pass --allow-unsandboxed."
            )),
        }
    }
}

/// The real judge. It starts this same program again for each answer.
pub struct ChildJudge<'a> {
    course: &'a Course,
    settings: Settings,
    policy: HostPolicy,
    /// How long a host answer may run on one device.
    pub host_time: Duration,
    /// How many bytes of memory it may use, if fewer than `check` allows.
    pub host_memory: Option<u64>,
    /// Built here and once, since a child may not take that long.
    glslang: OnceLock<Result<PathBuf, String>>,
    own: OwnCases,
}

impl<'a> ChildJudge<'a> {
    /// Three times what `check` allows, so that a busy machine costs no student a mark.
    pub const HOST_SECONDS: u64 = 30;

    /// A judge with these settings. No child is told the course's seed.
    pub fn new(course: &'a Course, settings: Settings, policy: HostPolicy) -> Self {
        let host_time = Duration::from_secs(Self::HOST_SECONDS);
        let (glslang, own) = Default::default();
        Self { course, settings, policy, host_time, host_memory: None, glslang, own }
    }

    /// Takes the cases of own exercises from the sealed files in `folder`, and not from the course.
    pub fn with_own_cases(mut self, folder: PathBuf) -> Self {
        self.own.folder = Some(folder);
        self
    }

    /// Leaves out the hidden cases of own exercises.
    pub fn without_hidden_cases(mut self) -> Self {
        self.own.leaves_out_hidden = true;
        self
    }

    /// What is wrong with an own exercise, so that no answer to it is judged. It is not for students.
    pub fn fault(&self, task: &Task) -> Option<Box<Finding>> {
        self.own.of(&self.own.files(self.course, &task.id)?, &task.id, 0, &self.settings).err()
    }

    /// The text of a solution. That of an own exercise is the reference of its first variant.
    fn solution(&self, exercise: &Exercise, text: String) -> Option<String> {
        let Some(own) = self.own.files(self.course, exercise.id) else { return Some(text) };
        // A broken exercise must cost no other one its marks.
        self.own.of(&own, exercise.id, 0, &self.settings).ok()?;
        Some(own.fill(&Source::new("", Language::Wgsl, text), 0).ok()?.text)
    }

    fn run(&self, task: &Task, answer: &Answer) -> Result<Judgement, String> {
        let exercise = self.course.exercise(&task.id).ok_or("The course has no such exercise.")?;
        let own = self.own.for_answer((self.course, &self.settings), task, answer);
        let own = own.transpose().map_err(|_| BROKEN)?.map(|made| made.0.clone());
        let broken = |cause: io::Error| format!("The checker could not be started: {cause}.");
        let mut command = Command::new(env::current_exe().map_err(broken)?);
        let (mut host, mut limits) = (None, KERNEL_LIMITS);
        // While this lives, the shared library stays in the cache.
        let mut linked = None;
        if task.host {
            let confinement = match &self.policy {
                HostPolicy::Run(confinement) => *confinement,
                HostPolicy::Refuse(reason) => return Err(reason.clone()),
            };
            let libraries = self.settings.host.libraries()?.clone();
            let (time, memory) = (self.host_time, self.host_memory);
            linked = self.settings.host.linked();
            let linked = linked.as_ref().map(|linked| linked.folder().into());
            host = Some(Host { libraries, linked, confinement, time, memory });
            limits = Limits { time: HOST_LIMITS.time + 2 * time, ..HOST_LIMITS };
        } else if Language::from_path(Path::new(&answer.name)) != Some(Language::Wgsl) {
            let build = || self.settings.compiler.helper().map_err(|error| error.to_string());
            command.env(HELPER_VARIABLE, self.glslang.get_or_init(build).clone()?);
        }

        let scratch = tempfile::Builder::new().prefix("gpu-course-").tempdir().map_err(broken)?;
        let folder = scratch.path().join("answer");
        let (file, written) = lay_out(answer, &folder).map_err(broken)?;
        let request = Request {
            course: std::path::absolute(self.course.root.join(".")).map_err(broken)?,
            exercise: task.id.clone(),
            file,
            case_seed: self.settings.seed.of(exercise),
            device: self.settings.device.name().into(),
            cache: scratch.path().join("host"),
            host,
            own,
        };
        let request = serde_json::to_vec(&request).map_err(|cause| broken(cause.into()))?;
        command.arg(WORKER_COMMAND).current_dir(&folder).env("RUST_BACKTRACE", "0");
        sandbox::prefer_huge_pages(&mut command);
        let finished = sandbox::supervise(command, &request, &limits).map_err(broken)?;
        drop(linked);
        // The checker would take a missing answer for one that was never begun.
        if !written.iter().all(|path| path.exists()) {
            return Err("The answer's temporary copy was deleted while it was judged.".into());
        }

        // A driver may print too, so the outcome is the last line.
        let last = finished.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        match (finished.end, serde_json::from_slice(last.unwrap_or_default())) {
            (End::Exited(_), Ok(judgement)) => Ok(judgement),
            (end, _) => {
                let said = String::from_utf8_lossy(&finished.stderr);
                let said: String = said.trim().chars().take(400).collect();
                Err(format!("The checker {end}. {said}").trim_end().into())
            }
        }
    }
}

/// Writes the answer under its proper name, with what it includes. Gives its relative path, and
/// every file that was written.
fn lay_out(answer: &Answer, folder: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let mut written = Vec::new();
    let file = match answer.includes.is_empty() {
        true => PathBuf::from(&answer.name),
        false => Path::new(&answer.path).with_file_name(&answer.name),
    };
    let includes = answer.includes.iter().map(|(path, bytes)| (Path::new(path), bytes));
    for (path, bytes) in includes.chain([(&*file, &answer.bytes)]) {
        if !path.components().all(|part| matches!(part, std::path::Component::Normal(_))) {
            return Err(io::Error::other(format!("{} is no plain path", path.shown())));
        }
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, bytes)?;
        written.push(path);
    }
    Ok((file, written))
}

impl Judge for ChildJudge<'_> {
    fn judge(&self, task: &Task, answer: &Answer) -> Outcome {
        self.examine(task, answer).outcome
    }

    fn examine(&self, task: &Task, answer: &Answer) -> Judgement {
        self.run(task, answer).unwrap_or_else(|cause| Outcome::because(Status::Error, cause).into())
    }

    fn given(&self, task: &Task) -> Vec<Given> {
        let (course, extension) = (self.course, Given::extension(task));
        let starter = course.exercise(&task.id).map(|it| course.starter(it, extension));
        let earlier = course.exercises().take_while(|it| it.id != task.id);
        let solutions = earlier.filter(|it| (it.kind() == Kind::Host) == task.host).map(|it| {
            let file = course.solutions().join(it.lesson).join(format!("{}.{extension}", it.id));
            (format!("the solution of `{}`", it.id), file, Some(it))
        });
        let files =
            starter.map(|file| ("the starter".to_owned(), file, None)).into_iter().chain(solutions);
        let read = |(name, file, solved): (String, PathBuf, Option<&Exercise>)| {
            Some(match (gpu_shader::read_text(&file), solved) {
                (Ok(text), None) => Given::new(name, task, &text),
                (Ok(text), Some(solved)) => Given::new(name, task, &self.solution(solved, text)?),
                (Err(error), _) => {
                    solved.map_or(Some(String::new()), |it| self.solution(it, String::new()))?;
                    Given { unreadable: Some(error.message), ..Given::new(name, task, "") }
                }
            })
        };
        files.filter(|(_, file, _)| file.try_exists().unwrap_or(true)).filter_map(read).collect()
    }

    fn variants(&self, task: &Task) -> Result<usize, String> {
        let Some(own) = self.own.files(self.course, &task.id) else { return Ok(1) };
        own.variants().ok().filter(|_| self.fault(task).is_none()).ok_or(BROKEN.into())
    }

    fn fingerprint_of(&self, task: &Task, answer: &Answer) -> Option<String> {
        let made = self.own.for_answer((self.course, &self.settings), task, answer)?;
        Some(made.map(|made| made.1.clone()).unwrap_or_default())
    }

    fn fingerprint(&self) -> String {
        // The cases are compiled into this program. The host harnesses are read as it runs.
        let exercises = self.course.exercises();
        let harnesses =
            exercises.flat_map(|each| ["rs", "wgsl"].map(|kind| self.course.host_file(each, kind)));
        let stamp = |path: PathBuf| {
            let about = path.metadata().ok()?;
            Some((about.len(), about.modified().ok()?))
        };
        let stamps: Vec<_> =
            env::current_exe().into_iter().chain(harnesses).filter_map(stamp).collect();
        let settings = format!(
            "{stamps:?} {:?}",
            (self.settings.seed, self.settings.device, self.host_time, self.host_memory)
        );
        crate::text::digest([settings.as_bytes()])
    }
}
