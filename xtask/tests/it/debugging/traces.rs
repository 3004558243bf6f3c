//! `--trace ID`.

use checker::{Kind, answers};
use gpu_probe::debug::Request;
use gpu_shader::Language;
use serde_json::{Value, json};
use xtask::LAST_IN_EVERY_LANGUAGE;

use super::{Model, Sample, X, assert_says, edited, items, kernel};
use crate::support::{CHECKER, COURSE, Fresh};

fn assert_matches_the_cpu(extension: &str) {
    let sample = Sample::new(extension);
    for id in 0..X.len() {
        let (json, model) = (sample.run(&format!("--trace {id} --json")).json(), Model::of(id));
        let trace = items(&json["trace"]);
        let each = |comment: &str, show: &dyn Fn(&Value) -> Value| -> Value {
            trace.iter().filter(|step| step["line"] == sample.line(comment)).map(show).collect()
        };
        let values = |comment, name: &str| each(comment, &|step| step["values"][name].clone());
        let context = format!("{extension}, invocation {id}");
        assert!(trace.iter().all(|step| step["invocation"] == json!([id, 0, 0])), "{context}");
        assert_eq!(values("product", "product"), json!([model.product]), "{context}");
        assert_eq!(values("product", "value"), json!([X[id]]), "{context}");
        assert_eq!(values("term", "term"), json!(model.terms), "{context}");
        assert_eq!(values("term", "k"), json!((0..=id % 4).collect::<Vec<_>>()), "{context}");
        assert_eq!(values("add", "sum"), json!(model.sums), "{context}");
        let floats = |it: &Value| json!([0, 1].map(|at| it["values"]["p"][at].as_f64()));
        assert_eq!(each("turn", &floats), json!(model.turns), "{context}");
        let conditions: Vec<_> = model.terms.iter().map(|&term| term > 0).collect();
        assert_eq!(each("test", &|it| it["condition"].clone()), json!(conditions), "{context}");
        let written = each("result", &|step| step["writes"][format!("y[{id}]")].clone());
        assert_eq!(written, json!([model.sum()]), "{context}");
        // Only the student's own variables are listed, and only those in scope.
        let mut names: Vec<_> =
            trace.last().unwrap()["values"].as_object().unwrap().keys().collect();
        names.sort();
        assert_eq!(names, ["below", "id", "p", "rounded", "sum", "t"], "{context}");

        let marked = trace.iter().filter(|step| !step["marks"].is_null());
        let marked: Vec<_> = marked.map(|step| json!([step["line"], step["marks"]])).collect();
        let (t, mut wanted) = (id as u32 % 4, Vec::new());
        if t == 0 {
            wanted.push(json!([
                sample.line("wraps"),
                ["0 - 1 is -1, which wrapped around to 4294967295"]
            ]));
        }
        let (exact, rounded) = (16_777_216 + t, (16_777_216 + t) as f32 as u32);
        if rounded != exact {
            let mark = format!("{exact} lost precision in a float, and became {rounded}");
            wanted.push(json!([sample.line("rounds"), [mark]]));
        }
        assert_eq!(marked, wanted, "{context}");
    }
    let text = sample.run("--trace 4");
    assert_says(&text, "term = 26 from k = 0, tile[3] = 26 (by invocation 7)");
    assert_says(&text, "! 0 - 1 is -1, which wrapped around to 4294967295");
}

