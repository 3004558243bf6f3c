//! `dist`: an archive of the program, for people who have no Rust toolchain.
//!
//! It links the libraries that `cargo xtask` has built already, around a fresh copy of the course.
//! So it takes seconds, and leaves cargo nothing to rebuild.

use std::collections::BTreeSet;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::eprintln;
use anyhow::{Context as _, Result, anyhow, ensure};
use checker::host::Libraries;
use gpu_shader::HELPER_NAME;
use plain_text::ShowPath;

use super::handout;
use crate::context::Context;
use crate::output::println;
use crate::tree::Tree;
use crate::{Exit, files, report, tools};

/// Build an archive of the gpu-course program, for students on this system who have no Rust
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask dist
  cargo xtask dist --handout --through 6     its `init` writes no solutions")]
pub(crate) struct Args {
    /// The folder for the archive [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Put a handout in the program, so that it holds no solutions
    #[arg(long)]
    handout: bool,
    /// The last lesson that the handout shows
    #[arg(long, value_name = "LESSON", requires = "handout")]
    through: Option<String>,
    /// Leave out the helper that reads GLSL and HLSL
    #[arg(long)]
    no_glslang: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let root = &context.course.root;
    let course = match args.handout {
        true => handout::tree(&context, args.through.as_deref())?,
        false => Tree::read(root)?,
    };
    let has_rust = tools::version(tools::named("CARGO", "cargo")).is_some();
    ensure!(has_rust, "building the program needs Rust; install it from https://rustup.rs");

    let out = args.out.unwrap_or_else(|| root.join("target").join("dist"));
    let scratch = fs::create_dir_all(&out).and_then(|()| tempfile::tempdir_in(&out));
    let scratch = scratch.with_context(|| format!("cannot write in {}", out.shown()))?;
    let name = format!("gpu-course-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let folder = scratch.path().join(&name);
    files::write(&folder.join("README.txt"), include_str!("../../templates/archive-readme.txt"))?;
    files::write(&folder.join("LICENSE"), include_str!("../../../LICENSE"))?;
    files::write(&folder.join("CRATES.txt"), crates(&context.workspace)?)?;

    eprintln!("Building gpu-course.");
    let program = Path::new(&name).join(format!("gpu-course{EXE_SUFFIX}"));
    link(&context.workspace, &course, scratch.path(), &program)?;
    let has_helper = !args.no_glslang && add_helper(&folder)?;

    let draft = compress(scratch.path(), &name)?;
    let archive = out.join(draft.file_name().unwrap_or_default());
    fs::rename(&draft, &archive).with_context(|| format!("cannot write {}", archive.shown()))?;
    println!("{}", archive.shown());
    eprintln!(
        "It has gpu-course{}. Its `init` writes the course {} the solutions.",
        if has_helper { " and the glslang helper" } else { "" },
        if course.has_solutions() { "with" } else { "without" }
    );
    Ok(Exit::Success)
}

/// Compiles the program's own main.rs in `scratch`, with `course` in place of build.rs's copy.
pub(super) fn link(workspace: &Path, course: &Tree, scratch: &Path, program: &Path) -> Result<()> {
    let workspace = std::path::absolute(workspace.join("."))?;
    let libraries = Libraries::of(&workspace, "xtask", &["xtask"]).map_err(|why| anyhow!(why))?;
    files::write(&scratch.join("course.pack"), course.packed())?;
    let mut rustc = libraries.command("rustc");
    rustc.arg(workspace.join("xtask/src/main.rs")).args(["-C", "strip=symbols", "-o"]).arg(program);
    if cfg!(target_env = "msvc") {
        // Otherwise it needs the Visual C++ runtime, which is not part of Windows. The libraries
        // have no C in them, so this last step alone decides which runtime is linked.
        rustc.args(["-C", "target-feature=+crt-static"]);
    }
    tools::output(rustc.current_dir(scratch).env("OUT_DIR", std::path::absolute(scratch)?))?;
    Ok(())
}

/// Copies the glslang helper into `folder`, or says why there is none.
pub(super) fn add_helper(folder: &Path) -> Result<bool> {
    let compiler = tools::shader_compiler();
    if compiler.built_helper().is_ok_and(|it| it.is_none()) && tools::cpp_compiler().is_none() {
        report::warn(
            "the archive will read WGSL only: there is no C++ compiler to build the helper for \
             GLSL and HLSL. `doctor` says how to install one.",
        );
        return Ok(false);
    }
    match compiler.helper() {
        Ok(helper) => {
            let copied = fs::copy(&helper, folder.join(format!("{HELPER_NAME}{EXE_SUFFIX}")));
            copied.map(|_| true).with_context(|| format!("cannot copy {}", helper.shown()))
        }
        Err(error) => {
            report::warn(&format!("the archive will read WGSL only, as {error}. {}", error.help));
            Ok(false)
        }
    }
}

/// Each library in the program, with its licence and its home.
fn crates(workspace: &Path) -> Result<String> {
    let mut cargo = Command::new(tools::named("CARGO", "cargo"));
    cargo.args(["tree", "--package", "xtask", "--edges", "normal,no-proc-macro"]);
    cargo.args(["--prefix", "none", "--color", "never", "--format", "{p}; {l}; {r}"]);
    let listed = tools::output(cargo.current_dir(workspace.join(".")))?;
    // The course's own crates are shown with their paths, and repeats with a star, both in brackets.
    let is_library = |line: &&str| {
        !line.ends_with("(*)") && !line.split(';').next().is_some_and(|name| name.ends_with(')'))
    };
    let lines: BTreeSet<_> = listed.lines().filter(is_library).collect();
    Ok(lines.iter().map(|line| format!("{line}\n")).collect())
}

/// Packs the folder `name` in the form that is usual on this system, beside itself in `scratch`.
fn compress(scratch: &Path, name: &str) -> Result<PathBuf> {
    if cfg!(windows) {
        let mut files = Vec::new();
        for entry in fs::read_dir(scratch.join(name))? {
            let entry = entry?;
            let inside = format!("{name}/{}", entry.file_name().shown());
            files.push((inside, fs::read(entry.path())?));
        }
        let archive = scratch.join(format!("{name}.zip"));
        gradebook::write_zip(&archive, &files)?;
        return Ok(archive);
    }
    let archive = format!("{name}.tar.gz");
    tools::output(Command::new("tar").args(["-czf", &archive, name]).current_dir(scratch))?;
    Ok(scratch.join(archive))
}
