//! What every lesson must have. `cargo test -p xtask lesson_02` runs these for one lesson.
//!
//! Under solutions/NN-name/, `other/ID.HOW.EXT` is a right answer written another way, and
//! `wrong/ID.HOW.EXT` a wrong one. A wrong one says what the student must be told first:
//! `// expect: CODE`, perhaps `// mistake: NAME`, and perhaps `// here` on the line to be named.
//! `survivors.toml` lists the mutants of each solution that are still right, and why.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use checker::mutants::{self, Amiss};
use checker::{Checker, Device, Exercise, Kind, Lesson, Seed, Status};
use gpu_shader::{Language, Source};
use xtask::LAST_IN_EVERY_LANGUAGE;

use crate::languages::assert_no_wgsl;
use crate::support::{CHECKER, COURSE, checker, explain, files_in, files_of, root, solution};
use crate::{page, task_limits};

macro_rules! each_lesson {
    ($($lesson:ident)*) => {$(
        mod $lesson {
            each_lesson!(@tests $lesson:
                is_complete
                starters_do_not_pass
                right_answers_pass
                wrong_answers_are_named
                solutions_pass_for_20_seeds
                pasting_the_example_does_not_pass
                mutants_fail
                page_is_true
                page_states_the_limits
                #[ignore = "needs a driver, such as lavapipe"] right_answers_pass_on_a_driver
                #[ignore = "needs a C++ compiler"] engine_languages_work
                #[ignore = "needs a C++ compiler"] engine_mutants_fail
                #[ignore = "needs a C++ compiler and a driver"] engine_languages_pass_on_a_driver
                #[ignore = "needs clippy"] host_files_are_tidy
            );
        }
    )*};
    (@tests $lesson:ident: $($(#[$attribute:meta])* $test:ident)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $test() {
            super::$test(&::$lesson::lesson());
        }
    )*};
}
include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

static DRIVER: LazyLock<Checker> = LazyLock::new(|| checker(Device::Gpu, Seed::DEFAULT));

/// An exercise's files in one folder of the checkout, in WGSL and Rust or else in GLSL and HLSL.
fn files(exercise: &Exercise, top: &str, folder: &str, engines: bool) -> Vec<PathBuf> {
    let mut files = files_of(exercise, &root().join(top).join(exercise.lesson).join(folder));
    files.retain(|file| {
        let engine = Language::from_path(file).is_some_and(|language| language != Language::Wgsl);
        engine == engines
    });
    files
}

pub fn right_answers(exercise: &Exercise, engines: bool) -> Vec<PathBuf> {
    ["", "other"].map(|folder| files(exercise, "solutions", folder, engines)).concat()
}

fn assert_passes(checker: &Checker, exercise: &Exercise, file: &Path) {
    let verdict = checker.check(exercise, file);
    assert!(verdict.status == Status::Pass && verdict.findings.is_empty(), "{}", explain(&verdict));
    // A driver may lack the optional types. It must run every other answer.
    let lacks =
        |feature| verdict.notes.iter().any(|note| note.contains(&format!("has no {feature}")));
    if lacks("cooperative matrices") || lacks("16-bit floats") {
        eprintln!("Only the simulator ran {}: {}", file.display(), verdict.notes.join(" "));
        assert_eq!(verdict.devices, ["simulator"]);
    } else {
        assert_eq!(verdict.devices, checker.devices(), "{}", explain(&verdict));
    }
}

