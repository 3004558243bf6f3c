//! `new`.

use super::Desk;
use super::built::Target;
use crate::support::COURSE;

#[test]
fn a_bad_or_taken_name_changes_nothing() {
    let desk = Desk::new();
    for name in ["Blur", "a_b", "a--b", "../up", "é", "3d", "7-"] {
        desk.refuses("mine", &format!("new exercise {name} --lesson 1"), "cannot be a name");
    }
    desk.refuses("mine", "new lesson ../up", "cannot be a name");
    desk.refuses("mine", "new lesson 02-other", "there is a lesson 2 already");
    desk.refuses("mine", "new lesson 100-other", "from 1 to 99");
    desk.refuses("mine", "new lesson saxpy", "an exercise is called `saxpy` already");
    desk.refuses("mine", "new exercise negate --lesson 98", "no exercise or lesson is called");
    desk.write("mine/solutions/01-multiply/negate.wgsl", "My draft.");
    desk.refuses("mine", "new exercise negate --lesson 1", "negate.wgsl is there already");
    desk.write("mine/lessons/02-saxpy/src/lib.rs", "pub use other::lesson;\n");
    desk.refuses("mine", "new exercise negate --lesson 2", "lib.rs cannot be added to");
}

#[test]
fn every_lesson_can_be_added_to() {
    let desk = Desk::new();
    for lesson in &COURSE.lessons {
        desk.ok("mine", &format!("new exercise more-{0} --lesson {0}", lesson.number()));
        let source = desk.read(&format!("mine/lessons/{}/src/lib.rs", lesson.folder));
        let added = format!(").with(more_{}_cases::exercise())}}", lesson.number());
        assert!(source.split_whitespace().collect::<String>().contains(&added), "{source}");
    }
}

#[test]
fn a_new_kernel_comes_in_the_languages_of_its_lesson() {
    let desk = Desk::new();
    // Lesson 7 has no other kernel exercise.
    for (id, lesson, endings) in [
        ("in-7", "07-raw-wgpu", &["compute", "glsl", "wgsl"][..]),
        ("in-21", "21-n-body", &["compute", "glsl", "wgsl"]),
        ("in-22", "22-debugging", &["wgsl"]),
        ("a-host", "21-n-body", &["rs"]),
    ] {
        desk.ok("mine", &format!("new exercise {id} --lesson {lesson}"));
        let written = |folder: String| {
            let files = desk.files(&format!("mine/{folder}")).into_keys();
            Vec::from_iter(files.filter_map(|it| Some(it.strip_prefix(id)?[1..].to_owned())))
        };
        assert_eq!(written(format!("lessons/{lesson}/starters")), endings, "{id}");
        assert_eq!(written(format!("solutions/{lesson}")), endings, "{id}");
        assert_eq!(written(format!("exercises/{lesson}")), endings[endings.len() - 1..], "{id}");
    }
}

#[test]
fn a_new_host_exercise_is_listed_for_the_editor() {
    let desk = Desk::new();
    for (id, lesson) in [("a-host", "01-multiply"), ("b-host", "03-sqrt"), ("c-host", "03-sqrt")] {
        desk.ok("mine", &format!("new exercise {id} --lesson {lesson}"));
        crate::editor::assert_listed(&desk.path("mine"), lesson, id);
    }
}

#[test]
#[ignore = "needs a C++ compiler, and builds the course again, which takes a minute"]
fn what_is_new_builds_and_checks_and_the_tests_say_what_it_lacks() {
    let (desk, target) = (Desk::new(), Target::new(&["lesson-01", "lesson-02"]));
    let before = desk.files("mine/crates");
    desk.ok("mine/lessons", "new lesson 77-loop --title \"A\\b\"");
    desk.ok("mine", "new exercise negate-host --lesson 1");
    desk.ok("mine", "new exercise negate --lesson 1");
    assert!(desk.files("mine/crates") == before);
    let cargo = |arguments: &str, code| {
        let ran = target.cargo(&desk.path("mine"), arguments);
        assert_eq!(ran.code, code, "{arguments}: {}", ran.text());
        assert!(!ran.stderr.contains("warning"), "{arguments}: {}", ran.text());
        ran
    };

    let tests = cargo("test --package xtask --test it lesson_77", 101).stdout;
    for lack in ["77-loop still lacks", "loop: 3 hints", "loop: 3 wrong answers", "400 words"] {
        assert!(tests.contains(lack), "{lack}: {tests}");
    }
    assert_eq!(tests.matches("... FAILED").count(), 1, "{tests}");
    let tests = cargo("test --package xtask --test it lesson_01::is_complete", 101).stdout;
    assert!(tests.contains("negate: 3 hints"), "{tests}");
    assert!(!tests.contains("in GLSL") && !tests.contains("in HLSL"), "{tests}");
    let engines = "lesson_01::engine_languages_work lesson_01::engine_mutants_fail";
    let engines = format!("test --package xtask --test it -- --ignored {engines}");
    assert!(cargo(&engines, 0).stdout.contains("2 passed"));
    let checked = cargo("xtask check 1 77 --solutions --json", 0).json();
    let ids: Vec<_> = checked["exercises"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
    assert_eq!(ids, ["multiply", "multiply-host", "negate-host", "negate", "loop"]);
    assert_eq!(
        cargo("xtask check negate negate-host", 1).stdout.matches("todo  negate").count(),
        2
    );
    assert!(cargo("run --package lesson-77", 0).stdout.contains("largest difference 0"));
    cargo("fmt --check --package lesson-01 --package lesson-77", 0);
}
