//! `debugPrintf`, `debugPrintfEXT` and `printf`.

use checker::{Assessment, Kind};
use gpu_probe::debug::PRINT_LIMIT;
use gpu_shader::{Language, Source, naga};
use serde_json::{Value, json};

use super::{Model, Sample, X, assert_says, edited, items, kernel};
use crate::run::Desk;
use crate::support::{CHECKER, COURSE, Ran, solution, wrong_shaders};

const ENABLE: (&str, &str) = ("struct Params", "enable wgpu_debug_printf; struct Params");

fn assert_prints(extension: &str) {
    let sample = Sample::new(extension);
    let json = sample.run("--json").json();
    let print = |id: usize| {
        let sum = Model::of(id).sum();
        let text = format!("sum = {sum}, t = {}, half = {:.2}", id % 4, f64::from(sum) / 2.0);
        json!({"dispatch": 1, "invocation": [id, 0, 0], "line": sample.line("print"), "text": text})
    };
    assert_eq!(json["prints"], (0..X.len()).map(print).collect::<Value>(), "{extension}");
    let row = format!("invocation 1 line {} sum = 22, t = 1, half = 11.00", sample.line("print"));
    assert_says(&sample.run(""), &row);

    let lines = sample.text.lines().map(|line| if line.ends_with("// print") { "" } else { line });
    sample.desk.write(&format!("mirror.{extension}"), lines.collect::<Vec<_>>().join("\n"));
    let silent = sample.run("--json").json();
    for key in ["counters", "findings", "buffers"] {
        assert!(!json[key].is_null() && json[key] == silent[key], "{extension}: {key}");
    }

    // A driver is given the kernel's module.
    let language = Language::from_path(format!("a.{extension}").as_ref()).unwrap();
    let source = Source::new("mirror", language, sample.text);
    let kernel = CHECKER.settings().compiler.compile(&source).unwrap().kernels.remove(0);
    let is_valid = |module: &naga::Module| {
        let capabilities =
            naga::valid::Capabilities::all() - naga::valid::Capabilities::DEBUG_PRINTF;
        let flags = naga::valid::ValidationFlags::all();
        naga::valid::Validator::new(flags, capabilities).validate(module).is_ok()
    };
    assert!(is_valid(&kernel.module) && !is_valid(&kernel.for_debugging().module), "{extension}");
}

