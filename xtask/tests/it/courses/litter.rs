//! A folder that holds only what the Finder or Windows Explorer left in it is empty.

use std::fs;

use super::Desk;

fn litter(desk: &Desk, folder: &str) {
    for name in [".DS_Store", "._notes", "Thumbs.db", "Desktop.ini"] {
        desk.write(&format!("{folder}/{name}"), "litter");
    }
}

#[test]
fn each_command_that_needs_an_empty_folder_takes_it() {
    let desk = Desk::new();
    for (folder, arguments) in [
        ("fresh", "init ../fresh"),
        ("week", "handout ../week"),
        ("bundles/classroom50", "autograder --only saxpy --out ../bundles"),
        ("mine/lessons/90-extra", "new lesson 90-extra"),
    ] {
        litter(&desk, folder);
        let work = format!("{folder}/notes.txt");
        desk.write(&work, "Work.");
        assert_eq!(desk.run("mine", arguments).code, 2, "{arguments}");
        fs::remove_file(desk.path(&work)).unwrap();
        desk.ok("mine", arguments);
    }
}

#[test]
fn a_handout_takes_none_of_it() {
    let desk = Desk::new();
    desk.ok("mine", "handout ../clean");
    litter(&desk, "mine/docs");
    desk.write("mine/docs/__MACOSX/notes", "litter");
    desk.ok("mine", "handout ../later");
    assert_eq!(desk.differences("clean", "later"), [""; 0]);
}

#[test]
fn update_removes_it_with_its_lesson_and_tells_a_running_watch_to_start_again() {
    let desk = Desk::new();
    desk.ok("mine", "handout ../later");
    desk.write("mine/lessons/90-extra/Cargo.toml", "");
    desk.write("mine/lessons/90-extra/src/lib.rs", "");
    desk.ok("mine", "handout ../theirs");
    litter(&desk, "theirs/lessons/90-extra");
    litter(&desk, "theirs/lessons/90-extra/src");
    desk.write("theirs/.gpu-course/watch.lock", "");
    let watch = fs::File::open(desk.path("theirs/.gpu-course/watch.lock")).unwrap();
    watch.lock().unwrap();

    let said = desk.ok("theirs", "update ../later");
    assert!(!said.contains("Your own files") && said.contains("Quit it"), "{said}");
    assert!(!desk.path("theirs/lessons/90-extra").exists());
}
