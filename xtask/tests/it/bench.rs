//! `bench` as a student meets it. crates/bench tests the sweep and the tuned kernels.

use serde_json::Value;

use crate::support::{Fresh, Ran, squeezed};

/// Each kernel of the first exercise, as its name and the reason why it stopped.
fn kernels(report: &Value) -> Vec<String> {
    let all = report["exercises"][0]["kernels"].as_array().unwrap().iter();
    let word = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    all.map(|each| format!("{} {}", word(&each["name"]), word(&each["stop"]["reason"]))).collect()
}

#[test]
fn every_solution_and_tuned_kernel_is_right_on_its_lessons_sized_work() {
    let ran = Fresh::new().run("bench --max-size 1001 --steps --json");
    let report = ran.json();
    let all = report["exercises"].as_array().unwrap().iter();
    let kernels: Vec<_> = all.flat_map(|each| each["kernels"].as_array().unwrap()).collect();
    for kernel in kernels.iter().filter(|kernel| kernel["name"] != "yours") {
        assert_eq!(kernel["counted"]["size"], 1001, "{kernel}");
    }
    assert_eq!(kernels.iter().filter(|kernel| kernel["name"] == "tuned").count(), 19);
}

#[test]
fn with_no_gpu_it_says_so_and_counts() {
    let course = Fresh::new();
    let ran = course.run("bench saxpy");
    assert_eq!(ran.code, 0, "{}", ran.text());
    assert!(ran.stdout.starts_with("No hardware GPU was found, so nothing is timed."));
    let row = ran.stdout.lines().find(|line| line.trim().starts_with("invocations")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["invocations", "16,384", "4,096"]);
    // For each element, a multiply-add and a float, which the tuned kernel loads in fours.
    let table = squeezed(&ran.stdout);
    assert!(table.contains("storage loads 16,384 4,096"), "{}", ran.stdout);
    assert!(table.contains("floating-point operations 32,768 32,768"), "{}", ran.stdout);
    let saved = serde_json::from_str(&course.read(".gpu-course/bench/results.json")).unwrap();
    assert_eq!(kernels(&saved), ["yours todo", "solution -", "tuned -"]);
    assert_eq!(saved.get("roofline"), Some(&Value::Null));
    assert!(!course.root.join(".gpu-course/bench/roofline.svg").exists());
}

#[test]
fn an_answer_that_does_not_pass_is_left_out_and_the_others_are_kept() {
    let course = Fresh::new();
    course.answer_with("02-saxpy/wrong/saxpy.no-guard.wgsl");
    let ran = course.run("bench saxpy --json");
    assert_eq!(kernels(&ran.json()), ["yours wrong", "solution -", "tuned -"]);
    assert!(ran.code == 1 && ran.stdout.contains("does not pass (out-of-bounds on line"));
}

#[test]
fn a_tuned_kernel_that_was_broken_is_caught_on_the_simulator() {
    let (course, file) = (Fresh::new(), "solutions/02-saxpy/tuned/saxpy.wgsl");
    course.write(file, course.read(file).replace("4 * i <", "i <"));
    let ran = course.run("bench saxpy --json");
    assert_eq!((ran.code, kernels(&ran.json())[2].as_str()), (1, "tuned wrong"));
}

#[test]
fn it_works_without_solutions() {
    let course = Fresh::new();
    course.answer_with("02-saxpy/saxpy.wgsl");
    std::fs::remove_dir_all(course.root.join("solutions")).unwrap();
    assert_eq!(kernels(&course.run("bench 2 --json").json()), ["yours -"]);
}

#[test]
fn wrong_usage_names_the_fix() {
    let course = Fresh::new();
    for (arguments, said) in [
        ("bench saxpy-host", "has no large sizes to time. These have: multiply, saxpy"),
        ("bench saxpi", "did you mean `saxpy`?"),
        ("bench --max-size 2^40", "from 1 to 2^30"),
        ("bench --max-size 0", "from 1 to 2^30"),
        ("bench saxpy --out course.toml", "cannot write"),
        ("bench saxpy --device gpu", "Install your GPU's driver"),
        ("bench saxpy --pytorch", "no tuned kernel was timed"),
    ] {
        let ran = course.run(arguments);
        assert!(ran.code == 2 && ran.stderr.contains(said), "{arguments}: {}", ran.text());
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn on_a_driver_it_times_and_plots_and_keeps_that_when_python_is_missing() {
    let course = Fresh::new();
    course.answer_with("02-saxpy/saxpy.wgsl");
    let arguments = "bench saxpy --device gpu --max-size 5,003 --json --pytorch --python ./none";
    let ran = Ran::of(course.command().env_remove("WGPU_BACKEND").args(arguments.split(' ')));
    assert!(ran.code == 2 && ran.stderr.contains("`./none` could not be started"), "{ran:?}");
    let report = ran.json();
    assert_eq!(kernels(&report), ["yours -", "solution -", "tuned -"]);
    for kernel in report["exercises"][0]["kernels"].as_array().unwrap() {
        let last = &kernel["points"][2];
        assert_eq!(last["size"], 5003);
        for part in ["upload", "kernel", "readback", "together"] {
            assert!(last[part]["runs"].as_u64() >= Some(1), "{last}");
        }
    }
    assert!(course.read(".gpu-course/bench/saxpy.svg").contains("With upload and readback"));
    // A multiply-add for each 4 bytes in and 4 bytes out.
    let roofline = &report["roofline"];
    assert_eq!(
        (&roofline["kernels"][1]["flops_per_byte"], &roofline["gb_per_s"]),
        (&0.25.into(), &report["copy"]["gb_per_s"])
    );
    assert!(roofline["peak"]["flops"].as_u64() > Some(0), "{roofline}");
    assert!(course.read(".gpu-course/bench/roofline.svg").contains("saxpy, tuned"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs lavapipe"]
fn pytorch_is_given_the_sizes_that_were_timed_and_its_times_are_divided_by_ours() {
    use std::os::unix::fs::PermissionsExt;
    let course = Fresh::new();
    let time = r#"{"median_us": 8, "low_us": 7, "high_us": 9, "runs": 3}"#;
    let reply = format!(r#"{{"version": "0", "device": "none", "times": [{time}, {time}]}}"#);
    course.write("python", format!("#!/bin/sh\necho $3 $4 > asked\necho '{reply}'\n"));
    std::fs::set_permissions(course.root.join("python"), PermissionsExt::from_mode(0o755)).unwrap();
    let arguments = "bench saxpy --device gpu --max-size 1500 --json --pytorch --python ./python";
    let report =
        Ran::of(course.command().env_remove("WGPU_BACKEND").args(arguments.split(' '))).json();
    assert_eq!(course.read("asked"), "saxpy=1500 saxpy-round-trip=1500\n");
    let tuned = &report["exercises"][0]["kernels"][2]["points"][1];
    for (row, part) in ["kernel", "together"].into_iter().enumerate() {
        let ours = tuned[part]["median_us"].as_f64().unwrap();
        let ratio = report["pytorch"]["rows"][row]["ratio"].as_f64().unwrap();
        assert!((ratio * ours - 8.0).abs() < 1e-9, "{report}");
    }
}