#[test]
fn traced_values_are_those_of_the_cpu() {
    assert_matches_the_cpu("wgsl");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn so_are_those_of_glsl_and_hlsl() {
    ["glsl", "compute"].into_iter().for_each(assert_matches_the_cpu);
}

/// Each name that invocation 0 of a solution reads is in its file, and each that it assigns stands
/// on the line that assigns it.
fn assert_names_are_the_students(language: Language) {
    let mut request = Request::default();
    request.trace = Some("0".parse().unwrap());
    let lessons = (COURSE.lessons.iter())
        .filter(|lesson| language == Language::Wgsl || lesson.number() <= LAST_IN_EVERY_LANGUAGE);
    let exercises = lessons.flat_map(|lesson| &lesson.exercises);
    for exercise in exercises.filter(|exercise| exercise.kind() == Kind::Kernel) {
        let file = answers::find(&COURSE, &COURSE.solutions(), exercise, &[language]).path;
        let source = gpu_shader::Source::read(&file).unwrap();
        let shader = CHECKER.settings().compiler.compile(&source).unwrap();
        let mut assessment = checker::Assessment::begin(exercise, &file);
        assessment.simulate(exercise, &shader, &CHECKER.cases(exercise)[..1]);
        assessment.debug(&request).unwrap();
        let json = json!(assessment.debugged().report.to_wire());
        assert!(items(&json["trace"]).len() > 1, "{}", file.display());
        for step in items(&json["trace"]) {
            let line =
                source.text.lines().nth(step["line"].as_u64().unwrap() as usize - 1).unwrap();
            assert!(!matches!(line.trim(), "{" | ") {"), "{}: {step}", file.display());
            for name in step["reads"].as_object().unwrap().keys() {
                let variable = name.split(['[', '(', '.']).next().unwrap();
                let is_own = source.text.contains(variable) || name == "the subgroup's result";
                assert!(is_own, "{}: it has no `{name}`", file.display());
            }
            for name in step["writes"].as_object().unwrap().keys() {
                let variable = name.split(['[', '(', '.']).next().unwrap();
                let wanted = if name.ends_with("()") { "return" } else { variable };
                let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
                let is_there = !wanted.is_empty() && words.any(|word| word == wanted);
                assert!(is_there, "{}: `{name}` is not in `{line}`", file.display());
            }
        }
    }
}

#[test]
fn every_solution_is_traced_under_its_own_names() {
    assert_names_are_the_students(Language::Wgsl);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn so_is_every_solution_in_glsl_and_hlsl() {
    [Language::Glsl, Language::Hlsl].into_iter().for_each(assert_names_are_the_students);
}

#[test]
fn a_long_loop_is_folded_in_text_and_whole_in_json() {
    let body = "var sum = 0u;
        for (var k = 1u; k <= 1000u; k++) {
            sum += k;
            if k == 500u {
                sum += 7u;
            }
        }
        y[0] = sum;";
    let desk = kernel(1, body);
    let ran = desk.run("--buffer y=0 --trace 0");
    assert!(ran.stdout.lines().count() < 70, "{}", ran.text());
    for words in
        ["sum = 1 from", "steps left out, on lines 5 to 7", "sum = 125257", "y[0] = 500507"]
    {
        assert_says(&ran, words);
    }
    let json = desk.run("--buffer y=0 --trace 0 --json").json();
    assert_eq!(items(&json["trace"]).iter().filter(|step| step["line"] == 6).count(), 1000);
}

#[test]
fn an_endless_loop_has_a_trace_that_says_where_it_ends() {
    let desk = kernel(1, "for (var k = 3u; k >= 0u; k--) { y[0] = k; }");
    let ran = desk.run("--buffer y=0 --trace 0");
    for words in ["step-limit", "0 - 1 is -1, which wrapped around", "The trace ends here."] {
        assert_says(&ran, words);
    }
    assert!(ran.stdout.lines().count() < 70, "{}", ran.text());
}

#[test]
fn check_traces_the_case_that_it_shows() {
    let fresh = edited("saxpy", "wgsl", &[("+ params.b", "- params.b")]);
    let json = fresh.run("check saxpy --trace 3 --json").json();
    let last = items(&json["exercises"][0]["trace"]).last().unwrap();
    assert_eq!((&last["line"], &last["values"]["i"]), (&json!(19), &json!(3)));
    assert_eq!(last["writes"]["y[3]"].as_f64(), Some(2.0 * 3.0 - 10.0));
    assert_says(&fresh.run("check saxpy --trace 3"), "Trace of invocation 3: a = 2, b = 10, n = 5");
}

#[test]
fn what_does_not_exist_gets_the_valid_range() {
    let fresh = Fresh::new();
    for (arguments, words) in [
        ("saxpy --trace 64", "there is no invocation 64. The ids go from 0 to 63"),
        ("saxpy --trace 1,1", "there is no invocation 1,1. The ids go from 0 to 63"),
        ("saxpy --trace y[5]", "there is no `y[5]`. The indices go from 0 to 4"),
        ("saxpy --trace y", "name one element, as in 'y[0]'. The indices go from 0 to 4"),
        ("saxpy --trace z[0]", "there is no buffer or texture `z`. You can trace `x` and `y`."),
        ("saxpy --trace 0@2", "there is no dispatch 2. They go from 1 to 1"),
        ("saxpy --trace 0@0", "there is no dispatch 0."),
        ("saxpy --trace -1", "Ids and indices are whole numbers from 0"),
        ("saxpy --trace 99999999999", "write an invocation's global id"),
        ("gradient --trace image[4,0]", "The indices go from 0,0 to 3,1"),
        ("gradient --trace 0,99", "The ids go from 0,0 to 7,7"),
        ("saxpy-host --trace 0", "one exercise in which you write the kernel"),
        ("saxpy sqrt --profile", "one exercise in which you write the kernel"),
        ("saxpy --trace 0 --device gpu-only", "drop `--device gpu-only`"),
    ] {
        let ran = fresh.run(&format!("check --solutions {arguments}"));
        assert_says(&ran, words);
        assert_eq!(ran.code, 2, "{arguments}");
    }
    std::fs::remove_file(fresh.root.join("exercises/02-saxpy/saxpy.wgsl")).unwrap();
    assert_says(&fresh.run("check saxpy --trace 0"), "until the file exists");
    fresh.write("exercises/02-saxpy/saxpy.wgsl", "fn main( {");
    assert_says(&fresh.run("check saxpy --trace 0"), "until the kernel runs");
    let ran = Sample::new("wgsl").run("--trace y[8]");
    assert_says(&ran, "there is no `y[8]`. The indices go from 0 to 7 [exit 2]");
}
