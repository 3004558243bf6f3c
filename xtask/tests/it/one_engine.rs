//! `check`, `run` and `explain` find the same things, since one engine serves them all.

use checker::{Code, Device, Diagnosis, Exercise, Kind};
use gpu_shader::{Compiler, Source};
use serde_json::Value;

use crate::run::Desk;
use crate::support::{CHECKER, COURSE, wrong_shaders};

/// What the simulator found: the code and lines of each finding, and the conditions that gave it.
fn found(diagnoses: &[Diagnosis]) -> Vec<String> {
    // Budgets belong to the exercise, and a job has none.
    let simulated = diagnoses.iter().filter(|each| each.finding.code != Code::OverBudget);
    let describe = |Diagnosis { finding, kind, conditions, .. }: &Diagnosis| {
        let lines: Vec<_> = finding.labels.iter().map(|(at, _)| at.line).collect();
        format!("{} at {lines:?} under {conditions:?}", kind.name())
    };
    simulated.map(describe).collect()
}

/// The line that the page selects for a finding, where that is the line of an access.
fn traced_line(page: &Value, finding: &Value) -> Option<u64> {
    let at = |index: &Value| index.as_u64().map(|index| index as usize);
    let dispatch = &page["dispatches"][at(&finding["focus"]["dispatch"])?];
    Some(dispatch["accesses"][at(&finding["focus"]["access"])?]["line"].as_u64()? + 1)
}

/// Returns whether the kernel could be run at all.
fn assert_agreement(exercise: &Exercise, source: &Source) -> bool {
    let name = source.path.display();
    let assessment = CHECKER.assess(exercise, &source.path, &mut |_| {});
    let cannot_run = |first: &Diagnosis| {
        matches!(first.finding.code, Code::CompileError | Code::Interface | Code::Validation)
    };
    if assessment.first_error().is_some_and(cannot_run) {
        return false;
    }
    let (case, checked) = assessment.failing_case().unwrap_or_else(|| panic!("{name} passes"));
    let shader = Compiler::default().compile(source).unwrap();
    let job = course_core::kernel::job(&shader, case).unwrap();
    let run = runner::examine(&job, Device::Sim).unwrap();
    assert_eq!(found(run.diagnoses()), found(&checked), "{name}");

    let page = crate::explain::data(&explain::job(&job, source, "", run.diagnoses()).unwrap());
    let drawn = page["findings"].as_array().unwrap();
    assert_eq!(drawn.len(), run.diagnoses().len(), "{name}");
    for (drawn, Diagnosis { finding, kind, .. }) in drawn.iter().zip(run.diagnoses()) {
        let line = finding.line().map(u64::from);
        assert_eq!(drawn["code"], kind.name(), "{name}");
        assert_eq!(drawn["lines"][0][0].as_u64().map(|index| index + 1), line, "{name}");
    }
    // The page's own traced run must meet the first fault again.
    if let Some(origin) = run.diagnoses().first().and_then(|first| first.origin) {
        let at = |key: &str| drawn[0]["focus"][key].as_u64().unwrap() as usize;
        let shown = &page["dispatches"][at("dispatch")]["invocations"][at("invocation")];
        assert_eq!(shown["global"], Value::from(origin.invocation.global), "{name}");
    } else if let Some(first) = run.diagnoses().first().map(|first| &first.finding) {
        match first.code {
            Code::OutOfBounds | Code::DataRace | Code::UninitializedRead => {
                assert_eq!(traced_line(&page, &drawn[0]), first.line().map(u64::from), "{name}");
            }
            _ => assert!(drawn[0]["focus"].is_object(), "{name}"),
        }
    }
    true
}

fn assert_wrong_kernels_agree(is_wgsl: bool, at_least: usize) {
    let mut compared = 0;
    for exercise in COURSE.exercises().filter(|exercise| exercise.kind() == Kind::Kernel) {
        for file in wrong_shaders(exercise, is_wgsl) {
            compared += usize::from(assert_agreement(exercise, &Source::read(&file).unwrap()));
        }
    }
    assert!(compared >= at_least, "only {compared} kernels ran");
}

