//! How host answers are built and kept, and what a cache that fails does to a verdict.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs};

use checker::host::{Builder, Stage};
use checker::{Checker, Settings, Status, Verdict};

use crate::support::{CHECKER, COURSE, exercise, explain, root, solution};

/// A builder with a cache of its own, which borrows the tests' shared library if there is one.
fn borrowing(cache: &Path) -> Builder {
    let linked = CHECKER.settings().host.linked();
    own(cache).with_linked(linked.map(|linked| linked.folder().into()))
}

fn own(cache: &Path) -> Builder {
    let libraries = CHECKER.settings().host.libraries().unwrap().clone();
    let mut builder = Builder::new(root()).with_libraries(libraries);
    builder.cache = cache.into();
    builder.limits.time = Duration::from_secs(120);
    builder
}

fn checker(builder: Builder) -> Checker {
    Checker::new(&COURSE, Settings { host: builder.into(), ..Settings::new(root()) }).unwrap()
}

/// Calls `meddle` before each command: rustc and the linker are 0, the run 1, and the run without
/// dispatches 2.
fn meddled(
    mut builder: Builder,
    meddle: impl Fn(usize, &Path, &mut Command) + Send + Sync + 'static,
) -> Checker {
    let runs = AtomicUsize::new(0);
    builder.confine = Some(Box::new(move |stage, scratch, command| {
        let step = match stage {
            Stage::Compile => 0,
            _ => 1 + runs.fetch_add(1, Ordering::Relaxed),
        };
        meddle(step, scratch, command);
        Ok(())
    }));
    checker(builder)
}

/// Checks the solution of `id`, with the first `from` in it replaced.
fn check(checker: &Checker, id: &str, from: &str, to: &str) -> Verdict {
    let solved = fs::read_to_string(solution(exercise(id))).unwrap();
    assert!(solved.contains(from));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("{id}.rs"));
    fs::write(&file, solved.replacen(from, to, 1)).unwrap();
    checker.check(exercise(id), &file)
}

fn check_solution(checker: &Checker) -> Verdict {
    check(checker, "saxpy-host", "", "")
}

#[track_caller]
fn assert_passes(verdict: &Verdict) {
    assert_eq!(verdict.status, Status::Pass, "{}", explain(verdict));
}

#[track_caller]
fn assert_not_judged(verdict: &Verdict, words: &str) {
    let said = &verdict.findings.first().map(|it| it.message.clone()).unwrap_or_default();
    assert!(verdict.status == Status::Error && said.contains(words), "{}", explain(verdict));
    assert!(verdict.findings[0].help.contains("GPU_COURSE_CACHE"), "{}", explain(verdict));
}

fn entry(cache: &Path, start: &str) -> PathBuf {
    let mut paths = fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.file_name().unwrap().to_string_lossy().starts_with(start)).unwrap()
}

#[test]
fn a_wgpu_error_keeps_its_line_however_the_answer_is_linked() {
    let solved = fs::read_to_string(solution(exercise("raw-host"))).unwrap();
    let line = 1 + solved.lines().position(|line| line.contains(".write_buffer(")).unwrap();
    for is_whole in [false, true] {
        let cache = tempfile::tempdir().unwrap();
        let builder = borrowing(cache.path());
        let builder = if is_whole { builder.with_linked(None) } else { builder };
        let verdict = check(&checker(builder), "raw-host", "| BufferUsages::COPY_DST |", "|");
        let said = explain(&verdict);
        assert!(said.contains("a usage flag is missing"), "{said}");
        assert!(said.contains(&format!("raw-host.rs:{line}")), "{said}");
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            let name = if is_whole { "program" } else { "libanswer.so" };
            let bytes = entry(cache.path(), "raw-host").join(name).metadata().unwrap().len();
            assert_eq!(bytes > 2_000_000, is_whole, "{bytes} bytes");
        }
    }
}