fn is_complete(lesson: &Lesson) {
    let mut lacks = page::lacks(lesson);
    for exercise in &lesson.exercises {
        let (id, folder) = (exercise.id, exercise.lesson);
        let mut need =
            |has: bool, what: String| lacks.extend((!has).then(|| format!("{id}: {what}")));
        let count = |top, inner| files(exercise, top, inner, false).len();
        need(count("lessons", "starters") == 1, format!("a starter in lessons/{folder}/starters"));
        need(count("solutions", "") == 1, format!("a solution in solutions/{folder}"));
        for language in [Language::Glsl, Language::Hlsl] {
            let has = |top, inner| {
                let files = files(exercise, top, inner, true);
                files.iter().any(|file| Language::from_path(file) == Some(language))
            };
            let is_excused =
                exercise.kind() == Kind::Host || lesson.number() > LAST_IN_EVERY_LANGUAGE;
            need(is_excused || has("lessons", "starters"), format!("a starter in {language}"));
            need(is_excused || has("solutions", ""), format!("a solution in {language}"));
        }
        need(
            count("solutions", "other") >= 1,
            format!("a right answer in solutions/{folder}/other"),
        );
        need(
            count("solutions", "wrong") >= 3,
            format!("3 wrong answers in solutions/{folder}/wrong"),
        );
        need(exercise.hints.len() >= 3, "3 hints".into());
        need(
            COURSE.exercises().filter(|each| each.id == id).count() == 1,
            "an id of its own".into(),
        );
        let (cases, others) = (CHECKER.cases(exercise), checker(Device::Sim, 1).cases(exercise));
        let same = |i: usize| format!("{:?}", cases[i]) == format!("{:?}", others[i]);
        need(cases.len() >= 3, "3 cases".into());
        need(!cases.is_empty() && same(0), "a first case that no seed changes".into());
        need((1..cases.len()).any(|i| !same(i)), "a case that the seed changes".into());
    }
    assert!(lacks.is_empty(), "{} still lacks:\n  {}", lesson.folder, lacks.join("\n  "));
}

fn starters_do_not_pass(lesson: &Lesson) {
    check_starters(lesson, false);
}

/// Each starter, once touched, compiles and has the task's interface, but is not an answer.
fn check_starters(lesson: &Lesson, engines: bool) {
    let scratch = tempfile::tempdir().unwrap();
    for exercise in &lesson.exercises {
        for starter in files(exercise, "lessons", "starters", engines) {
            assert_eq!(CHECKER.check(exercise, &starter).status, Status::Todo);
            let touched = scratch.path().join(starter.file_name().unwrap());
            fs::write(&touched, fs::read_to_string(&starter).unwrap() + "// Touched.\n").unwrap();
            let verdict = CHECKER.check(exercise, &touched);
            let compiles = verdict.findings.iter().all(|f| f.code != checker::Code::CompileError);
            assert!(verdict.status == Status::Fail && compiles, "{}", explain(&verdict));
        }
    }
}

fn right_answers_pass(lesson: &Lesson) {
    check_right_answers(lesson, &CHECKER, false);
}

fn right_answers_pass_on_a_driver(lesson: &Lesson) {
    check_right_answers(lesson, &DRIVER, false);
}

fn check_right_answers(lesson: &Lesson, checker: &Checker, engines: bool) {
    for exercise in &lesson.exercises {
        for file in right_answers(exercise, engines) {
            assert_passes(checker, exercise, &file);
        }
    }
}

fn wrong_answers_are_named(lesson: &Lesson) {
    check_wrong_answers(lesson, false);
}

fn check_wrong_answers(lesson: &Lesson, engines: bool) {
    let mut misses = Vec::new();
    for exercise in &lesson.exercises {
        for file in files(exercise, "solutions", "wrong", engines) {
            let text = fs::read_to_string(&file).unwrap();
            let told = |key| text.lines().find_map(|line| line.strip_prefix(key));
            let here = (1..).zip(text.lines()).find(|(_, line)| line.ends_with("// here"));
            let assessment = CHECKER.assess(exercise, &file, &mut |_| {});
            let verdict = assessment.verdict.clone();
            let as_told = assessment.first_error().is_some_and(|diagnosis| {
                let first = &diagnosis.finding;
                Some(diagnosis.kind.name()) == told("// expect: ")
                    && told("// mistake: ")
                        .is_none_or(|name| first.mistake.as_deref() == Some(name))
                    && here.is_none_or(|(line, _)| first.line() == Some(line))
            });
            if verdict.status != Status::Fail || !as_told {
                misses.push(explain(&verdict));
            }
        }
    }
    assert!(misses.is_empty(), "not as their comments say:\n\n{}", misses.join("\n"));
}

fn solutions_pass_for_20_seeds(lesson: &Lesson) {
    for seed in 100..120 {
        let checker = checker(Device::Sim, seed);
        lesson.exercises.iter().for_each(|each| assert_passes(&checker, each, &solution(each)));
    }
}

