//! `update`: the instructor works in `mine`, and the student in `theirs`.

use std::fs;

use expect_test::expect;

use super::{Desk, MULTIPLY, SAXPY};

const SAXPY_STARTER: &str = "lessons/02-saxpy/starters/saxpy.wgsl";
const MULTIPLY_STARTER: &str = "lessons/01-multiply/starters/multiply.wgsl";

fn last_week() -> Desk {
    let desk = Desk::new();
    desk.write("mine/docs/old/news.md", "Week 1.\n");
    desk.ok("mine", "handout ../theirs --through 1");
    desk
}

fn update(desk: &Desk) -> String {
    desk.ok("mine", "handout ../later --through 2");
    desk.ok("theirs", "update ../later")
}

#[test]
fn last_weeks_handout_updates_without_loss() {
    let desk = last_week();
    let (page, example) = ("lessons/01-multiply/README.md", "lessons/01-multiply/example.wgsl");
    let edited =
        [MULTIPLY, page, example].map(|path| desk.append(&format!("theirs/{path}"), "// Me."));
    desk.write("theirs/exercises/01-multiply/notes.txt", "Mine.");
    fs::remove_file(desk.path("theirs/exercises/02-saxpy/saxpy-host.rs")).unwrap();
    for path in [MULTIPLY_STARTER, SAXPY_STARTER, page] {
        desk.append(&format!("mine/{path}"), "// Week 2.");
    }
    fs::remove_dir_all(desk.path("mine/docs/old")).unwrap();

    expect![[r#"
        Fresh starters:
          exercises/02-saxpy/saxpy-host.rs

        You had not begun these, so they follow the handout:
          exercises/02-saxpy/saxpy.wgsl

        Your answers stay as they are, but their starters changed or went. `cargo xtask reset NAME` brings
        the new starter, and keeps a copy of yours:
          exercises/01-multiply/multiply.wgsl

        These give way to the handout's. Yours are kept in .gpu-course/before-update/1:
          lessons/01-multiply/README.md

        Course files changed: 5. You have the lessons up to 2.
    "#]].assert_eq(&update(&desk));
    let copy = format!(".gpu-course/before-update/1/{page}");
    let notes = "exercises/01-multiply/notes.txt";
    assert_eq!(desk.differences("theirs", "later"), [&copy, MULTIPLY, notes, example]);
    assert_eq!([MULTIPLY, &copy, example].map(|path| desk.read(&format!("theirs/{path}"))), edited);
    assert!(!desk.path("theirs/docs/old").exists());
    assert_eq!(desk.run("theirs", "check saxpy --json").json()["exercises"][0]["status"], "todo");

    let before = desk.files("theirs");
    let again = desk.ok("theirs/exercises", "update ../../later");
    assert_eq!(again, "The course's files were up to date. You have the lessons up to 2.\n");
    assert!(desk.files("theirs") == before);
}

#[test]
fn a_starter_follows_in_any_encoding_and_language() {
    let desk = Desk::new();
    let glsl = "lessons/02-saxpy/starters/saxpy.glsl";
    desk.write(&format!("mine/{glsl}"), "#version 450\n");
    desk.ok("mine", "handout ../theirs");
    desk.write("theirs/exercises/02-saxpy/saxpy.glsl", "\u{feff}#version 450\r\n");
    let windows =
        format!("\u{feff}{}", desk.read(&format!("theirs/{SAXPY}")).replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write(&format!("theirs/{SAXPY}"), utf16);
    for path in ["theirs/.course-files", &format!("theirs/{SAXPY_STARTER}")] {
        desk.write(path, desk.read(path).replace('\n', "\r\n"));
    }
    desk.append(&format!("mine/{SAXPY_STARTER}"), "// Week 2.");
    let later = desk.append(&format!("mine/{glsl}"), "// Week 2.");
    update(&desk);
    assert_eq!(desk.differences("theirs", "later"), ["exercises/02-saxpy/saxpy.glsl"]);
    assert_eq!(desk.read("theirs/exercises/02-saxpy/saxpy.glsl"), later);
}

#[test]
fn an_answer_written_in_the_starter_too_is_not_taken_for_untouched() {
    for has_record in [true, false] {
        let desk = last_week();
        desk.append(&format!("theirs/{SAXPY_STARTER}"), "// Me.");
        let answer = desk.append(&format!("theirs/{SAXPY}"), "// Me.");
        if !has_record {
            desk.write("theirs/.course-files", "<<<<<<< damaged\n0 ../mine/README.md\n");
        }
        update(&desk);
        let place = if has_record { "theirs" } else { "theirs/.gpu-course/before-update/1" };
        assert_eq!(desk.read(&format!("{place}/{SAXPY}")), answer);
    }
}

#[test]
fn an_answer_goes_with_its_exercise_to_another_lesson() {
    let desk = last_week();
    let answer = desk.append(&format!("theirs/{SAXPY}"), "// Me.");
    desk.write("theirs/lessons/02-saxpy/notes.txt", "Mine.");
    fs::rename(desk.path("mine/lessons/02-saxpy"), desk.path("mine/lessons/02-axpy")).unwrap();
    update(&desk);
    let (moved, notes) = (
        "exercises/02-axpy/saxpy.wgsl",
        ".gpu-course/before-update/1/left-over/lessons/02-saxpy/notes.txt",
    );
    assert_eq!(desk.differences("theirs", "later"), [notes, moved]);
    assert_eq!(desk.read(&format!("theirs/{moved}")), answer);
}

#[test]
fn solutions_that_are_here_stay() {
    let desk = Desk::new();
    desk.ok("", "init theirs");
    update(&desk);
    assert!(desk.files("theirs/solutions") == desk.files("mine/solutions"));
}

#[test]
fn a_zip_or_a_wrapped_folder_gives_what_the_folder_gives() {
    let desk = last_week();
    desk.append(&format!("mine/{SAXPY_STARTER}"), "// Week 2.");
    desk.ok("mine", "handout ../later.zip --through 2");
    desk.ok("mine", "handout ../downloads/later/later --through 2");
    let later = desk.files("downloads/later/later");
    let mut untidy = Vec::new();
    for (path, bytes) in later.clone() {
        untidy.push((format!("__MACOSX/semaine é/._{path}"), vec![0]));
        // Somebody else's answers are not taken in.
        let bytes = if path == MULTIPLY { b"// A friend's.".to_vec() } else { bytes };
        untidy.push((format!("semaine é/{path}").replace('/', "\\"), bytes));
    }
    untidy.push(("semaine é/docs/../../escaped".into(), vec![0]));
    gradebook::write_zip(&desk.path("untidy.ZIP"), &untidy).unwrap();

    for (student, source) in [("a", "later.zip"), ("b", "downloads"), ("c", "untidy.ZIP")] {
        crate::support::copy_folder(&desk.path("theirs"), &desk.path(student));
        desk.ok(student, &format!("update ../{source}"));
        assert_eq!(desk.differences(student, "downloads/later/later"), [""; 0], "{source}");
    }
    assert!(!desk.path("escaped").exists());
}

#[test]
fn a_name_in_the_code_page_of_old_zips_keeps_its_letters() {
    let desk = last_week();
    desk.write("mine/docs/caf+.md", "News.");
    desk.ok("mine", "handout ../later.zip --through 2");
    let mut zip = fs::read(desk.path("later.zip")).unwrap();
    while let Some(start) = zip.windows(7).position(|bytes| bytes == b"caf+.md") {
        zip[start + 3] = 0x82;
    }
    desk.write("later.zip", zip);
    desk.ok("theirs", "update ../later.zip");
    assert_eq!(desk.read("theirs/docs/café.md"), "News.");
}

#[test]
fn what_is_no_later_handout_changes_nothing() {
    let desk = last_week();
    desk.ok("mine", "handout ../later --through 2");
    desk.refuses("theirs", "update ../missing", "there is no ../missing");
    desk.refuses("theirs", "update .", "this course itself");
    desk.refuses("theirs", "update ..", "several courses");
    desk.refuses("theirs", "update lessons", "is not a handout");
    desk.write("cut.zip", b"PK\x03\x04 and no more");
    desk.refuses("theirs", "update ../cut.zip", "download it again");
    gradebook::write_zip(&desk.path("answers.zip"), &[(SAXPY.into(), vec![])]).unwrap();
    desk.refuses("theirs", "update ../answers.zip", "it has no course.toml");
    desk.write("part/course.toml", "format = 1\n");
    desk.refuses("theirs", "update ../part", "it has no Cargo.toml");
    desk.refuses("later", "update ../theirs", "ends at lesson 1, and yours at 2");

    let before = desk.files("theirs");
    assert!(desk.ok("theirs", "update ../later --dry-run").ends_with("would change: 1.\n"));
    assert!(desk.files("theirs") == before);
    desk.ok("later", "update ../theirs --older");
    assert_eq!(desk.differences("theirs", "later"), [""; 0]);
}
