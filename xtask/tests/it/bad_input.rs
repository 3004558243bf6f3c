//! Files as people really save them, and answers that misbehave.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use checker::{Checker, Code, Settings, Status, Verdict, host};
use expect_test::expect_file;

use crate::check::first_part;
use crate::support::{CHECKER, COURSE, Fresh, exercise, explain, root, solution, squeezed};

fn check_with(checker: &Checker, id: &str, contents: impl AsRef<[u8]>) -> Verdict {
    let folder = tempfile::Builder::new().prefix("mes réponses 答案 ").tempdir().unwrap();
    let file = folder.path().join(solution(exercise(id)).file_name().unwrap());
    fs::write(&file, contents).unwrap();
    checker.check(exercise(id), &file)
}

fn solved(id: &str) -> String {
    fs::read_to_string(solution(exercise(id))).unwrap()
}

/// The same text, as various editors would save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn encoding_and_line_ends_change_no_verdict() {
    for id in ["saxpy", "saxpy-host"] {
        let starter = COURSE.lesson_folder(exercise(id)).join("starters");
        let starter = fs::read_to_string(starter.join(solution(exercise(id)).file_name().unwrap()));
        for bytes in encodings(&starter.unwrap()) {
            assert_eq!(check_with(&CHECKER, id, bytes).status, Status::Todo);
        }
        let text = solved(id);
        let mut saved = encodings(&text);
        saved.push([text.as_bytes(), b"// caf\xe9\n"].concat());
        saved.push(format!("```\n{}```\n", text.replace("    ", "\u{a0}   ")).into());
        for bytes in saved {
            let verdict = check_with(&CHECKER, id, bytes);
            assert_eq!(verdict.status, Status::Pass, "{}", explain(&verdict));
        }
    }
    let full_width = check_with(&CHECKER, "saxpy", solved("saxpy").replace(';', "；"));
    assert_eq!(full_width.status, Status::Pass);
    for bytes in encodings(&solved("saxpy").replace(">=", ">")) {
        let line = (1..)
            .zip(solved("saxpy").lines())
            .find(|(_, line)| line.contains("    y[i]"))
            .unwrap()
            .0;
        assert_eq!(check_with(&CHECKER, "saxpy", bytes).findings[0].line(), Some(line));
    }
}

#[test]
fn wrong_usage_is_explained() {
    let fresh = first_part();
    let commands = [
        "check saxpi",
        "check 99",
        "check 2 --file a.wgsl",
        "check saxpy-host --file solutions/02-saxpy/saxpy.wgsl",
        "check --from nowhere",
        "hint 2",
        "reset mutliply",
    ];
    let said = commands.map(|command| format!("$ {command}\n{}", fresh.run(command).text()));
    expect_file!["snapshots/check/usage.txt"].assert_eq(&said.concat());
}

#[test]
fn broken_answers_are_explained() {
    let (kernel, host) = (solved("saxpy"), solved("saxpy-host"));
    let answers: [(&str, Vec<u8>); 14] = [
        ("saxpy.wgsl", "".into()),
        ("saxpy.wgsl", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into()),
        ("saxpy.wgsl", kernel.replace("> y:", "> ys:").replace("    y[", "    ys[").into()),
        ("saxpy.wgsl", kernel.replace("n: u32", "len: u32").replace(".n ", ".len ").into()),
        (
            "saxpy.wgsl",
            kernel.replace("n: u32", "n: f32").replace("params.n", "u32(params.n)").into(),
        ),
        (
            "saxpy.wgsl",
            kernel
                .replace("x: array<f32>", "x: array<u32>")
                .replace("* x[i]", "* f32(x[i])")
                .into(),
        ),
        ("saxpy.wgsl", kernel.replace("size(64)", "size(1024)").into()),
        ("saxpy.wgsl", kernel.replace("return;", "return").replace("params.b;", "params.b").into()),
        ("saxpy-host.rs", "".into()),
        ("saxpy-host.rs", host.replace("Params { n, a, b }", "Params { n: x.len(), a, b }").into()),
        ("saxpy-host.rs", host.replace("gpu.wait()", "gpu.submit(commands)").into()),
        ("saxpy-host.rs", host.replace("pub fn saxpy", "pub fn axpy").into()),
        (
            "saxpy-host.rs",
            host.replace(
                "    let input",
                "    println!(\"\\x1b[2Jn is {n}\");\n    let _ = x[99];\n    let input",
            )
            .into(),
        ),
        (
            "saxpy-host.rs",
            host.replace("    let input", "    std::process::exit(0);\n    let input").into(),
        ),
    ];
    let fresh = first_part();
    let reports = answers.map(|(name, contents)| {
        fresh.write(format!("exercises/02-saxpy/{name}"), contents);
        let ran = fresh.run(&format!("check {} --device sim", name.split('.').next().unwrap()));
        assert_eq!(ran.code, 1, "{ran:?}");
        ran.stdout[..ran.stdout.find("Task:").unwrap()].to_owned()
    });
    expect_file!["snapshots/check/broken.txt"].assert_eq(&reports.join("----\n"));
}