#[test]
fn the_file_of_line_numbers_stays_beside_the_program() {
    let beside = match env::consts::OS {
        "linux" => "program.dwp",
        "macos" => "program.dSYM",
        _ if cfg!(target_env = "msvc") => "program.pdb",
        // MinGW keeps them inside.
        _ => "program.exe",
    };
    let cache = tempfile::tempdir().unwrap();
    let started = Arc::new(Mutex::new(PathBuf::new()));
    let seen = Arc::clone(&started);
    let builder = own(cache.path()).with_linked(None);
    let checker = meddled(builder, move |step, _, command| match step {
        // This is what the other systems do by default.
        0 if cfg!(target_os = "linux") => drop(command.args(["-C", "split-debuginfo=packed"])),
        _ => *seen.lock().unwrap() = command.get_program().into(),
    });
    assert_passes(&check_solution(&checker));
    assert!(started.lock().unwrap().with_file_name(beside).exists());
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    // Not even root can make a folder in a file.
    let file = tempfile::NamedTempFile::new().unwrap();
    let verdict = check_solution(&checker(own(&file.path().join("cache"))));
    assert_not_judged(&verdict, "os error");
    assert!(verdict.findings[0].help.contains(&*file.path().to_string_lossy()));
}

#[test]
fn a_file_that_is_deleted_before_any_step_gives_no_verdict() {
    let cache = tempfile::tempdir().unwrap();
    let files = [
        (0, "answer.rs"),
        (0, "main.rs"),
        (1, "job.json"),
        (1, "1.in.x"),
        (2, "no-dispatches"),
        (2, "0.in.x"),
    ];
    for (when, name) in files {
        let checker = meddled(borrowing(cache.path()), move |step, scratch, _| {
            if step == when {
                fs::remove_file(scratch.join(name)).unwrap();
            }
        });
        assert_not_judged(&check_solution(&checker), "deleted");
    }
}

