//! What a student hands in: the zip of `pack`, or a CI system's report.

use expect_test::expect;

use super::marks;
use crate::support::Fresh;

#[test]
fn a_packed_zip_holds_the_started_answers_and_grades() {
    let course = Fresh::new();
    assert_eq!(course.run("pack").code, 1);
    assert!(!course.root.join("submission.zip").exists());

    course.answer_with("01-multiply/multiply.wgsl");
    course.answer_with("02-saxpy/wrong/saxpy.swapped.wgsl");
    course.write("exercises/02-saxpy/notes.txt", "private");
    expect![[r#"
        in/ada.zip has 2 answers:
          exercises/01-multiply/multiply.wgsl
          exercises/02-saxpy/saxpy.wgsl
        Not started, so left out: multiply-host, saxpy-host
        Packing checks nothing; `cargo xtask check` does.
        [exit 0]
    "#]]
    .assert_eq(&course.run("pack 1 2 --out in/ada.zip").text());
    course.run("grade in --out out --only 1 --only 2");
    assert_eq!(marks(&course, "out"), ["ada 1 pass todo wrong-output todo"]);
}

#[test]
fn packing_overwrites_no_answer() {
    let course = Fresh::new();
    course.answer_with("02-saxpy/saxpy.wgsl");
    assert_eq!(course.run("pack --out exercises/02-saxpy/saxpy.wgsl").code, 2);
    assert_eq!(course.run("check saxpy --device sim").code, 0);
}

#[test]
fn check_writes_junit_xml() {
    let course = Fresh::new();
    course.answer_with("01-multiply/multiply.wgsl");
    course.answer_with("02-saxpy/wrong/saxpy.no-guard.wgsl");
    assert_eq!(course.run("check multiply 2 --device sim --junit ci/report.xml").code, 1);
    let xml = course.read("ci/report.xml");
    for part in [
        r#"tests="3" failures="2" errors="0""#,
        r#"<failure type="out-of-bounds""#,
        "y[i] = params.a",
    ] {
        assert!(xml.contains(part), "{xml}");
    }
    assert!(!xml.contains('\x1b'));
}
