//! The assignment file, and the points that it gives.

use gradebook::Assignment;

use crate::desk::{Desk, TEN_EACH, course};

fn worth(assignment: &Assignment) -> Vec<(&str, u32, u32)> {
    let items = assignment.items.iter();
    items.map(|item| (&*item.task.id, item.points, item.partial_credit)).collect()
}

#[test]
fn an_exercises_own_line_wins_over_its_lessons() {
    let text = "format = 1\npartial_credit = 25\n[exercises]\nsum = 3\n2 = 5\n\
                saxpy = { points = 8, partial_credit = 0 }";
    let assignment = Assignment::parse(text, &course()).unwrap();
    assert_eq!(worth(&assignment), [("saxpy", 8, 0), ("saxpy-host", 5, 25), ("sum", 3, 25)]);
    let part = assignment.only(&["sum".into(), "group-sum".into()]).unwrap();
    assert_eq!(worth(&part), [("sum", 3, 25)]);
}

#[test]
fn without_a_file_each_exercise_is_a_point() {
    let assignment = Assignment::read(None, &course()).unwrap();
    assert_eq!(
        worth(&assignment),
        [("saxpy", 1, 0), ("saxpy-host", 1, 0), ("sum", 1, 0), ("group-sum", 1, 0)]
    );
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let with = |more: &str| format!("{TEN_EACH}[[override]]\nstudent = 'ada'\n{more}");
    let twice = "points = 1\nreason = 'a'\n[[override]]\nstudent = 'ada'\npoints = 2\nreason = 'b'";
    for (text, cause) in [
        ("name = 'x'".into(), "no format version"),
        ("format = 3\nfuture = true".into(), "in format 3"),
        ("format = 1\npartial = 5".into(), "unknown field `partial`"),
        ("format = 1\npartial_credit = 150".into(), "from 0 to 100"),
        ("format = 1\npartial_credit = 0.5".into(), "line 2"),
        ("format = 1\n[exercises]\nsaxpi = 1".into(), "The nearest is `saxpy`"),
        ("format = 1\n[exercises]\nsaxpy = 2.5".into(), "a fraction of a point needs format 2"),
        ("format = 1\ncase_credit = 50".into(), "`case_credit` needs format 2"),
        ("format = 1\n[late]\npercent = 5".into(), "[late] needs format 2"),
        ("format = 2\n[exercises]\nsaxpy = 0.125".into(), "at most two decimal places"),
        ("format = 2\n[exercises]\nsaxpy = -1".into(), "expected points"),
        ("format = 2\n[exercises]\nsaxpy = nan".into(), "expected points"),
        ("format = 2\n[exercises]\nsaxpy = { points = 1, extra = true }".into(), "bonus = true"),
        ("format = 2\ncase_credit = 101".into(), "from 0 to 100"),
        ("format = 2\n[late]\ngrace = '1h'".into(), "sets no penalty"),
        ("format = 2\n[late]\npercent = -5".into(), "from 0 to 100"),
        ("format = 2\n[late]\npercent = 5\ngrace = '15'".into(), "a length of time"),
        ("format = 2\n[late]\npercent = 5\ngrace = '1,5 days'".into(), "a length of time"),
        ("format = 1\n[exercises]".into(), "is empty"),
        (with("points = 1"), "missing field `reason`"),
        (with("points = 1\nreason = ' '"), "empty reason"),
        (with("points = 21\nreason = 'a'"), "21 points, of 20 on offer"),
        (with("exercise = 'group-sum'\npoints = 1\nreason = 'a'"), "not in the assignment"),
        (with(twice), "given twice"),
    ] {
        let error = Assignment::parse(&text, &course()).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn a_name_that_is_like_no_other_gets_no_suggestion() {
    let error = Assignment::parse("format = 1\n[exercises]\nquiz = 1", &course()).unwrap_err();
    assert_eq!(error.to_string(), "`quiz` is no exercise or lesson of the course.");
}

#[test]
fn only_a_right_output_earns_partial_credit() {
    let desk = Desk::with(&[("ada/saxpy.wgsl", "unguarded"), ("bob/saxpy.wgsl", "wrong")]);
    assert_eq!(desk.marks("in"), "ada=5 bob=0");
}

#[test]
fn overrides_settle_marks_and_survive_a_regrade() {
    let mut desk = Desk::with(&[
        ("7/saxpy.wgsl", "exotic"),
        ("7/sum.wgsl", "right"),
        ("bob.zip", "corrupt"),
        ("cyd/saxpy.wgsl", "exotic"),
    ]);
    assert_eq!(desk.marks("in"), "7=null! bob=null! cyd=null!");
    let overrides = r#"
        [[override]]
        student = 7
        exercise = "saxpy"
        points = 9
        reason = "Read by hand"
        [[override]]
        student = "bob"
        points = 15
        reason = "Sent by mail"
        [[override]]
        student = "nobody"
        points = 1
        reason = "A slip"
    "#;
    desk.assignment = Assignment::parse(&format!("{TEN_EACH}{overrides}"), &course()).unwrap();
    assert_eq!(desk.marks("in"), "7=19 bob=15 cyd=null!");
    desk.put("in/7/sum.wgsl", "wrong");
    assert_eq!(desk.marks("in"), "7=9 bob=15 cyd=null!");
    assert!(
        desk.read("out/feedback/7.txt").contains("Your instructor set this mark: Read by hand")
    );
    assert!(desk.read("out/class.html").contains("The override for nobody was not applied"));
}

#[test]
fn a_program_may_still_change_the_public_points() {
    let mut desk = Desk::with(&[("ada/saxpy.wgsl", "right"), ("ada/sum.wgsl", "right")])
        .assigned("format = 2\n[exercises]\nsaxpy = 2.5\nsum = 0.25");
    assert_eq!(worth(&desk.assignment), [("saxpy", 3, 0), ("sum", 0, 0)]);
    desk.assignment.items[0].points = 7;
    assert_eq!(desk.marks("in"), "ada=7.25");
}
