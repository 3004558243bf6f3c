//! `check`, as a student and a script meet it.

use crate::support::{COURSE, Fresh};

#[test]
fn a_fresh_clone_has_everything_to_do() {
    let ran = Fresh::new().run("check --json");
    let document = ran.json();
    let exercises = document["exercises"].as_array().unwrap();
    assert_eq!(exercises.len(), COURSE.exercises().count());
    assert!(exercises.iter().all(|exercise| exercise["status"] == "todo"));
    assert_eq!(ran.code, 1);
}
