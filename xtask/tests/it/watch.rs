//! `watch`, driven through a real pseudo-terminal.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use pty_process::Size;
use pty_process::blocking::{self, Pty};
use rustix::termios::{LocalModes, tcgetattr};

use crate::check::first_part;
use crate::support::{Fresh, squeezed};

const MULTIPLY: &str = "exercises/01-multiply/multiply.wgsl";

struct Watcher {
    pty: Arc<Pty>,
    child: Child,
    terminal: Arc<Mutex<vt100::Parser>>,
}

impl Watcher {
    fn start(fresh: &Fresh, arguments: &[&str]) -> Self {
        Self::of(fresh.command(), arguments)
    }

    fn of(mut command: Command, arguments: &[&str]) -> Self {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(60, 100)).unwrap();
        command.arg("watch").args(arguments).env("TERM", "xterm");
        let child = blocking::Command::from(command).spawn(pts).unwrap();
        let (pty, terminal) = (Arc::new(pty), Arc::new(Mutex::new(vt100::Parser::new(60, 100, 0))));
        let (source, sink) = (Arc::clone(&pty), Arc::clone(&terminal));
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = (&*source).read(&mut bytes) {
                sink.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { pty, child, terminal }
    }

    /// Waits for the screen to pass `test`. The deadline only ends a test that would hang.
    #[track_caller]
    fn until(&self, test: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(180);
        loop {
            let screen = self.terminal.lock().unwrap().screen().clone();
            if test(&screen) {
                return;
            }
            assert!(Instant::now() < deadline, "the screen stayed as:\n{}", screen.contents());
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        self.until(|screen| squeezed(&screen.contents()).contains(text));
    }

    fn press(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn ends_and_restores_the_terminal(mut self) {
        self.sees("will continue from here");
        assert!(self.child.wait().unwrap().success());
        self.until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        let modes = tcgetattr(&*self.pty).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn with_kernels_a_glsl_student_meets_no_rust_and_no_wgsl() {
    let fresh = first_part();
    fresh.run("language glsl saxpy");
    let watcher = Watcher::start(&fresh, &["--kernels"]);
    watcher.sees("0 of 6 pass");
    fresh.answer_with("01-multiply/multiply.wgsl");
    watcher.sees("1 of 6 pass");
    watcher.sees("Edit: exercises/02-saxpy/saxpy.glsl");
    watcher.press("hh");
    watcher.sees("`float b`");
    watcher.press("q");
    watcher.sees("`watch --kernels` will continue");
}

#[test]
fn an_own_exercise_shows_the_task_and_hints_of_the_students_variant() {
    let fresh = Fresh::new();
    fresh.run("new exercise negate --lesson 1 --data");
    let (file, answer) =
        ("solutions/01-multiply/negate.exercise.toml", "exercises/01-multiply/negate.wgsl");
    let words = fresh.read(file).replace("TODO: write", "Variant {{name}} has");
    fresh.write(file, format!("vary.name = ['one', 'two']\n{words}"));
    fresh
        .write("course.toml", "format = 1\nthrough = 1\nleave_out = ['multiply', 'multiply-host']");
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("This task differs for each student");
    fresh.write(answer, fresh.read(answer) + "// Student: #2");
    watcher.sees("Variant two has your own task");
    watcher.press("h");
    watcher.sees("Variant two has hints");
    fresh.write(answer, fresh.read("solutions/01-multiply/negate.wgsl") + "// Student: #2");
    watcher.sees("1 of 1 pass");
}

#[test]
fn a_save_shows_its_prints_and_its_first_wrong_step() {
    let fresh = first_part();
    let watcher = Watcher::start(&fresh, &["saxpy"]);
    watcher.sees("Edit: exercises/02-saxpy/saxpy.wgsl");
    let wrong = r#"if i == 2u { debugPrintf("x is %g", x[i]); } y[i] = 1.0 +"#;
    let text = fresh.read("solutions/02-saxpy/saxpy.wgsl").replace("    y[i] =", wrong);
    fresh.write("exercises/02-saxpy/saxpy.wgsl", format!("enable wgpu_debug_printf; {text}"));
    watcher.sees("invocation 2 line 19 | x is 2");
    watcher.sees("First wrong step: invocation 0");
    watcher.sees("check saxpy --trace 'y[0]'");
}

#[test]
fn fail_hint_fix_pass_next_and_quit() {
    let fresh = first_part();
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("0 of 11 pass");
    watcher.sees(&format!("Edit: {MULTIPLY}"));

    fresh.answer_with("01-multiply/wrong/multiply.constant.wgsl");
    watcher.sees("the factor is a constant");
    watcher.press("h");
    watcher.sees("Hint 1 of 3");
    watcher.press("e");
    watcher.sees("Wrote .gpu-course/explain/multiply.html");
    assert!(fresh.read(".gpu-course/explain/multiply.html").contains("the factor is a constant"));

    // As vim saves: a new file, renamed over the old.
    fresh.write("draft", fresh.read("solutions/01-multiply/multiply.wgsl"));
    fs::rename(fresh.root.join("draft"), fresh.root.join(MULTIPLY)).unwrap();
    watcher.sees("1 of 11 pass");
    watcher.sees("data on simulator data on CPU");
    watcher.sees("Edit: exercises/01-multiply/multiply-host.rs");

    watcher.press("n");
    watcher.sees("Edit: exercises/02-saxpy/saxpy.wgsl");
    watcher.press("q");
    watcher.ends_and_restores_the_terminal();

    let again = Watcher::start(&fresh, &[]);
    again.sees("1 of 11 pass");
    again.sees("Edit: exercises/02-saxpy/saxpy.wgsl");
    drop(again);

    // Progress follows the files.
    fresh.answer_with("01-multiply/wrong/multiply.constant.wgsl");
    let after_an_edit = Watcher::start(&fresh, &[]);
    after_an_edit.press("l");
    after_an_edit.sees("fail multiply 01-multiply");
    after_an_edit.sees("0 of 11 pass");
}

#[test]
fn list_opens_an_exercise_and_reset_keeps_a_copy() {
    let fresh = first_part();
    fresh.answer_with("02-saxpy/wrong/saxpy.swapped.wgsl");
    let mine = fresh.read("exercises/02-saxpy/saxpy.wgsl");
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("[l]ist");
    watcher.press("ljj\r");
    watcher.sees("a and b are swapped");
    watcher.press("r");
    watcher.sees("Restore the starter of saxpy?");
    watcher.press("n");
    watcher.sees("a and b are swapped");
    watcher.press("ry");
    watcher.sees("Your version is in .gpu-course/copies/saxpy.1.wgsl");
    assert_eq!(fresh.read(".gpu-course/copies/saxpy.1.wgsl"), mine);
}

#[test]
fn a_deleted_half_written_or_unreadable_file_is_named() {
    let fresh = first_part();
    let solved = fresh.read("solutions/01-multiply/multiply.wgsl");
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("Save the file");
    fs::remove_file(fresh.root.join(MULTIPLY)).unwrap();
    watcher.sees("That file is missing");
    fs::create_dir(fresh.root.join(MULTIPLY)).unwrap();
    watcher.sees("cannot read");
    fs::remove_dir(fresh.root.join(MULTIPLY)).unwrap();
    fresh.write(MULTIPLY, &solved[..solved.len() - 20]);
    watcher.sees("compile-error");
    fresh.write(MULTIPLY, solved);
    watcher.sees("1 of 11 pass");
}

#[test]
fn a_narrow_terminal_keeps_the_keys_and_scrolls() {
    let fresh = first_part();
    fresh.answer_with("02-saxpy/wrong/saxpy.no-guard.wgsl");
    let watcher = Watcher::start(&fresh, &["saxpy"]);
    watcher.sees("out-of-bounds");
    for (rows, columns) in [(1, 1), (14, 30)] {
        watcher.terminal.lock().unwrap().screen_mut().set_size(14, 30);
        watcher.pty.resize(Size::new(rows, columns)).unwrap();
    }
    watcher.sees("more lines: Down");
    watcher.sees("[q]uit");
    watcher.press(&" ".repeat(10));
    watcher.sees("instead.");
}

#[test]
fn ctrl_c_in_the_middle_of_a_check_restores_the_terminal() {
    let fresh = first_part();
    let path = "exercises/01-multiply/multiply-host.rs";
    fresh.write(path, fresh.read(path).replace("todo!()", "loop { std::thread::park(); }"));
    let watcher = Watcher::start(&fresh, &["multiply-host"]);
    watcher.sees("hecking");
    watcher.press("\x03");
    watcher.ends_and_restores_the_terminal();
}

#[test]
fn a_signal_restores_the_terminal() {
    let fresh = first_part();
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("[q]uit");
    let pid = rustix::process::Pid::from_child(&watcher.child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    watcher.ends_and_restores_the_terminal();
}

#[test]
fn damaged_or_unwritable_progress_loses_nothing() {
    let fresh = first_part();
    fresh.answer_with("01-multiply/multiply.wgsl");
    fresh.write(".gpu-course/progress.json", "{\"format\": 1, \"pas");
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("was damaged");
    watcher.sees("1 of 11 pass");
    drop(watcher);

    // Permissions would not stop root, but a file in the folder's place stops anyone.
    fs::remove_dir_all(fresh.root.join(".gpu-course")).unwrap();
    fresh.write(".gpu-course", "");
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("Progress is not saved");
    watcher.sees("1 of 11 pass");
    watcher.press("hh");
    watcher.sees("Hint 2 of 3");
}

#[test]
fn two_watchers_both_follow_the_files() {
    let fresh = first_part();
    let first = Watcher::start(&fresh, &[]);
    first.sees("0 of 11 pass");
    let second = Watcher::start(&fresh, &["sqrt"]);
    second.sees("Another `watch` is running");
    fresh.answer_with("01-multiply/multiply.wgsl");
    fresh.answer_with("03-sqrt/sqrt.wgsl");
    first.sees("2 of 11 pass");
    second.sees("2 of 11 pass");
    serde_json::from_str::<serde_json::Value>(&fresh.read(".gpu-course/progress.json")).unwrap();
}

#[test]
fn host_exercises_are_skipped_without_rust() {
    let fresh = first_part();
    let mut command = fresh.command();
    command.env_remove("CARGO").env("PATH", "");
    let watcher = Watcher::of(command, &[]);
    watcher.sees("Rust is not installed");
    fresh.answer_with("01-multiply/multiply.wgsl");
    watcher.sees("Edit: exercises/02-saxpy/saxpy.wgsl");
}

#[test]
fn a_broken_starter_shows_its_findings_and_prints_before_any_save() {
    let fresh = Fresh::new();
    let watcher = Watcher::start(&fresh, &["find-formula"]);
    watcher.sees("todo find-formula in the starter: wrong-output");
    watcher.sees("has the height");
    watcher.sees("Press e for a page");
}

#[test]
fn through_a_pipe_verdicts_are_plain_lines() {
    let fresh = first_part();
    let mut child = fresh.command().arg("watch").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "== 0 of 11 pass");
    fresh.answer_with("01-multiply/multiply.wgsl");
    assert!(
        lines.inspect(|line| assert!(!line.contains('\x1b'))).any(|line| line == "== 1 of 11 pass")
    );
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn progress_of_format_1_resumes_where_it_was() {
    let fresh = first_part();
    fresh.answer_with("01-multiply/multiply.wgsl");
    let stored = crate::support::root().join("xtask/tests/format-1/course/progress.json");
    fresh.write(".gpu-course/progress.json", std::fs::read(stored).unwrap());
    let watcher = Watcher::start(&fresh, &[]);
    watcher.sees("Edit: exercises/03-sqrt/sqrt.wgsl");
    watcher.sees("1 of 11 pass");
}

#[test]
fn a_terminal_that_does_not_know_its_width_gets_the_whole_lines_of_a_solution() {
    let fresh = Fresh::new();
    let (mut pty, pts) = blocking::open().unwrap();
    pty.resize(Size::new(0, 0)).unwrap();
    let mut command = fresh.command();
    command.args(["solution", "saxpy", "--show"]);
    let mut child = blocking::Command::from(command).spawn(pts).unwrap();
    let mut bytes = Vec::new();
    // Linux ends the output with an error.
    pty.read_to_end(&mut bytes).ok();
    let shown = String::from_utf8_lossy(&bytes);
    assert!(child.wait().unwrap().success(), "{shown}");
    assert!(shown.contains("params.a * x[i] + params.b"), "{shown}");
}
