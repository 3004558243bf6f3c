//! `gpu-course` outside the checkout, from the archive and from a Git URL, with no driver.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::built::Target;
use super::{Desk, SAXPY};
use crate::support::Ran;

struct Installed<'a> {
    desk: &'a Desk,
    target: Target,
    program: PathBuf,
}

impl Installed<'_> {
    fn command(&self, folder: &str, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        self.target.apply(command.args(arguments.split(' ')).current_dir(self.desk.path(folder)));
        command
    }

    /// Runs a command on a machine that has no other program, and expects its exit status.
    #[track_caller]
    fn without_rust(&self, folder: &str, arguments: &str, code: i32) -> Ran {
        let mut command = self.command(folder, arguments);
        command.env("PATH", "").env("XDG_CACHE_HOME", self.desk.path("no cache"));
        let ran = Ran::of(command.env_remove("CARGO").env_remove("RUSTC"));
        assert_eq!(ran.code, code, "{arguments}: {}", ran.text());
        assert!(!ran.text().contains("cargo xtask"), "{arguments}: {}", ran.text());
        ran
    }

    fn solve(&self, answer: &str) {
        let solution =
            self.desk.read(&format!("course/{}", answer.replace("exercises", "solutions")));
        self.desk.write(&format!("course/{answer}"), solution);
    }

    /// What a new student does first. `source` is a copy of the course that was installed.
    fn serves_a_student(&self, source: &str) {
        assert!(self.without_rust("", "check", 2).stderr.contains("gpu-course init DIR"));
        self.without_rust("", "init course", 0);
        assert_eq!(self.desk.differences("course", source), [""; 0]);

        let below = "course/exercises/02-saxpy";
        assert!(self.without_rust(below, "check saxpy", 1).stdout.starts_with("todo"));
        self.desk.append(&format!("course/{SAXPY}"), "// Begun.");
        let failed = self.without_rust(below, "check saxpy", 1);
        assert!(
            failed.stdout.starts_with("fail") && failed.stdout.contains("gpu-course hint saxpy")
        );
        self.solve(SAXPY);
        let passed = self.without_rust(below, "check saxpy --json", 0);
        assert_eq!(passed.json()["devices"], serde_json::json!(["simulator"]));
        assert_eq!(passed.stderr, "");
        for arguments in STUDENT_COMMANDS {
            self.without_rust(below, arguments, 0);
        }

        self.solve("exercises/02-saxpy/saxpy-host.rs");
        let ran = self.without_rust(below, "check saxpy-host", 2);
        assert!(ran.stdout.contains("need Rust") && ran.stdout.contains("rustup.rs"), "{ran:?}");
        assert_eq!(ran.stderr, "");
        let ran = Ran::of(&mut self.command(below, "check saxpy-host"));
        assert!(ran.code == 0 && ran.stdout.contains("pass  saxpy-host"), "{}", ran.text());
    }
}

/// Each works with no Rust, in the folder of a solved `saxpy`.
const STUDENT_COMMANDS: [&str; 11] = [
    "--help",
    "check --help",
    "list",
    "hint saxpy",
    "solution saxpy",
    "run saxpy.wgsl --buffer x=1,2 --buffer y=zeros:2 --set a=2 --set b=1 --set n=2",
    "explain saxpy",
    "doctor",
    "completions bash",
    "pack",
    "reset saxpy",
];

/// Unpacks the archive that `dist` said it made.
fn unpack<'a>(desk: &'a Desk, dist: &Ran) -> Installed<'a> {
    assert_eq!(dist.code, 0, "{}", dist.text());
    let archive = Path::new(dist.stdout.trim());
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(desk.path("mine").join(archive)).arg("--strip-components=1");
    fs::create_dir(desk.path("bin")).unwrap();
    assert!(tar.current_dir(desk.path("bin")).status().unwrap().success());
    let program = desk.path(&format!("bin/gpu-course{EXE_SUFFIX}"));
    Installed { desk, target: Target::new(&[]), program }
}