fn pasting_the_example_does_not_pass(lesson: &Lesson) {
    let mut shaders = files_in(&root().join("lessons").join(lesson.folder));
    shaders.retain(|file| Language::from_path(file) == Some(Language::Wgsl));
    assert!(!shaders.is_empty(), "lessons/{} has no example shader", lesson.folder);
    for exercise in lesson.exercises.iter().filter(|each| each.kind() == Kind::Kernel) {
        let supplied = files_in(&COURSE.lesson_folder(exercise).join("host"));
        let supplied = supplied.iter().filter(|file| Language::from_path(file).is_some());
        for shader in shaders.iter().chain(supplied) {
            let verdict = CHECKER.check(exercise, shader);
            assert_eq!(verdict.status, Status::Fail, "{}: {}", exercise.id, explain(&verdict));
        }
    }
}

fn mutants_fail(lesson: &Lesson) {
    check_mutants(lesson, false);
}

fn engine_mutants_fail(lesson: &Lesson) {
    check_mutants(lesson, true);
}

fn check_mutants(lesson: &Lesson, engines: bool) {
    let mut faults = Vec::new();
    for exercise in lesson.exercises.iter().filter(|each| each.kind() == Kind::Kernel) {
        for file in files(exercise, "solutions", "", engines) {
            let name = file.file_name().unwrap().display();
            let judge = |mutant: &Source| {
                let verdict = CHECKER.check_source(exercise, mutant);
                verdict.findings.iter().for_each(|it| assert_no_wgsl(it, mutant.language));
                verdict
            };
            let amiss = mutants::try_all(&Source::read(&file).unwrap(), judge).unwrap();
            faults.extend(amiss.into_iter().map(|amiss| match amiss {
                Amiss::Survives(mutant) => format!("[\"{name}\"] \"{mutant}\" passes"),
                Amiss::Stale(mutant) => format!("{name} has no right mutant \"{mutant}\""),
                Amiss::Untried(mutant, verdict) => {
                    format!("{name}: {mutant}: {}", explain(&verdict))
                }
                _ => unreachable!(),
            }));
        }
    }
    let list = COURSE.solutions().join(lesson.folder).join("survivors.toml");
    let advice =
        format!("Add a case that fails each, or give in {} why it is right:", list.display());
    assert!(faults.is_empty(), "{advice}\n{}", faults.join("\n"));
}

fn page_is_true(lesson: &Lesson) {
    let sources = ["lessons", "solutions"].map(|top| root().join(top).join(lesson.folder));
    page::assert_true(&sources[0].join("README.md"), &sources);
}

fn page_states_the_limits(lesson: &Lesson) {
    let page = root().join("lessons").join(lesson.folder).join("README.md");
    let page = fs::read_to_string(page).unwrap();
    let of = |exercise| task_limits::disagreements(&page, exercise, &CHECKER.cases(exercise));
    let faults: Vec<_> = lesson.exercises.iter().flat_map(of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn engine_languages_work(lesson: &Lesson) {
    check_starters(lesson, true);
    check_right_answers(lesson, &CHECKER, true);
    check_wrong_answers(lesson, true);
}

fn engine_languages_pass_on_a_driver(lesson: &Lesson) {
    check_right_answers(lesson, &DRIVER, true);
}

/// Cargo does not build these files, so `cargo clippy` does not see them.
fn host_files_are_tidy(lesson: &Lesson) {
    for exercise in lesson.exercises.iter().filter(|each| each.kind() == Kind::Host) {
        let lint = |file: &Path, flags: &[&str]| {
            let said = CHECKER.settings().host.lint(&COURSE, exercise, file, flags).unwrap();
            assert!(said.is_empty(), "{}:\n{said}", file.display());
        };
        right_answers(exercise, false).iter().for_each(|file| lint(file, &[]));
        // These leave something out on purpose.
        let starter = files(exercise, "lessons", "starters", false);
        for file in starter.iter().chain(&files(exercise, "solutions", "wrong", false)) {
            lint(file, &["-A", "unused"]);
        }
    }
}
