//! What goes wrong over a term, with the real checker: columns, earlier marks, teams, resubmissions,
//! partial credit and copies.

use super::{MULTIPLY, SAXPY, marks, students};
use crate::support::{Fresh, Ran, squeezed};

const HOMEWORK: &str = "format = 1\nname = 'Homework 1'\n[exercises]\nsaxpy = 10\n";
const CANVAS: &str = "grade in --out out --assignment hw.toml --canvas export.csv";

fn export(title: &str, marks: [&str; 2]) -> String {
    let [one, two] = marks;
    format!(
        "Student,ID,SIS User ID,SIS Login ID,Section,{title} (4821),Current Score\n\
         Points Possible,,,,,10.00,(read only)\nOne,101,,u101,A,{one},90\nTwo,102,,u102,A,{two},85\n"
    )
}

fn wrong(course: &Fresh, how: &str) -> String {
    course.read(format!("solutions/02-saxpy/wrong/saxpy.{how}.wgsl"))
}

/// A course in which student 101 has handed in the solution of `saxpy` on Canvas.
fn course(assignment: &str, export: &str) -> Fresh {
    let course = Fresh::new();
    course.write("hw.toml", assignment);
    course.write("export.csv", export);
    course.write("in/one_101_9001_saxpy.wgsl", course.read(SAXPY));
    course
}

#[track_caller]
fn assert_says(ran: &Ran, code: i32, words: &[&str]) {
    let text = squeezed(&ran.text());
    assert!(ran.code == code && words.iter().all(|it| text.contains(it)), "{}", ran.text());
}

fn has_upload(course: &Fresh) -> bool {
    ["canvas-upload.csv", "feedback-upload.zip"]
        .iter()
        .any(|it| course.root.join("out").join(it).exists())
}

fn flags(course: &Fresh, student: usize) -> String {
    students(course, "out")[student]["needs_a_look"].to_string()
}

#[test]
fn another_assignments_column_is_refused_even_when_it_is_the_only_one() {
    let course =
        course(&HOMEWORK.replace("Homework 1", "Homework 2"), &export("Homework 1", ["7", ""]));
    assert_says(
        &course.run(CANVAS),
        2,
        &["\"Homework 2\"", "\"Homework 1 (4821)\"", "--grade-column"],
    );
    assert!(!has_upload(&course));
    assert_eq!(marks(&course, "out"), ["101 10 pass"]);
    let ran = course.run_with(CANVAS.split(' ').chain(["--grade-column", "Homework 1"]));
    assert_says(&ran, 0, &["canvas-upload.csv (1 mark)", "feedback-upload.zip (1 file)"]);
}

#[test]
fn a_title_that_canvas_drops_is_pointed_out() {
    let title = "Lab 2 Final Grade";
    let course = course(&HOMEWORK.replace("Homework 1", title), &export(title, ["", ""]));
    assert_says(
        &course.run(CANVAS),
        0,
        &["importer drops the column \"Lab 2 Final Grade (4821)\""],
    );
}

#[test]
fn an_earlier_mark_is_listed_when_replaced_and_stays_when_not_judged() {
    let course = course(HOMEWORK, &export("Homework 1", ["9.00", "8.50"]));
    course.write("in/one_101_9001_saxpy.wgsl", wrong(&course, "swapped"));
    course.write("in/two_102_9002_submission.zip", "not a zip");
    let header = "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (4821)\nPoints Possible,,,,,10.00\n";
    let said = ["1 mark differs from the gradebook (1 replaced)", "keeps the gradebook's 8.50"];
    assert_says(&course.run(CANVAS), 2, &said);
    assert_eq!(course.read("out/canvas-upload.csv"), format!("{header}One,101,,u101,A,0\n"));
    assert!(course.read("out/changes.csv").ends_with("why\n101,One,gradebook,replaced,9.00,0,\n"));

    assert_says(&course.run(&format!("{CANVAS} --keep-marks")), 2, &["(1 kept)"]);
    assert_eq!(course.read("out/canvas-upload.csv"), header);
}

#[test]
fn a_moodle_groups_mark_goes_to_its_members() {
    let course = Fresh::new();
    course.write("in/Pair A_7_assignsubmission_file/saxpy.wgsl", course.read(SAXPY));
    let sheet = |mark: &str| {
        format!(
            "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 7,Seven,Pair Z,,10.00\n\
             Participant 11,Eleven,Pair A,{mark},10.00\nParticipant 12,Twelve,Pair A,{mark},10.00\n"
        )
    };
    course.write("sheet.csv", sheet(""));
    assert_says(
        &course.run("grade in --out out --only saxpy --moodle sheet.csv"),
        0,
        &["(2 marks)"],
    );
    assert_eq!(course.read("out/moodle-upload.csv"), sheet("10"));
}

