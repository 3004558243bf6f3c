//! The other programs that some commands need.

use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};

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
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed: {}", errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
