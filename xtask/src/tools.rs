//! The other programs that some commands need.

use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use gpu_shader::Compiler;
use plain_text::ShowPath;

/// The program that `variable` names, or else the one called `name`.
pub(crate) fn named(variable: &str, name: &str) -> OsString {
    env::var_os(variable).filter(|value| !value.is_empty()).unwrap_or_else(|| name.into())
}

/// The first line that a program prints for `--version`, if it is there and works.
pub(crate) fn version(program: impl Into<OsString>) -> Option<String> {
    let printed = output(Command::new(program.into()).arg("--version")).ok()?;
    printed.lines().next().map(|line| line.trim().to_owned())
}

/// What a command prints, or what it says when it fails.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().shown();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed: {}", errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The shader compiler, which says so on standard error when it has to build its helper.
pub(crate) fn shader_compiler() -> Compiler {
    Compiler::default().on_build(|line| anstream::eprintln!("{line}"))
}

/// The C++ compiler that cargo would build the glslang helper with.
pub(crate) fn cpp_compiler() -> Option<String> {
    if !cfg!(target_env = "msvc") || env::var_os("CXX").is_some() {
        // CXX may hold a wrapper or flags, as in `ccache g++`.
        let line = named("CXX", "c++").into_string().ok()?;
        return version(&line).or_else(|| {
            let mut words = line.split_whitespace();
            let printed = output(Command::new(words.next()?).args(words).arg("--version")).ok()?;
            printed.lines().next().map(String::from)
        });
    }
    // Microsoft's compiler is not on the PATH, but its installer knows where it is.
    let programs = std::path::PathBuf::from(env::var_os("ProgramFiles(x86)")?);
    let mut finder = Command::new(programs.join(r"Microsoft Visual Studio\Installer\vswhere.exe"));
    finder.args(["-latest", "-products", "*", "-property", "displayName", "-requiresAny"]);
    let tools =
        ["x86.x64", "ARM64"].map(|it| format!("Microsoft.VisualStudio.Component.VC.Tools.{it}"));
    output(finder.arg("-requires").args(tools)).ok()?.lines().next().map(String::from)
}

/// Whether cargo is there to build host answers. It starts no process.
pub(crate) fn has_rust() -> bool {
    let cargo = format!("cargo{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::var_os("CARGO").is_some()
        || env::split_paths(&path).any(|folder| folder.join(&cargo).is_file())
}