#[test]
fn a_part_of_an_assignment_is_never_uploaded() {
    let set = "multiply = 8\n[[override]]\nstudent = '101'\npoints = 0\nreason = 'Copied'";
    let course = course(&format!("{HOMEWORK}{set}"), &export("Homework 1", ["", ""]));
    assert!(course.run(CANVAS).code == 0 && has_upload(&course));
    assert_says(&course.run(&format!("{CANVAS} --only saxpy")), 2, &["--only leaves out multiply"]);
    assert!(!has_upload(&course));

    course.run("grade in --out shards --assignment hw.toml --only saxpy --shard 1/1");
    assert_says(
        &course.run("merge shards --out out --canvas export.csv"),
        2,
        &["leaves out multiply"],
    );
    assert!(!has_upload(&course));
    assert_says(&course.run(&format!("{CANVAS} --only 1 --only 2")), 0, &["(1 mark)"]);
}

#[test]
fn an_override_is_flagged_when_the_student_hands_in_again() {
    let set = "[[override]]\nstudent = '101'\nexercise = 'saxpy'\npoints = 4\nreason = 'Swapped'";
    let course = course(&format!("{HOMEWORK}{set}"), "");
    course.write("first/one_101_8000_saxpy.wgsl", wrong(&course, "swapped"));
    course.run("grade first --out out --assignment hw.toml");
    assert_eq!(flags(&course, 0), "[]");
    assert_says(
        &course.run("grade in --out out --assignment hw.toml"),
        0,
        &["Need a look (1): 101"],
    );
    assert!(flags(&course, 0).contains("made for an earlier submission"));
    let elsewhere = course.run("grade in --out new --assignment hw.toml");
    assert_says(&elsewhere, 0, &["gives 101 only 4 for saxpy, where the submission earns 10"]);
}

#[test]
fn half_of_one_point_is_not_one_point() {
    for (format, mark) in [(1, "101 0 out-of-bounds"), (2, "101 0.5 out-of-bounds")] {
        let course =
            course(&format!("format = {format}\npartial_credit = 50\n[exercises]\nsaxpy = 1"), "");
        course.write("in/one_101_9001_saxpy.wgsl", wrong(&course, "no-guard"));
        course.run("grade in --out out --assignment hw.toml");
        assert_eq!(marks(&course, "out"), [mark]);
    }
}

#[test]
fn the_starter_and_last_weeks_solution_earn_nothing_and_a_near_miss_does() {
    let course = Fresh::new();
    let hand_in = |student: &str, id: &str, file: &str| {
        course.write(format!("in/{student}/{id}.wgsl"), course.read(file) + "// Mine.\n");
    };
    hand_in("given", "convolution", "lessons/14-shared-memory/starters/convolution.wgsl");
    hand_in("given", "transpose-tiled", "solutions/18-coalescing/transpose.wgsl");
    let (convolution, transpose) =
        ("14-shared-memory/wrong/convolution", "18-coalescing/wrong/transpose-tiled");
    hand_in("near", "convolution", &format!("solutions/{convolution}.spare-do-not-load.wgsl"));
    hand_in("near", "transpose-tiled", &format!("solutions/{transpose}.same-guard.wgsl"));
    hand_in("slow", "convolution", &format!("solutions/{convolution}.weights-in-storage.wgsl"));
    hand_in("slow", "transpose-tiled", &format!("solutions/{transpose}.no-padding.wgsl"));
    let points = |start: &str| {
        let exercises = "partial_credit = 50\n[exercises]\nconvolution = 10\ntranspose-tiled = 10";
        course.write("hw.toml", format!("{start}\n{exercises}"));
        assert_eq!(course.run("grade in --out out --assignment hw.toml").code, 0);
        let of = |it: &serde_json::Value| {
            [0, 1].map(|at| it["exercises"][at]["points"].as_f64().unwrap())
        };
        students(&course, "out").iter().map(of).collect::<Vec<_>>()
    };
    assert_eq!(points("format = 1"), [[0.0; 2], [0.0; 2], [5.0; 2]]);
    assert!(
        course.read("out/feedback/given.txt").contains("the solution of `transpose` does as much")
    );
    let [given, near, slow] = points("format = 2\ncase_credit = 100")[..] else { panic!() };
    assert_eq!([given, slow], [[0.0; 2], [5.0; 2]]);
    assert!(near.iter().all(|points| (0.01..10.0).contains(points)), "{near:?}");
}

