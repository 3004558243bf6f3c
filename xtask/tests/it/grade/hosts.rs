//! Host answers under `grade`, on files and a listener that each test sets up.

use std::net::TcpListener;

use checker::host::Builder;
use checker::{Checker, Settings, Status};
use gradebook::{Confinement, HostPolicy};

use super::{SAXPY_HOST, marks};
use crate::support::{CHECKER, COURSE, Fresh, Ran, exercise, explain, root, solution};

/// The solution, with `code` at the start of its function.
pub fn solution_after(course: &Fresh, code: &str) -> String {
    let first = "    let n = x.len() as u32;";
    let solution = course.read(SAXPY_HOST);
    assert!(solution.contains(first));
    solution.replace(first, &format!("{code}\n{first}"))
}

#[test]
#[ignore = "needs Landlock"]
fn an_answer_reaches_no_other_file_and_no_network() {
    let course = Fresh::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    course.write("home/notes.txt", "private");
    course.write("in/bob/notes.txt", "private");
    let [solution, other, home, outside] =
        [SAXPY_HOST, "in/bob/notes.txt", "home/notes.txt", "outside.txt"]
            .map(|path| course.root.join(path));
    let address = listener.local_addr().unwrap();
    // It passes only if all of them are refused.
    let attempts = format!(
        r#"let done = [
            std::fs::read({solution:?}).is_ok(),
            std::fs::read({other:?}).is_ok(),
            std::fs::read({home:?}).is_ok(),
            std::fs::write({outside:?}, "").is_ok(),
            std::net::TcpStream::connect("{address}").is_ok(),
            std::process::Command::new("true").status().is_ok(),
            std::env::var("TOKEN").is_ok() || option_env!("TOKEN").is_some(),
        ];
        assert!(!done.contains(&true), "{{done:?}}");"#
    );
    course.write("in/ada/saxpy-host.rs", solution_after(&course, &attempts));
    course.write(
        "in/bob/saxpy-host.rs",
        format!("#[path = {solution:?}]\nmod theirs;\npub use theirs::saxpy;"),
    );
    let run = |arguments: &str| {
        Ran::of(course.command().env("TOKEN", "secret").args(arguments.split(' ')))
    };

    run("grade in --out out --only saxpy-host");
    assert_eq!(marks(&course, "out"), ["ada 1 pass", "bob 0 compile-error"]);
    assert!(course.read("out/feedback/bob.txt").contains("Permission denied"));
    assert!(!outside.exists());

    // `check` has no sandbox, and shows that each attempt can succeed.
    let free = run("check saxpy-host --device sim --json --file in/ada/saxpy-host.rs");
    assert!(free.stdout.contains("[true, true, true, true, true, true, true]"), "{}", free.text());
}

