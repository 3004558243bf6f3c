//! Compiles a host answer apart from everything else, and caches the program by source hash.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{env, fs, io};

use gpu_shader::plain_text::ShowPath;
use gpu_shader::{Compiler, Source};
use host_harness::protocol::ANSWER;
use sandbox::{End, Finished, Limits};

use super::executable::Executable;
use super::libraries::Remembered;
use super::{AnswerText, Libraries, Linked, Program, cache, libraries, linked, rustc};
use crate::{Code, Course, Exercise, Finding};

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 4 << 30, tasks: 1024, output: 4 << 20 };

/// Room for memory that is reserved and not used, such as the shader compiler's stack of 256 MiB.
const RESERVED: u64 = 512 << 20;

/// The program's main file, in the scratch folder.
const MAIN: &str = "main.rs";

/// The folder beside it that rustc writes to.
const BUILT: &str = "built";

/// Which command is about to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// rustc, on the answer.
    Compile,
    /// The answer, on the simulator.
    Simulate,
    /// The answer, on a driver.
    Drive,
}

/// Changes a command just before it starts in the given scratch folder, to sandbox it.
pub type Confine = Box<dyn Fn(Stage, &Path, &mut Command) -> io::Result<()> + Send + Sync>;

/// What an answer's program is compiled from.
pub(super) struct Sources {
    id: &'static str,
    pub answer: AnswerText,
    harness: String,
}

/// Compiles and runs host answers.
pub struct Builder {
    /// Where programs are kept, and scratch folders made. `GPU_COURSE_CACHE` sets the default.
    pub cache: PathBuf,
    /// Limits on an answer's run through all its cases on one device.
    pub limits: Limits,
    /// Sandboxes each command.
    pub confine: Option<Confine>,
    /// Called before the libraries are built from nothing, which takes minutes.
    pub on_first_build: Option<fn()>,
    workspace: PathBuf,
    libraries: OnceLock<Result<Libraries, String>>,
    fingerprint: OnceLock<String>,
    linking: Linking,
}

/// Where the shared library comes from.
enum Linking {
    /// It is made in the cache when an answer needs it, unless that has failed before.
    Own { has_failed: Mutex<bool> },
    /// It is in this folder, or there is none.
    Given(Option<PathBuf>),
}

impl Builder {
    /// A builder for the cargo workspace that holds the course's crates.
    pub fn new(workspace: &Path) -> Self {
        let workspace = std::path::absolute(workspace.join(".")).unwrap_or(workspace.into());
        let cache = env::var_os("GPU_COURSE_CACHE").and_then(|to| std::path::absolute(to).ok());
        let time = Duration::from_secs(10);
        Self {
            cache: cache.unwrap_or_else(|| workspace.join("target").join("host")),
            limits: Limits { time, memory: 2 << 30, tasks: 1024, output: 256 << 10 },
            confine: None,
            on_first_build: None,
            workspace,
            libraries: OnceLock::new(),
            fingerprint: OnceLock::new(),
            linking: match linked::IS_SUPPORTED {
                true => Linking::Own { has_failed: Mutex::new(false) },
                false => Linking::Given(None),
            },
        }
    }

    /// Uses libraries that are built already, so that cargo is never called.
    pub fn with_libraries(self, libraries: Libraries) -> Self {
        Self { libraries: OnceLock::from(Ok(libraries)), ..self }
    }

    /// Uses the [`Linked::folder`] of another builder with the same libraries, and makes none.
    /// With `None`, each answer is linked with all of the libraries.
    pub fn with_linked(self, folder: Option<PathBuf>) -> Self {
        Self { linking: Linking::Given(folder), ..self }
    }

    /// The most bytes that a simulated answer may allocate on Linux, whether or not it uses them.
    pub fn most_allocated(&self) -> u64 {
        self.limits.memory.saturating_add(RESERVED)
    }

