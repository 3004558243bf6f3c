//! The JUnit report of `check`.

use std::time::Duration;

use checker::wire::{Exercise, Status};
use gradebook::junit::{self, Case};

use crate::desk::{Desk, finding};

#[test]
fn each_status_has_its_element_and_text_stays_text() {
    let exercise = |lesson: &str, id: &str, status, findings| Exercise {
        id: id.into(),
        lesson: lesson.into(),
        status,
        points: None,
        max_points: 1,
        findings,
        notes: Vec::new(),
    };
    let exercises = [
        exercise("01-a", "one", Status::Pass, vec![]),
        exercise("01-a", "two", Status::Fail, vec![finding("compile-error", "\"a\" < b & \0", "")]),
        exercise("02-b", "three", Status::Todo, vec![]),
        exercise("02-b", "four", Status::Error, vec![]),
    ];
    let cases = exercises.map(|exercise| Case {
        file: format!("{}.wgsl", exercise.id),
        exercise,
        time: Duration::from_millis(5),
        explanation: "\x1b[1;31mline\x1b[0m ]]>".into(),
    });
    let desk = Desk::with(&[]);
    junit::write(&desk.path("report.xml"), &cases).unwrap();
    assert_eq!(
        desk.read("report.xml"),
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gpu-course" tests="4" failures="2" errors="1" time="0.020">
  <testsuite name="01-a" tests="2" failures="1" errors="0" time="0.010">
    <testcase classname="01-a" name="one" file="one.wgsl" time="0.005"/>
    <testcase classname="01-a" name="two" file="two.wgsl" time="0.005">
      <failure type="compile-error" message="&quot;a&quot; &lt; b &amp; �">line ]]&gt;</failure>
    </testcase>
  </testsuite>
  <testsuite name="02-b" tests="2" failures="1" errors="1" time="0.010">
    <testcase classname="02-b" name="three" file="three.wgsl" time="0.005">
      <failure type="todo" message="Not done yet">line ]]&gt;</failure>
    </testcase>
    <testcase classname="02-b" name="four" file="four.wgsl" time="0.005">
      <error type="error" message="Could not be judged">line ]]&gt;</error>
    </testcase>
  </testsuite>
</testsuites>
"#
    );
}
