//! The real course, a checker for it, and throwaway copies to run commands in.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use checker::{Checker, Course, Device, Exercise, Seed, Settings, Verdict, host, text};
use gpu_shader::Language;

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Every lesson, whatever course.toml holds back.
pub static COURSE: LazyLock<Course> =
    LazyLock::new(|| Course { root: root().into(), lessons: xtask::lessons() });

/// Checks on the simulator with the default seed.
pub static CHECKER: LazyLock<Checker> = LazyLock::new(|| checker(Device::Sim, Seed::DEFAULT));

pub fn checker(device: Device, seed: u64) -> Checker {
    static BUILDER: LazyLock<Arc<host::Builder>> = LazyLock::new(|| {
        let mut builder = host::Builder::new(root());
        // A busy machine must not fail an answer that ends.
        builder.limits.time = Duration::from_secs(120);
        Arc::new(builder)
    });
    let (seed, host) = (Seed::Course(seed), Arc::clone(&BUILDER));
    Checker::new(&COURSE, Settings { device, seed, host, ..Settings::new(root()) }).unwrap()
}

pub fn exercise(id: &str) -> &'static Exercise {
    COURSE.exercise(id).unwrap_or_else(|| panic!("no exercise is called {id}"))
}

/// The solution in WGSL or Rust.
pub fn solution(exercise: &Exercise) -> PathBuf {
    let languages = [Language::Wgsl];
    checker::answers::find(&COURSE, &COURSE.solutions(), exercise, &languages).path
}

/// A verdict in full, for the message of a failed assertion.
pub fn explain(verdict: &Verdict) -> String {
    let details = text::plain(&text::details(verdict, text::WIDTH));
    format!("{} is {}\n{details}", verdict.file.display(), verdict.status.name())
}

/// The files in a folder, sorted. A missing folder has none.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_litter =
        |path: &Path| whole_file::is_litter(&path.file_name().unwrap().to_string_lossy());
    let mut files: Vec<_> = entries.filter(|path| path.is_file() && !is_litter(path)).collect();
    files.sort();
    files
}

/// An exercise's files in a folder, sorted.
pub fn files_of(exercise: &Exercise, folder: &Path) -> Vec<PathBuf> {
    let start = format!("{}.", exercise.id);
    let mut files = files_in(folder);
    files.retain(|file| file.file_name().unwrap().to_string_lossy().starts_with(&start));
    files
}

/// An exercise's wrong shaders, in WGSL or else in GLSL and HLSL.
pub fn wrong_shaders(exercise: &Exercise, is_wgsl: bool) -> Vec<PathBuf> {
    let mut files = files_of(exercise, &COURSE.solutions().join(exercise.lesson).join("wrong"));
    files.retain(|file| {
        Language::from_path(file).is_some_and(|language| (language == Language::Wgsl) == is_wgsl)
    });
    files
}

/// The words of `text`, with one space between them.
pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A course as a fresh clone has it, whatever a student has done to this one's exercises/.
pub struct Fresh {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
}

/// What a command printed, and its exit status.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Fresh {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let fresh = Self { root: folder.path().join("gpu course é 课"), _folder: folder };
        for name in ["lessons", "solutions"] {
            copy_folder(&root().join(name), &fresh.root.join(name));
        }
        fresh.write("course.toml", "format = 1\n");
        for exercise in COURSE.exercises() {
            let name = solution(exercise).file_name().unwrap().to_owned();
            let starter = COURSE.lesson_folder(exercise).join("starters").join(&name);
            let answer = Path::new("exercises").join(exercise.lesson).join(name);
            fresh.write(answer, fs::read(starter).unwrap());
        }
        fresh
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Makes a file under solutions/, such as `02-saxpy/wrong/saxpy.no-guard.wgsl`, the answer.
    pub fn answer_with(&self, file: &str) {
        let name = file.rsplit('/').next().unwrap();
        let (id, extension) = (name.split('.').next().unwrap(), name.rsplit('.').next().unwrap());
        let text = self.read(Path::new("solutions").join(file)).replace(" // here", "");
        let told = |line: &&str| line.starts_with("// expect:") || line.starts_with("// mistake:");
        let lines: Vec<_> = text.lines().filter(|line| !told(line)).collect();
        self.write(format!("exercises/{}/{id}.{extension}", exercise(id).lesson), lines.join("\n"));
    }

    /// `gpu-course` in this course, on a machine with no GPU.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpu-course"));
        command.current_dir(&self.root);
        without_drivers(&mut command).env("BROWSER", "no-such-browser");
        command
    }

    /// Runs a command whose arguments have no spaces in them.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments.split_whitespace())
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(self.command().args(arguments))
    }
}

/// Leaves wgpu no backend to load, on any system.
pub fn without_drivers(command: &mut Command) -> &mut Command {
    command.env("WGPU_BACKEND", "noop").env_remove("WGPU_ADAPTER_NAME").env_remove("CLICOLOR_FORCE")
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self { code: output.status.code().expect("no signal ended it"), stdout, stderr }
    }

    /// All that it printed, and its exit status, for a snapshot.
    pub fn text(&self) -> String {
        format!("{}{}[exit {}]\n", self.stdout, self.stderr, self.code)
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