#[test]
fn run_prints_and_counts_nothing_for_it() {
    assert_prints("wgsl");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn so_it_does_in_glsl_and_hlsl() {
    ["glsl", "compute"].into_iter().for_each(assert_prints);
}

#[test]
#[ignore = "needs lavapipe and a C++ compiler"]
fn a_driver_runs_a_kernel_that_prints() {
    for extension in ["wgsl", "glsl", "compute"] {
        let flags = format!("{} --device gpu --json", Sample::flags());
        let json = Ran::of(&mut Sample::new(extension).desk.command(&flags)).json();
        assert_eq!((items(&json["devices"]).len(), items(&json["prints"]).len()), (2, 8));
        assert_eq!((&json["findings"], &json["differences"]), (&json!([]), &json!([])));
    }
}

#[test]
fn check_prints_for_the_case_that_it_shows() {
    let print = r#"if i < 2u { debugPrintf("n = %u, x = %g", params.n, x[i]); } y[i] ="#;
    let right = edited("saxpy", "wgsl", &[ENABLE, ("y[i] = params", &format!("{print} params"))]);
    let ran = right.run("check saxpy");
    assert_says(
        &ran,
        "Printed: a = 2, b = 10, n = 5 invocation 0 line 19 n = 5, x = 0 invocation 1",
    );
    assert_eq!(ran.code, 0);

    let late = format!("{print} f32(params.n > 64u) + params");
    let wrong = edited("saxpy", "wgsl", &[ENABLE, ("y[i] = params", &late)]);
    let json = &wrong.run("check saxpy --json").json()["exercises"][0];
    let (text, note) = (&json["prints"][0]["text"], &json["findings"][0]["notes"][0]);
    let n = text.as_str().unwrap().split(',').next().unwrap();
    assert!(n != "n = 5" && note.as_str().unwrap().ends_with(&format!("{n}.")), "{text} {note}");
    assert_eq!(items(&json["prints"]).len(), 2);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn check_prints_in_glsl_and_hlsl() {
    let extension = ("#version 450", "#version 450\n#extension GL_EXT_debug_printf : enable");
    let glsl = [extension, ("    y[i] =", r#"debugPrintfEXT("id = %v3u", id); y[i] ="#)];
    let hlsl = [("    y[i] =", r#"printf("id = %v3u\n", id); y[i] ="#)];
    for fresh in [edited("saxpy", "glsl", &glsl), edited("saxpy", "compute", &hlsl)] {
        let ran = fresh.run("check saxpy");
        assert_says(&ran, "id = 4, 0, 0");
        assert_eq!(ran.code, 0);
    }
}

/// Puts a print at the start of each function, and leaves every line where it is.
fn with_prints(text: &str) -> String {
    let (mut out, mut rest) = ("enable wgpu_debug_printf; ".to_owned(), text);
    while let Some(start) = rest.find("\nfn ") {
        let body = start + rest[start..].find('{').unwrap() + 1;
        out = out + &rest[..body] + r#" if true { debugPrintf("%u", 1u); }"#;
        rest = &rest[body..];
    }
    out + rest
}

#[test]
fn a_print_changes_no_verdict_and_no_counter() {
    for exercise in COURSE.exercises().filter(|exercise| exercise.kind() == Kind::Kernel) {
        for file in wrong_shaders(exercise, true).iter().take(2).chain([&solution(exercise)]) {
            let judge = |source: &Source| {
                let shader = CHECKER.settings().compiler.compile(source).ok()?;
                let mut assessment = Assessment::begin(exercise, file);
                let cases = CHECKER.cases(exercise);
                assessment.simulate(exercise, &shader, &cases[..cases.len().min(3)]);
                let reports = assessment.verdict.shown.iter().flat_map(|trial| trial.reports());
                let counters: Vec<_> = reports.map(|report| report.counters).collect();
                Some((json!(assessment.to_wire()), counters))
            };
            let mut source = Source::read(file).unwrap();
            let silent = judge(&source);
            source.text = with_prints(&source.text);
            assert_eq!(judge(&source), silent, "{}", file.display());
        }
    }
}

#[test]
fn what_only_a_print_reads_is_neither_counted_nor_blamed() {
    let flags = "--buffer y=1,2 --json";
    let loud = kernel(2, r#"if y[0] > 0u { debugPrintf("%u", y[id.x + 1u]); } y[id.x] = 5u;"#);
    let (loud, silent) = (loud.run(flags).json(), kernel(2, "y[id.x] = 5u;").run(flags).json());
    assert_eq!((&loud["findings"], &loud["counters"]), (&json!([]), &silent["counters"]));
    assert_eq!(loud["prints"][0]["text"], "2");
}

fn assert_refused(desk: &Desk, line: u32, print: &str) {
    let ran = desk.run("--buffer y=0 --json");
    let finding = &ran.json()["findings"][0];
    assert_eq!(
        (&finding["code"], &finding["line"]),
        (&json!("compile-error"), &json!(line)),
        "{print}: {finding}"
    );
    assert!(finding["help"].as_str().unwrap().contains('%') && ran.code == 1, "{print}: {finding}");
}

/// Each does not fit an unsigned `n` and a float `f`.
const BAD: [&str; 7] = [
    r#""%u %u", n"#,
    r#""%u", n, n"#,
    r#""%f", n"#,
    r#""%u", f"#,
    r#""%s", n"#,
    r#""50%""#,
    r#""n", n"#,
];

#[test]
fn a_format_that_does_not_fit_is_an_error_at_its_line() {
    for arguments in BAD.into_iter().chain([r#""%f", vec2f(f)"#, r#""%u", n > 1u"#, "n"]) {
        let body = format!("let n = y[0]; let f = f32(n);\ndebugPrintf({arguments});");
        assert_refused(&kernel(1, &body), 5, arguments);
    }
    let ran = Desk::new("k.wgsl", r#"@compute @workgroup_size(1) fn main() { debugPrintf("a"); }"#)
        .run("");
    assert_says(&ran, "enable wgpu_debug_printf;");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn so_it_is_in_glsl_and_hlsl() {
    for arguments in BAD.into_iter().chain([r#""%u", id"#]) {
        let glsl = format!(
            "#version 450\n#extension GL_EXT_debug_printf : enable
            layout(local_size_x = 1) in; layout(binding = 0) buffer Y {{ uint y[]; }};
            void main() {{ uint n = y[0]; float f = float(n); uvec3 id = gl_GlobalInvocationID;
            debugPrintfEXT({arguments});\n}}"
        );
        assert_refused(&Desk::new("k.glsl", &glsl), 5, arguments);
        let hlsl = format!(
            "#pragma kernel main\nRWStructuredBuffer<uint> y;\n[numthreads(1, 1, 1)]
            void main(uint3 id : SV_DispatchThreadID) {{ uint n = y[0]; float f = n;
            printf({arguments});\n}}"
        );
        assert_refused(&Desk::new("k.compute", &hlsl), 5, arguments);
    }
    let glsl = "#version 450\nlayout(local_size_x = 1) in;\nvoid main() { printf(\"a\"); }";
    assert_says(&Desk::new("k.glsl", glsl).run(""), "#extension GL_EXT_debug_printf : enable");
}

#[test]
fn a_million_prints_are_cut_with_a_count_of_the_rest() {
    let desk = kernel(250, r#"debugPrintf("%u", id.x);"#);
    let json = desk.run("--groups 4000 --buffer y=0 --json").json();
    assert_eq!(items(&json["prints"]).len(), PRINT_LIMIT);
    assert_eq!(json["prints_left_out"], 1_000_000 - PRINT_LIMIT);
    assert_says(&desk.run("--groups 4000 --buffer y=0"), "47 ... and 999952 more prints.");
}

#[test]
fn a_print_in_an_endless_loop_is_cut() {
    let ran = kernel(64, r#"while y[0] == 0u { debugPrintf("again"); }"#).run("--buffer y=0");
    assert_says(&ran, "error[step-limit]");
    assert_says(&ran, "more prints before the kernel was stopped.");
    assert!(ran.stdout.lines().count() < 90, "{}", ran.text());
}

#[test]
fn printed_text_cannot_steer_the_terminal() {
    let desk = kernel(1, "debugPrintf(\"a\u{1b}[2Jb\u{7}\u{9b}c\");");
    for flags in ["--buffer y=0", "--buffer y=0 --trace 0"] {
        let ran = Ran::of(desk.command(flags).args(["--device", "sim"]).env("CLICOLOR_FORCE", "1"));
        assert!(ran.stdout.contains("a?[2Jb??c"), "{}", ran.text());
        assert!(!ran.stdout.contains("\u{1b}[2J") && !ran.stdout.contains(['\u{7}', '\u{9b}']));
    }
}