#[test]
fn a_result_that_is_deleted_before_it_is_read_gives_no_verdict() {
    let cache = tempfile::tempdir().unwrap();
    let checker = checker(borrowing(cache.path()));
    for name in ["0.out.y", "0.json", "0.written", "0.details"] {
        // While it works on the next case.
        let code = format!("std::fs::remove_file({name:?}).ok(); let input");
        assert_not_judged(&check(&checker, "saxpy-host", "let input", &code), "deleted");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_finds_no_room_gives_no_verdict() {
    let cache = tempfile::tempdir().unwrap();
    let files = [(1, "0.out.y"), (1, "1.json"), (1, "0.written"), (1, "0.details"), (2, "0.out.y")];
    for (when, name) in files {
        let checker = meddled(borrowing(cache.path()), move |step, scratch, _| {
            if step == when {
                std::os::unix::fs::symlink("/dev/full", scratch.join(name)).unwrap();
            }
        });
        assert_not_judged(&check_solution(&checker), "os error 28");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn what_is_deleted_or_damaged_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache é");
    let doomed = cache.clone();
    let checker = meddled(own(&cache), move |step, _, _| {
        if step == 1 {
            fs::remove_dir_all(&doomed).unwrap();
        }
    });
    assert_passes(&check_solution(&checker));
    assert_passes(&check_solution(&checker));

    let library = entry(&cache, "linked").join("libhost_libraries.so");
    fs::write(&library, "cut short").unwrap();
    assert_passes(&check_solution(&checker));

    // The size is right, so only the loader notices.
    let zeros = vec![0; library.metadata().unwrap().len() as usize];
    fs::write(&library, zeros).unwrap();
    assert_passes(&check(&checker, "saxpy-host", "let n", "let n: u32"));
    assert_passes(&check_solution(&checker));
    assert!(!library.exists());
    assert_passes(&check_solution(&checker));
    assert!(fs::read(&library).unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn a_program_that_never_starts_gives_no_verdict() {
    let cache = tempfile::tempdir().unwrap();
    let checker = meddled(borrowing(cache.path()), |step, _, command| {
        if step > 0 {
            *command = Command::new(env!("CARGO_BIN_EXE_gpu-course"));
            command.arg("--version");
        }
    });
    assert_not_judged(&check_solution(&checker), "before it called the answer");
}

#[test]
fn a_missing_symbol_or_library_is_the_answers_fault() {
    let cache = tempfile::tempdir().unwrap();
    let checker = checker(borrowing(cache.path()));
    for (attribute, help) in [
        ("", "missing symbol"),
        (r#"#[link(name = "no_such_library")]"#, "`#[link]`"),
        (r#"#[link(name = "no_such_library", kind = "static")]"#, "`#[link]`"),
    ] {
        let call = r#"unsafe extern "C" { safe fn nowhere(); } nowhere(); let input"#;
        let verdict = check(&checker, "saxpy-host", "let input", &format!("{attribute} {call}"));
        assert_eq!(verdict.status, Status::Fail, "{}", explain(&verdict));
        assert_eq!(verdict.findings[0].message, "the program does not link");
        assert!(verdict.findings[0].help.contains(help), "{}", explain(&verdict));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs a driver, such as lavapipe"]
fn a_driver_that_crashes_leaves_the_simulators_verdict() {
    let cache = tempfile::tempdir().unwrap();
    let mut builder = borrowing(cache.path());
    builder.confine = Some(Box::new(|stage, scratch, command| {
        if stage == Stage::Drive {
            *command = Command::new("sh");
            let script = r#"printf '\000harness\000"Begun"\000harness\000' >&2; kill -SEGV $$"#;
            command.args(["-c", script]).current_dir(scratch);
        }
        Ok(())
    }));
    let device = checker::Device::Gpu;
    let settings = Settings { host: builder.into(), device, ..Settings::new(root()) };
    let verdict = check_solution(&Checker::new(&COURSE, settings).unwrap());
    assert_passes(&verdict);
    assert!(verdict.notes.concat().contains("the driver crashed"), "{}", explain(&verdict));
}

/// Each of these needs something of the linker, the loader or the C library.
#[test]
fn an_answer_may_use_all_of_the_language() {
    let cache = tempfile::tempdir().unwrap();
    let checker = checker(borrowing(cache.path()));
    let uses = [
        "thread_local!(static CALLS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) }); \
         CALLS.set(1); assert_eq!(std::thread::spawn(|| CALLS.get()).join().unwrap(), 0);",
        "let big = std::hint::black_box(u128::MAX); assert_eq!(big / (big / 7), 7); \
         assert_eq!(big as f64, 2_f64.powi(128)); assert!((big as i128).checked_mul(3).is_some()); \
         assert_eq!(std::hint::black_box(8_f32).cbrt().powf(3.0).round() % 5.0, 3.0); \
         let shared = std::sync::Arc::new(std::collections::HashMap::from([(1, 2)])); \
         assert_eq!(std::sync::Arc::clone(&shared)[&1], 2); \
         assert!(std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()); \
         static SEEN: std::sync::Mutex<u8> = std::sync::Mutex::new(0); *SEEN.lock().unwrap() = 1;",
    ];
    for code in uses {
        assert_passes(&check(&checker, "saxpy-host", "let input", &format!("{code} let input")));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs `unshare` and the right to mount in a namespace"]
fn a_disk_that_is_full_or_read_only_gives_no_verdict() {
    use crate::support::{Fresh, Ran};

    let course = Fresh::new();
    let cache = tempfile::tempdir().unwrap();
    for (options, status) in
        [("ro", "error"), ("size=4k", "error"), ("size=2m", "error"), ("size=150m", "pass")]
    {
        let script = r#"mount -t tmpfs -o "$0" none "$GPU_COURSE_CACHE" && exec "$@""#;
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", script, options, env!("CARGO_BIN_EXE_gpu-course")]);
        command.args("check saxpy-host --solutions --device sim".split(' '));
        let ran = Ran::of(command.current_dir(&course.root).env("GPU_COURSE_CACHE", cache.path()));
        assert!(ran.stdout.starts_with(status), "{options}: {}", ran.text());
        assert_eq!(ran.stdout.contains("has room"), status == "error", "{}", ran.text());
    }
}