#[test]
fn every_wrong_wgsl_kernel_gets_the_same_findings_from_each() {
    assert_wrong_kernels_agree(true, 100);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn every_wrong_glsl_and_hlsl_kernel_gets_the_same_findings_from_each() {
    assert_wrong_kernels_agree(false, 5);
}

fn first_finding(body: &str, arguments: &str) -> (i32, Value) {
    let text = format!(
        "enable subgroups;
        @group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>>;
        var<workgroup> parts: array<u32, 2>;
        @compute @workgroup_size(64)
        fn main(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) group: vec3u) {{
            {body}
        }}"
    );
    let ran = Desk::new("k.wgsl", &text).run(&format!("--buffer y=zeros:4 --json {arguments}"));
    (ran.code, ran.json()["findings"][0].clone())
}

#[test]
fn run_tries_other_subgroup_sizes() {
    let (code, fault) = first_finding("let at = t / subgroupAdd(1u); _ = parts[at];", "");
    assert_eq!((code, &fault["code"], &fault["line"]), (1, &"out-of-bounds".into(), &6.into()));
    assert_eq!(fault["mistake"], "it assumes a subgroup size");

    let sum = "let part = subgroupAdd(t); if t % 32u == 0u { atomicAdd(&y[0], part); }";
    let (code, warning) = first_finding(sum, "");
    assert_eq!((code, &warning["code"], &warning["line"]), (0, &"not-portable".into(), &6.into()));
}

#[test]
fn run_finds_a_lost_update_and_takes_no_message_for_one() {
    let update = "if t == 0u { atomicStore(&y[0], atomicLoad(&y[0]) + 1u); }";
    let (code, lost) = first_finding(update, "--groups 2");
    assert_eq!((code, &lost["mistake"]), (0, &"an atomic load and a store are two steps".into()));

    let message = "if t == 0u { _ = atomicLoad(&y[1u - group.x]); atomicStore(&y[group.x], 1u); }";
    assert_eq!(first_finding(message, "--groups 2"), (0, Value::Null));
}

#[test]
fn a_front_ends_warning_reaches_every_command_and_fails_nothing() {
    let course = crate::support::Fresh::new();
    let solution = course.read("solutions/15-reduction/subgroup-sum.wgsl");
    let text = solution.replace("enable subgroups;", "");
    let line = text.lines().position(|line| line.contains("subgroup_invocation_id")).unwrap() + 1;
    let file = "exercises/15-reduction/subgroup-sum.wgsl";
    course.write(file, &text);
    let assert_warns = |findings: &Value| {
        let warning = &findings[0];
        assert_eq!((&warning["code"], &warning["line"]), (&"not-portable".into(), &line.into()));
        assert_eq!(warning["severity"], "warning");
    };

    let checked = course.run("check subgroup-sum --json");
    assert_eq!((checked.code, &checked.json()["exercises"][0]["points"]), (0, &1.into()));
    assert_warns(&checked.json()["exercises"][0]["findings"]);
    let shown = course.run("check subgroup-sum").stdout;
    assert!(shown.contains("with 1 warning") && shown.contains("warning[not-portable]"), "{shown}");
    for command in [format!("inspect {file}"), format!("run {file} --generate --set n=4")] {
        let ran = course.run(&format!("{command} --json"));
        assert_eq!(ran.code, 0, "{}", ran.text());
        assert_warns(&ran.json()["findings"]);
    }

    let (exercise, source) = (crate::support::exercise("subgroup-sum"), course.root.join(file));
    assert_eq!(CHECKER.check(exercise, &source).findings, []);
    let page = explain::exercise(&CHECKER, exercise, &Source::read(&source).unwrap()).unwrap();
    assert_eq!(crate::explain::data(&page)["findings"][0]["code"], "not-portable");
}