#[test]
fn the_later_of_two_uploads_counts() {
    let course = Fresh::new();
    course.write("in/six_106_9008_saxpy.wgsl", wrong(&course, "swapped"));
    course.write("in/six_106_9109_saxpy-1.wgsl", course.read(SAXPY));
    course.run("grade in --out out --only saxpy");
    assert_eq!(marks(&course, "out"), ["106 1 pass"]);
}

#[test]
fn work_that_was_saved_under_lessons_is_flagged() {
    let course = Fresh::new();
    course.write("in/one/exercises/01-multiply/multiply.wgsl", course.read(MULTIPLY));
    course.write(
        "in/one/exercises/02-saxpy/saxpy.wgsl",
        course.read("exercises/02-saxpy/saxpy.wgsl"),
    );
    course.write("in/one/lessons/02-saxpy/starters/saxpy.wgsl", course.read(SAXPY));
    let misplaced = [("lessons/02-saxpy/saxpy.wgsl".into(), course.read(SAXPY).into())];
    gradebook::write_zip(&course.root.join("in/two.zip"), &misplaced).unwrap();
    course.run("grade in --out out --only saxpy --only multiply");
    assert_eq!(marks(&course, "out"), ["one 1 pass todo", "two 0 todo todo"]);
    assert!(flags(&course, 0).contains("lessons/02-saxpy/starters/saxpy.wgsl was not judged"));
    assert!(flags(&course, 1).contains("lessons/02-saxpy/saxpy.wgsl was not judged"));
}

#[test]
fn the_courses_own_files_are_not_taken_for_misplaced_work() {
    let course = Fresh::new();
    for folder in ["lessons", "crates/gpu-sim/benches", "xtask/tests"] {
        crate::support::copy_folder(
            &crate::support::root().join(folder),
            &course.root.join("in/ada").join(folder),
        );
    }
    course.write("in/ada/exercises/01-multiply/multiply.wgsl", course.read(MULTIPLY));
    course.run("grade in --out out");
    assert_eq!(flags(&course, 0), "[]");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_chosen_language_and_an_engines_include_count() {
    let course = Fresh::new();
    let glsl = course.read("solutions/02-saxpy/saxpy.glsl");
    course.write("in/chose/.gpu-course/language/saxpy", "glsl");
    course.write("in/chose/exercises/02-saxpy/saxpy.glsl", &glsl);
    course.write("in/chose/exercises/02-saxpy/saxpy.wgsl", wrong(&course, "swapped"));
    let (head, body) = glsl.split_once("void main").unwrap();
    course.write("in/included/saxpy.glsl", format!("{head}#include \"res://common.glsl\"\n"));
    course.write("in/included/common.glsl", format!("void main{body}"));
    course.run("grade in --out out --only saxpy");
    assert_eq!(marks(&course, "out"), ["chose 1 pass", "included 1 pass"]);
}

#[test]
fn the_same_wrong_answer_and_the_public_solution_are_reported() {
    let course = Fresh::new();
    let wrong = course.read("solutions/19-matmul/wrong/matmul-tiled.one-barrier.wgsl");
    course.write("in/a/matmul-tiled.wgsl", &wrong);
    course.write(
        "in/b/matmul-tiled.wgsl",
        format!("// Mine.\n\n{}", wrong.replace("tile_", "block_")),
    );
    course.write("in/c/matmul-tiled.wgsl", course.read("solutions/19-matmul/matmul-tiled.wgsl"));
    assert_says(
        &course.run("grade in --out out --only matmul-tiled"),
        0,
        &["copies.csv has 3 groups"],
    );
    let copies = course.read("out/copies.csv");
    for row in
        ["1,matmul-tiled,same mistake,a,", "1,matmul-tiled,same mistake,b,", ",public solution,c,"]
    {
        assert!(copies.contains(row), "{copies}");
    }
    assert_eq!(marks(&course, "out"), ["a 0 data-race", "b 0 data-race", "c 1 pass"]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn an_answer_that_a_broken_helper_could_not_judge_is_judged_next_time() {
    let course = Fresh::new();
    course.write("in/one/saxpy.glsl", course.read("solutions/02-saxpy/saxpy.glsl"));
    let grade = ["grade", "in", "--out", "out", "--only", "saxpy"];
    // The course's own program starts, and exits without a reply.
    let broken = env!("CARGO_BIN_EXE_gpu-course");
    let ran = Ran::of(course.command().env(gpu_shader::HELPER_VARIABLE, broken).args(grade));
    assert_eq!(ran.code, 2, "{}", ran.text());
    assert_eq!(marks(&course, "out"), ["one null not-judged"]);
    assert_eq!(Ran::of(course.command().args(grade)).code, 0);
    assert_eq!(marks(&course, "out"), ["one 1 pass"]);
}
