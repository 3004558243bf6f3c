//! `grade` gives each answer the verdict that `check` gave it.

use std::path::Path;

use checker::Kind;
use gpu_shader::Language;
use serde_json::Value;

use super::students;
use crate::support::{CHECKER, COURSE, Fresh, copy_folder, files_of};

/// An exercise's status, and the code and line of each finding.
fn verdict(exercise: &Value) -> String {
    let findings = exercise["findings"].as_array().unwrap().iter();
    let findings: Vec<_> = findings.map(|it| format!("{} {}", it["code"], it["line"])).collect();
    format!("{} {findings:?}", exercise["status"].as_str().unwrap())
}

/// Makes a class in which student `n` hands in the `n`th answer to each exercise.
fn assert_solutions_agree(is_wanted: impl Fn(&Path) -> bool, kind: Kind) {
    let (course, mut expected, mut only) = (Fresh::new(), Vec::new(), String::new());
    for exercise in COURSE.exercises().filter(|exercise| exercise.kind() == kind) {
        let folder = COURSE.solutions().join(exercise.lesson);
        let files =
            ["", "other", "wrong"].map(|inner| files_of(exercise, &folder.join(inner))).concat();
        for (student, file) in files.iter().filter(|file| is_wanted(file)).enumerate() {
            let extension = file.extension().unwrap().display();
            let path = format!("in/{student}/{}.{extension}", exercise.id);
            course.write(path, std::fs::read(file).unwrap());
            let checked =
                serde_json::to_value(CHECKER.assess(exercise, file, &mut |_| {}).to_wire());
            expected.push((student, exercise.id, verdict(&checked.unwrap()), file.clone()));
        }
        only += &format!(" --only {}", exercise.id);
    }
    let ran = course.run(&format!("grade in --out out --allow-unsandboxed --time-limit 120{only}"));
    assert!(ran.code == 0 && expected.len() > 20, "{}", ran.text());
    let class = students(&course, "out");
    for (student, id, checked, file) in expected {
        let mut exercises = class[student]["exercises"].as_array().unwrap().iter();
        let graded = exercises.find(|exercise| exercise["id"] == id).unwrap();
        assert_eq!(verdict(graded), checked, "{}", file.display());
    }
}

fn is_wgsl(file: &Path) -> bool {
    Language::from_path(file) == Some(Language::Wgsl)
}

#[test]
fn on_every_wgsl_answer() {
    assert_solutions_agree(is_wgsl, Kind::Kernel);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn on_every_glsl_and_hlsl_answer() {
    assert_solutions_agree(|file| !is_wgsl(file), Kind::Kernel);
}

#[test]
#[ignore = "slow: it compiles every host answer again"]
fn on_every_host_answer() {
    assert_solutions_agree(|_| true, Kind::Host);
}

/// Asserts that `check` gives `saxpy` this status, and that `grade` agrees when it is given the
/// zip of `pack` and when it is given the student's whole folder.
#[track_caller]
fn assert_saxpy_agrees(student: &Fresh, status: &str) {
    let checked = verdict(&student.run("check saxpy --device sim --json").json()["exercises"][0]);
    assert!(checked.starts_with(status), "{checked}");
    let instructor = Fresh::new();
    let packed = student.run("pack saxpy");
    assert_eq!(packed.code, 0, "{}", packed.text());
    let zip = student.root.join("submission.zip");
    instructor.write("in/packed.zip", std::fs::read(&zip).unwrap());
    std::fs::remove_file(zip).unwrap();
    copy_folder(&student.root, &instructor.root.join("in/whole"));
    instructor.run("grade in --out out --only saxpy");
    let graded = students(&instructor, "out");
    let graded: Vec<_> = graded.iter().map(|student| verdict(&student["exercises"][0])).collect();
    assert_eq!(graded, [checked.clone(), checked]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn on_answers_with_includes() {
    let with_include = |name: &str, file: &str| {
        let student = Fresh::new();
        let solution = student.read("solutions/02-saxpy/saxpy.glsl");
        let (head, body) = solution.split_once("void main").unwrap();
        student.write("exercises/02-saxpy/saxpy.glsl", format!("{head}#include \"{name}\"\n"));
        student.write(file, "#include \"inner/main.glsl\"\n");
        student
            .write(Path::new(file).with_file_name("inner/main.glsl"), format!("void main{body}"));
        student
    };
    for (name, file, status) in [
        ("body.glsl", "exercises/02-saxpy/body.glsl", "pass"),
        ("..\\\\common\\\\body.glsl", "exercises/common/body.glsl", "pass"),
        ("res://body.glsl", "exercises/02-saxpy/body.glsl", "pass"),
        ("res://shaders/body.glsl", "shaders/body.glsl", "pass"),
        ("Assets/body.glsl", "exercises/Assets/body.glsl", "pass"),
        ("absent.glsl", "exercises/02-saxpy/body.glsl", "fail"),
    ] {
        assert_saxpy_agrees(&with_include(name, file), status);
    }
    let refused = with_include("res://solutions/body.glsl", "solutions/body.glsl").run("pack");
    assert!(refused.code == 2 && refused.stderr.contains("cannot be handed in"), "{refused:?}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn on_answers_in_several_languages() {
    let student = Fresh::new();
    student.answer_with("02-saxpy/wrong/saxpy.swapped.wgsl");
    student.answer_with("02-saxpy/saxpy.glsl");
    assert_saxpy_agrees(&student, "fail");
    for (choice, status) in [("glsl", "pass"), ("wgsl saxpy", "fail"), ("hlsl", "fail")] {
        assert_eq!(student.run(&format!("language {choice}")).code, 0);
        assert_saxpy_agrees(&student, status);
    }
    student.answer_with("02-saxpy/saxpy.compute");
    assert_saxpy_agrees(&student, "pass");
}