#[test]
fn the_archive_serves_a_student_even_with_no_cpp_compiler() {
    let desk = Desk::new();
    desk.append("mine/lessons/02-saxpy/README.md", "Saved since the build.");
    desk.append(&format!("mine/{SAXPY}"), "// The instructor's own try.");
    let mut dist = desk.command("mine", "dist --out ../out");
    dist.env("CXX", "no-such-compiler").env("XDG_CACHE_HOME", desk.path("no cache"));
    let ran = Ran::of(dist.env_remove(gpu_shader::HELPER_VARIABLE));
    assert!(ran.stderr.contains("no C++ compiler"), "{}", ran.text());
    assert_eq!(desk.files("out").len(), 1);

    desk.ok("mine", "reset saxpy");
    fs::remove_dir_all(desk.path("mine/.gpu-course")).unwrap();
    let installed = unpack(&desk, &ran);
    // The record tells of the files as they were before this test changed two of them.
    installed.without_rust("", "init fresh", 0);
    assert_eq!(desk.differences("fresh", "mine"), [".course-files"]);
    installed.serves_a_student("fresh");

    // The cases are compiled into the program, so it says when a handout has others.
    desk.append("mine/lessons/02-saxpy/src/lib.rs", "// Other cases.");
    desk.ok("mine", "handout ../later");
    for (arguments, code) in [("update ../later", 0), ("check saxpy", 1)] {
        let ran = Ran::of(&mut installed.command("course", arguments));
        let warned = ran.stderr.contains("built from other lessons");
        assert!(warned && ran.code == code, "{}", ran.text());
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_archive_of_a_handout_reads_glsl_and_has_no_solutions() {
    let desk = Desk::new();
    let installed = unpack(&desk, &desk.run("mine", "dist --handout --through 1 --out ../out"));
    installed.without_rust("", "init course", 0);
    desk.ok("mine", "handout ../week --through 1");
    assert_eq!(desk.differences("course", "week"), [""; 0]);
    let glsl = "#version 450
        layout(local_size_x = 64) in;
        layout(push_constant) uniform Params { float factor; uint n; };
        layout(set = 0, binding = 0) buffer Data { float data[]; };
        void main() { if (gl_GlobalInvocationID.x < n) data[gl_GlobalInvocationID.x] *= factor; }";
    desk.write("course/exercises/01-multiply/multiply.glsl", glsl);
    installed.without_rust("course", "check multiply", 0);
}

#[test]
#[ignore = "needs git, and builds the course again, which takes a minute"]
fn an_install_from_a_git_url_serves_a_student() {
    let (desk, target) = (Desk::empty(), Target::new(&[]));
    desk.ok("", "init source");
    // Cargo names its copy after the repository's folder.
    let repository = tempfile::tempdir().unwrap();
    let url = repository.path().join("gpu-course-test");
    crate::support::copy_folder(&desk.path("source"), &url);
    let commit =
        "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm x";
    for arguments in ["init -q", "add -A", commit] {
        assert!(
            Command::new("git")
                .args(arguments.split(' '))
                .current_dir(&url)
                .status()
                .unwrap()
                .success()
        );
    }

    // Only `--debug` differs from what a student types. It spares CI a second build of wgpu.
    let url = format!("file:///{}", url.display().to_string().trim_start_matches('/'));
    let ran =
        target.cargo(&desk.top, &format!("install --locked --git {url} xtask --debug --root ."));
    assert_eq!(ran.code, 0, "{}", ran.text());
    assert_eq!(
        desk.files("bin").into_keys().collect::<Vec<_>>(),
        [format!("gpu-course{EXE_SUFFIX}")]
    );
    drop(repository);
    let program = desk.path(&format!("bin/gpu-course{EXE_SUFFIX}"));
    Installed { desk: &desk, target, program }.serves_a_student("source");
}

#[test]
fn a_second_init_finishes_one_that_was_killed() {
    let desk = Desk::empty();
    desk.ok("", "init whole");
    desk.ok("", "init killed");
    for file in ["course.toml", "README.md", "docs/run.md"] {
        std::fs::remove_file(desk.path(&format!("killed/{file}"))).unwrap();
    }
    desk.write("killed/docs/.tmpA1b2C3", "# Half of a pa");
    desk.ok("", "init killed");
    assert_eq!(desk.differences("killed", "whole"), [""; 0]);
}