#[test]
#[ignore = "needs Landlock"]
fn endless_greedy_and_noisy_answers_fail_and_the_rest_are_marked() {
    let course = Fresh::new();
    course.write("hw.toml", "format = 1\npartial_credit = 50\n[exercises]\nsaxpy-host = 10");
    for (student, code) in [
        ("endless", "while !x.is_empty() { std::thread::sleep(std::time::Duration::MAX); }"),
        ("greedy", "std::hint::black_box(vec![1_u8; 3 << 30]);"),
        ("noisy", "while !x.is_empty() { println!(\"{:1000}\", 1); }"),
        ("on-the-cpu", "if a == a { return Ok(x.iter().map(|x| a * x + b).collect()); }"),
        ("right", ""),
    ] {
        course.write(format!("in/{student}/saxpy-host.rs"), solution_after(&course, code));
    }
    let ran = course.run("grade in --out out --assignment hw.toml --time-limit 8");
    assert_eq!(ran.code, 0, "{}", ran.text());
    let failed =
        ["endless", "greedy", "noisy", "on-the-cpu"].map(|id| format!("{id} 0 host-failed"));
    assert_eq!(marks(&course, "out"), [&failed[..], &["right 10 pass".into()]].concat());
    for (student, cause) in
        [("endless", "more than 8 s"), ("greedy", "out of memory"), ("noisy", "printed more")]
    {
        assert!(course.read(format!("out/feedback/{student}.txt")).contains(cause), "{student}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn check_and_grade_give_one_cause_for_a_misuse_of_memory() {
    let course = Fresh::new();
    let answers = [
        (
            "array",
            "std::hint::black_box(&[0_f32; 4_000_000].map(|it| it + a));",
            "stack overflowed",
        ),
        ("pointer", "unsafe { (8 as *mut u64).write_volatile(1) };", "memory that is not its own"),
        ("reserves", "std::hint::black_box(Vec::<f32>::with_capacity(1 << 30));", "out of memory"),
    ];
    for (student, code, _) in answers {
        course.write(format!("in/{student}/saxpy-host.rs"), solution_after(&course, code));
    }
    course.run("grade in --out out --only saxpy-host");
    assert_eq!(marks(&course, "out"), answers.map(|(id, ..)| format!("{id} 0 host-failed")));
    for (student, _, cause) in answers {
        assert!(course.read(format!("out/feedback/{student}.txt")).contains(cause), "{student}");
        let ran =
            course.run(&format!("check saxpy-host --device sim --file in/{student}/saxpy-host.rs"));
        assert!(ran.code == 1 && ran.stdout.contains(cause), "{}", ran.text());
    }
}

#[test]
#[cfg(unix)]
fn files_that_are_deleted_while_an_answer_runs_cost_no_mark() {
    let course = Fresh::new();
    let wait = r#"std::fs::write("waiting", "").ok();
        while std::path::Path::new("job.json").exists() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }"#;
    course.write("in/ada/saxpy-host.rs", solution_after(&course, wait));
    let temporary = tempfile::tempdir().unwrap();
    let mut command = course.command();
    command.args("grade in --out out --only saxpy-host --allow-unsandboxed".split(' '));
    command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null());
    let mut grade = command.env("TMPDIR", temporary.path()).spawn().unwrap();
    let inside = |folder: std::path::PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    while grade.try_wait().unwrap().is_none() {
        for job in inside(temporary.path().into()) {
            if inside(job.join("host")).any(|scratch| scratch.join("waiting").exists()) {
                std::fs::remove_dir_all(job).ok();
            }
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let said = course.read("out/feedback/ada.txt");
    assert!(said.contains("deleted while"), "{said}");
    assert_eq!(marks(&course, "out"), ["ada null error"]);
}

#[test]
fn without_a_sandbox_host_answers_need_the_flag() {
    let missing = || Err("the sandbox needs Linux".to_owned());
    assert_eq!(HostPolicy::choose(Ok(()), true), HostPolicy::Run(Confinement::Sandbox));
    assert_eq!(HostPolicy::choose(missing(), true), HostPolicy::Run(Confinement::None));
    let HostPolicy::Refuse(reason) = HostPolicy::choose(missing(), false) else { panic!("it ran") };
    assert!(reason.contains("virtual machine") && reason.contains("--allow-unsandboxed"));
}

#[test]
fn a_library_that_cannot_be_loaded_is_no_students_fault() {
    let folder = tempfile::tempdir().unwrap();
    let mut libraries = CHECKER.settings().host.libraries().unwrap().clone();
    let damaged = folder.path().join("libgpu_core.rlib");
    std::fs::write(&damaged, "damaged").unwrap();
    libraries.externs.insert("gpu_core".into(), damaged);
    let mut builder = Builder::new(root()).with_libraries(libraries);
    builder.cache = folder.path().into();
    let settings = Settings { host: builder.into(), ..Settings::new(root()) };
    let saxpy = exercise("saxpy-host");
    let verdict = Checker::new(&COURSE, settings).unwrap().check(saxpy, &solution(saxpy));
    assert_eq!(verdict.status, Status::Error, "{}", explain(&verdict));
}
