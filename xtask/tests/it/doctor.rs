//! `doctor` says what `check` then does.

use std::process::Command;

use crate::support::{Fresh, Ran, squeezed};

/// What `doctor` prints, as one line.
fn doctor(command: &mut Command) -> String {
    let ran = Ran::of(command.arg("doctor"));
    assert!(ran.code == 0, "{}", ran.text());
    squeezed(&ran.stdout)
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(said.contains(part), "no `{part}` in: {said}"));
}

#[test]
fn with_no_driver_it_names_the_simulator_and_what_to_install() {
    let said = doctor(&mut Fresh::new().command());
    assert_eq!(said.matches("Adapter:").count(), 1);
    let parts = [
        "Adapter: simulator",
        "1024 invocations and 32 KiB",
        "By default the simulator alone, because no GPU adapter was found",
        "--device gpu fails",
        "Narrowed by WGPU_BACKEND=noop",
        "To use a GPU Every exercise works without one.",
        "Host exercises work.",
    ];
    assert_says(&said, &parts);
}

#[test]
fn with_no_tools_and_no_course_it_still_reports() {
    let fresh = Fresh::new();
    let mut command = fresh.command();
    command.current_dir(fresh.root.parent().unwrap()).env("PATH", "").env("CXX", "missing");
    for variable in ["CARGO", "RUSTC", "CARGO_MANIFEST_DIR", gpu_shader::HELPER_VARIABLE] {
        command.env_remove(variable);
    }
    let said = doctor(command.env("XDG_CACHE_HOME", &fresh.root));
    let parts = [
        "no course is here",
        "Rust not found. Kernel exercises work without it.",
        "C++ compiler not found.",
        "GLSL and HLSL not ready.",
        "mdBook not found.",
    ];
    assert_says(&said, &parts);
}

#[cfg(unix)]
#[test]
fn an_old_rust_and_one_with_no_linker_or_no_dlltool_are_named() {
    use std::os::unix::fs::PermissionsExt;
    let fresh = Fresh::new();
    for (version, error, told) in [
        ("1.9.0", "", "is older than"),
        ("1.200.0-nightly", "linker cc not found", "cannot link"),
        (
            "1.201.0",
            "Error calling dlltool 'dlltool.exe': program not found",
            "no working `dlltool`",
        ),
        ("1.202.0", "Dlltool could not create import library", "MinGW-w64"),
    ] {
        let answer = format!("[ $1 = --version ] && echo 'rustc {version}' && exit");
        let fail = format!("grep -q raw-dylib $1 || exit 0\necho \"error: {error}\" >&2; exit 1");
        fresh.write(version, format!("#!/bin/sh\n{answer}\n{fail}\n"));
        let rustc = fresh.root.join(version);
        std::fs::set_permissions(&rustc, PermissionsExt::from_mode(0o755)).unwrap();
        assert_says(&doctor(fresh.command().env("RUSTC", rustc)), &[told]);
    }
}

#[test]
#[ignore = "needs a driver, such as lavapipe"]
fn with_a_driver_it_names_the_devices_that_check_uses() {
    let fresh = Fresh::new();
    let said = doctor(fresh.command().env_remove("WGPU_BACKEND"));
    for (device, label) in [("auto", "By default"), ("gpu", "--device gpu")] {
        let mut check = fresh.command();
        check.args(["check", "saxpy", "--solutions", "--json", "--device", device]);
        match Ran::of(check.env_remove("WGPU_BACKEND")).json()["devices"][1].as_str() {
            Some(gpu) => {
                let parts =
                    [format!("{label} the simulator, then {gpu}"), format!("Adapter: {gpu}")];
                assert_says(&said, &[&parts[0], &parts[1]]);
            }
            None => {
                assert_eq!(device, "auto");
                assert_says(&said, &["the simulator alone, because no hardware GPU", "software"]);
            }
        }
    }
    let mut named = fresh.command();
    let said = doctor(named.env_remove("WGPU_BACKEND").env("WGPU_ADAPTER_NAME", "none such"));
    assert_says(&said, &["--device gpu fails, because WGPU_ADAPTER_NAME is `none such`"]);
}
