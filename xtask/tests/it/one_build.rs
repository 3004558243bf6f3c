//! The runner, the examples, host answers and the tests share every crate that they build.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{Ran, root};

/// Each package that `selection` builds, with its features.
fn built(selection: &str, edges: &str, target: &str) -> BTreeSet<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--prefix", "none", "--format", "{p} {f}", "--edges", edges]);
    let ran =
        Ran::of(cargo.args(selection.split(' ')).args(["--target", target]).current_dir(root()));
    assert_eq!(ran.code, 0, "{}", ran.text());
    ran.stdout.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect()
}

#[test]
fn every_command_asks_for_the_same_features() {
    let target = "x86_64-unknown-linux-gnu";
    let tests = built("--workspace", "normal,build,dev", target);
    for package in ["xtask", "host-harness", "lesson-01"] {
        if let Some(differing) =
            built(&format!("--package {package}"), "normal,build", target).difference(&tests).next()
        {
            let name = differing.split(' ').next().unwrap();
            let union: Vec<_> = tests.iter().filter(|line| line.starts_with(name)).collect();
            panic!(
                "{package} builds `{differing}`; add to crates/one-build what it lacks of {union:?}"
            );
        }
    }
}