#[test]
fn a_host_answer_that_never_returns_is_stopped_and_told_why() {
    let mut builder = host::Builder::new(root());
    (builder.limits.time, builder.limits.memory) = (Duration::from_secs(2), 200 << 20);
    let hasty =
        Checker::new(&COURSE, Settings { host: Arc::new(builder), ..Settings::new(root()) })
            .unwrap();
    let cases = [
        (&hasty, "loop {}", "ran for more than 2 s"),
        (&*CHECKER, "loop { println!(\"again and again\"); }", "printed more than"),
        (&*CHECKER, "fn deep(n: u64) -> u64 { deep(n + 1) + 1 } deep(0);", "stack overflowed"),
        (&*CHECKER, "let _ = vec![1_u8; 1 << 50];", "out of memory"),
    ];
    for (checker, code, cause) in cases {
        let answer = solved("saxpy-host").replace("    let input", &format!("{code}\nlet input"));
        let verdict = check_with(checker, "saxpy-host", answer);
        let said = explain(&verdict);
        assert!(verdict.findings[0].code == Code::HostFailed && said.contains(cause), "{said}");
        assert!(verdict.status == Status::Fail && said.len() < 4000, "{said}");
    }
}

#[test]
fn a_decoy_dispatch_does_not_hide_a_result_from_the_cpu() {
    let answer = solved("saxpy-host")
        .replace("Params { n, a, b }", "Params { n: 1, a, b }")
        .replace("result.read()", "Ok(x.iter().map(|x| a * x + b).collect())");
    let verdict = check_with(&CHECKER, "saxpy-host", answer);
    let mistake = verdict.findings.first().and_then(|finding| finding.mistake.as_deref());
    assert_eq!(mistake, Some("the result was computed on the CPU"), "{}", explain(&verdict));
}

#[test]
fn an_endless_kernel_is_stopped_at_its_loop() {
    let answer = solved("saxpy").replace("    y[i] =", "    while x[0] < 1e9 { }\n    y[i] =");
    let verdict = check_with(&CHECKER, "saxpy", answer);
    let (finding, output_right) = (&verdict.findings[0], verdict.output_right);
    assert_eq!((finding.code, output_right), (Code::StepLimit, false), "{}", explain(&verdict));
    assert!(finding.labels[0].0.text.contains("while"), "{}", explain(&verdict));
}

#[test]
fn habits_from_other_languages_get_help_that_fits() {
    let slips = [
        ("saxpy", "let i = id.x;", "let i = id.x; for k in 0..4 {}", "for (var i = 0u;"),
        ("saxpy", "let i = id.x;", "let i = if id.x > 0u { id.x } else { 0u };", "has no value"),
        ("saxpy", "params.a *", "a *", "`params.a`"),
        ("saxpy", "i >= params.n", "i & params.n == 0u", "Add brackets"),
        ("saxpy", "* x[i]", "* array(x[i], 1.0)", "cannot combine `f32` and an array"),
        (
            "saxpy",
            "let i = id.x;",
            "let i = id.x; let v = select(0.0, x[i], i < params.n);",
            "does not work as a guard",
        ),
        ("count", "atomicAdd(&count, 1u)", "count += 1u", "`atomicAdd`"),
        ("local-size", "256u", "64u", "fix the index"),
    ];
    for (id, from, to, help) in slips {
        let said = explain(&check_with(&CHECKER, id, solved(id).replace(from, to)));
        assert!(squeezed(&said).contains(help), "{said}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_one_line_of_error() {
    let fresh = Fresh::new();
    let run = "run solutions/02-saxpy/saxpy.wgsl --generate";
    for arguments in
        ["list", "check --json", "--help", "completions bash", run, &format!("{run} --json")]
    {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = crate::support::Ran::of(fresh.command().args(arguments.split(' ')).stdout(full));
        assert!(ran.stderr.starts_with("error: cannot write to standard output"), "{ran:?}");
        assert_eq!((ran.code, ran.stderr.lines().count()), (2, 1), "{arguments}");
    }
}

#[test]
fn an_unknown_key_in_course_toml_is_named_with_the_nearest_known_one() {
    let fresh = Fresh::new();
    fresh.write("course.toml", "format = 1\nThrough = 2\n");
    let ran = fresh.run("hint sqrt");
    assert!(ran.stderr.contains("`Through`") && ran.stderr.contains("`through`?"), "{ran:?}");
    assert_eq!(ran.code, 0);
}
