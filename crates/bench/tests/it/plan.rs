//! A plan as a student might save it, or get it wrong.

use std::fs;

use bench::Plan;
use checker::Case;

use crate::solutions;

/// Compiles and adapts lesson 2's tuned kernels, after `edit` has been at the file `name`.
fn try_with(name: &str, edit: impl Fn(String) -> String) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("tuned")).unwrap();
    for file in ["plan.toml", "saxpy.wgsl", "steps.wgsl"] {
        let text = fs::read_to_string(solutions("02-saxpy/tuned").join(file)).unwrap();
        let text = if file == name { edit(text) } else { text };
        fs::write(folder.path().join("tuned").join(file), text).unwrap();
    }
    let load = || {
        let plan = Plan::read(folder.path())?.unwrap();
        plan.steps()?;
        plan.tuned()?.adapt(&Case::new().param("n", 5_u32), 65_535).map(drop)
    };
    load().map_err(|error: bench::PlanError| error.to_string())
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    for file in ["plan.toml", "saxpy.wgsl", "steps.wgsl"] {
        assert_eq!(
            try_with(file, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
            Ok(())
        );
    }
}

#[test]
fn each_mistake_is_named_with_its_file() {
    for (file, from, to, said) in [
        ("plan.toml", "dispatches", "dispatch", "unknown field `dispatch`"),
        ("plan.toml", "n / 1024", "len / 1024", "`len`, which is no parameter"),
        ("plan.toml", "saxpy.wgsl", "gone.wgsl", "gone.wgsl"),
        ("plan.toml", "[\"saxpy.wgsl\"]", "[]", "`files` is empty"),
        ("steps.wgsl", "const SIZE =", "const WIDTH =", "does not compile"),
        ("steps.wgsl", "const SIZE =", "const SIZE: u32 =", "no line starts with `const SIZE = `"),
        ("saxpy.wgsl", "x[i] +", "z[i] +", "in `y[i] = params.a * z[i] + params.b;`"),
    ] {
        let error = try_with(file, |text| text.replace(from, to)).unwrap_err();
        assert!(error.contains(said) && error.contains("tuned"), "{error}");
    }
}

#[test]
fn a_lesson_need_not_have_a_plan() {
    assert!(Plan::read(&solutions("01-multiply")).unwrap().is_none());
}
