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
    assert_one_build("x86_64-unknown-linux-gnu");
}

#[test]
#[ignore = "needs the network, for those systems' crates"]
fn so_it_does_on_windows_and_macos() {
    assert_one_build("x86_64-pc-windows-msvc");
    assert_one_build("aarch64-apple-darwin");
}

#[test]
fn cargo_install_optimises_what_cargo_xtask_does() {
    let manifest = std::fs::read_to_string(root().join("Cargo.toml")).unwrap();
    let manifest: toml::Table = manifest.parse().unwrap();
    let levels = |profile: &str| -> BTreeSet<_> {
        let packages = manifest["profile"][profile]["package"].as_table().unwrap().iter();
        let level = |settings: &toml::Value| settings.get("opt-level")?.as_integer();
        packages.filter_map(|(name, settings)| Some((name.clone(), level(settings)?))).collect()
    };
    assert_eq!(levels("release"), levels("dev"), "mend [profile.release.package]");
}

fn assert_one_build(target: &str) {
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