    /// The libraries, built when first asked for.
    pub fn libraries(&self) -> Result<&Libraries, String> {
        let build = || {
            let remembered = Remembered::new(&self.cache, &self.workspace, self.fingerprint());
            if let Some(libraries) = remembered.read() {
                return Ok(libraries);
            }
            let built_here = env::current_exe().is_ok_and(|exe| exe.starts_with(&self.workspace));
            if !built_here && !self.workspace.join("target").join("debug").exists() {
                self.on_first_build.inspect(|tell| tell());
            }
            // If they cannot be remembered, cargo is only asked again.
            Libraries::build(&self.workspace).inspect(|built| drop(remembered.write(built)))
        };
        self.libraries.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// The libraries as one shared library, which is made whenever the cache lacks it. Where there
    /// is none, answers are still built, more slowly.
    pub fn linked(&self) -> Option<Linked> {
        let has_failed = match &self.linking {
            _ if !Linked::can_search(&self.cache) => return None,
            Linking::Given(folder) => return Linked::open(folder.as_ref()?),
            Linking::Own { has_failed } => has_failed,
        };
        let libraries = self.libraries().ok()?;
        let mut has_failed = has_failed.lock().unwrap_or_else(PoisonError::into_inner);
        if *has_failed {
            return None;
        }
        let linked = Linked::of(libraries, &self.cache, self.fingerprint()).ok();
        *has_failed = linked.is_none();
        linked
    }

    fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| libraries::fingerprint(&self.workspace))
    }

    /// Compiles the answer in `file`, unless the cache has it.
    pub(crate) fn build(
        self: &Arc<Self>,
        course: &Course,
        exercise: &Exercise,
        file: &Path,
    ) -> Result<Program, Vec<Finding>> {
        let shader_error = |error| vec![Finding::from(error)];
        let answer = AnswerText::read(file).map_err(|finding| vec![*finding])?;
        let harness = harness(course, exercise).map_err(shader_error)?;
        let source = Source::read(&course.host_file(exercise, "wgsl")).map_err(shader_error)?;
        let kernel = Compiler::default().compile(&source).map_err(shader_error)?;

        let sources = Sources { id: exercise.id, answer, harness };

        let known = match &self.linking {
            Linking::Own { .. } => Linked::all(&self.cache, self.fingerprint()),
            Linking::Given(_) => Vec::from_iter(self.linked()),
        };
        let cached = known.into_iter().find_map(|linked| self.open(&sources, Some(linked)).ok());
        let shared = cached.map(Ok).or_else(|| Some(self.make(&sources, Some(self.linked()?))));
        let mut executable = match shared {
            Some(Ok(executable)) => executable,
            Some(Err(findings)) if rustc::are_about_source(&findings) => return Err(findings),
            // The shared library must never be why an answer fails.
            _ => self.link_whole(&sources)?,
        };
        executable.owns_linked = matches!(self.linking, Linking::Own { .. });
        let (builder, whole) = (Arc::clone(self), OnceLock::new());
        Ok(Program { builder, executable, whole, sources, source, kernel })
    }

    /// The answer, linked with all of the libraries.
    pub(super) fn link_whole(&self, sources: &Sources) -> Result<Executable, Vec<Finding>> {
        self.open(sources, None).or_else(|_| self.make(sources, None))
    }

    /// Where the cache keeps the compiled answer.
    fn entry(&self, sources: &Sources, linked: Option<&Linked>) -> PathBuf {
        let libraries = linked.map_or_else(|| self.fingerprint().into(), Linked::name);
        let parts = [&libraries, &sources.harness, &sources.answer.text];
        self.cache.join(format!("{}-{}", sources.id, cache::digest(&parts.map(String::as_bytes))))
    }

    fn open(&self, sources: &Sources, linked: Option<Linked>) -> io::Result<Executable> {
        Executable::open(self.entry(sources, linked.as_ref()), linked)
    }

    fn make(&self, sources: &Sources, linked: Option<Linked>) -> Result<Executable, Vec<Finding>> {
        let failed = |error| vec![self.machine_failed(error)];
        let findings = self.compile(sources, linked.as_ref()).map_err(failed)?;
        if !findings.is_empty() {
            return Err(findings);
        }
        let mut new = self.open(sources, linked).map_err(failed)?;
        new.is_new = true;
        Ok(new)
    }

    /// Runs clippy with `flags` on an answer and its harness, and returns what it says.
    pub fn lint(
        &self,
        course: &Course,
        exercise: &Exercise,
        file: &Path,
        flags: &[&str],
    ) -> io::Result<String> {
        let harness = harness(course, exercise).map_err(io::Error::other)?;
        let answer = gpu_shader::read_text(file).map_err(io::Error::other)?;
        let (scratch, mut clippy) = self.prepare(&answer, &harness, "clippy-driver", None)?;
        let output =
            clippy.args(flags).args(["--emit", "metadata"]).current_dir(&scratch).output()?;
        Ok(String::from_utf8_lossy(&output.stderr).into())
    }

    fn compile(&self, sources: &Sources, linked: Option<&Linked>) -> io::Result<Vec<Finding>> {
        let Sources { answer, harness, .. } = sources;
        let (scratch, mut command) = self.prepare(&answer.text, harness, "rustc", linked)?;
        let (scratch, built) = (scratch.path(), Path::new(BUILT));
        fs::create_dir(scratch.join(built))?;
        // The line tables let a panic inside wgpu name the student's line.
        command.args(["-C", "debuginfo=line-tables-only", "-C", "embed-bitcode=no"]);
        command.args(["--cap-lints", "allow", "--error-format", "json"]);
        if linked.is_none() {
            command.arg("-o").arg(Executable::file(built, None));
        }
        let start = |command| self.start(Stage::Compile, scratch, command, &COMPILER_LIMITS);
        let finished = start(command)?;
        if ![ANSWER, MAIN].iter().all(|source| scratch.join(source).exists()) {
            return Err(deleted());
        }
        match finished.end {
            end if end.is_success() => {
                if linked.is_some() && !start(Linked::linker(built))?.end.is_success() {
                    return Err(io::Error::other("the answer does not link by itself"));
                }
                let entry = self.entry(sources, linked);
                let is_there = || Executable::file(&entry, linked).exists();
                cache::keep(&scratch.join(built), &entry, is_there)?;
                Ok(Vec::new())
            }
            End::Exited(_) => {
                Ok(rustc::findings(&String::from_utf8_lossy(&finished.stderr), answer))
            }
            limit => Ok(vec![Finding::new(
                Code::CompileError,
                format!("the compiler {limit}"),
                "Look for a macro, constant or type that grows without end.",
            )]),
        }
    }

    fn prepare(
        &self,
        answer: &str,
        harness: &str,
        tool: &str,
        linked: Option<&Linked>,
    ) -> io::Result<(tempfile::TempDir, Command)> {
        let mut command = self.libraries().map_err(io::Error::other)?.command(tool);
        let more = linked.map(|linked| linked.offer(&mut command)).unwrap_or_default();
        let scratch = cache::scratch(&self.cache)?;
        fs::write(scratch.path().join(ANSWER), answer)?;
        fs::write(scratch.path().join(MAIN), [harness, &more].concat())?;
        command.arg(MAIN);
        Ok((scratch, command))
    }

    pub(super) fn start(
        &self,
        stage: Stage,
        scratch: &Path,
        mut command: Command,
        limits: &Limits,
    ) -> io::Result<Finished> {
        command.current_dir(scratch);
        if stage != Stage::Drive {
            sandbox::prefer_huge_pages(&mut command);
        }
        // Grading has this limit, so a student must be able to meet it too.
        if stage == Stage::Simulate {
            sandbox::limit_allocation(&mut command, self.most_allocated());
        }
        if let Some(confine) = &self.confine {
            confine(stage, scratch, &mut command)?;
        }
        sandbox::supervise(command, &[], limits)
    }

    /// The finding for a failure to build or run a program, for which the answer is not to blame.
    pub(super) fn machine_failed(&self, error: io::Error) -> Finding {
        let help = match error.kind() {
            io::ErrorKind::Other => "Install Rust from https://rustup.rs if it is missing, and \
                                     check that `cargo build` works in the course's folder."
                .into(),
            _ => format!(
                "Host answers are built and run in {}. Make sure that it can be written and that \
                 its disk has room, and try again. GPU_COURSE_CACHE chooses another folder.",
                self.cache.shown()
            ),
        };
        Finding { help, ..error.into() }
    }
}

/// The program's main file: the lesson's harness, with the answer as a module.
fn harness(course: &Course, exercise: &Exercise) -> Result<String, gpu_shader::Error> {
    Ok(gpu_shader::read_text(&course.host_file(exercise, "rs"))? + "\nmod answer;\n")
}

/// The error for a file of the cache that has gone while it was needed.
pub(super) fn deleted() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "the checker's files were deleted while it ran")
}
