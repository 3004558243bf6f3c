//! An instructor's own exercises, from writing one to grading it. No command has Rust on its path.

use std::fs;

use serde_json::{Value, json};

use super::Desk;
use crate::support::{Ran, squeezed};

const FILE: &str = "mine/solutions/02-saxpy/negate.exercise.toml";
const REFERENCE: &str = "mine/solutions/02-saxpy/negate.wgsl";
const STARTER: &str = "mine/lessons/02-saxpy/starters/negate.wgsl";
const ANSWER: &str = "theirs/exercises/02-saxpy/negate.wgsl";

/// Only the hidden case has a negative number.
const EXERCISE: &str = r#"format = 1
task = "Set each `y[i]` to `{{factor}} * abs(x[i])`."
hints = ["Multiply by {{factor}}."]
outputs = ["y"]
vary.factor = [2, 3, 5]
buffers = { x = "random:n:0..50", y = "zeros:n" }
pass = [{ invocations = "n" }]
budget = { busiest_accesses = 2, advice = "Read each element once." }

[[case]]
set.n = 4
buffers.x = [1, 2, 3, 4]

[[case]]
set.n = "100..300"

[[case]]
hidden = true
about = "the secret case"
set.n = 2
buffers.x = [-77.125, 1]
"#;

/// The hidden case as its author wrote it, as a sealed file holds it, and the reference's own line.
const SECRETS: [&str; 4] = ["the secret case", "77.125", "00409ac2", "}} * abs(x[i]);"];

fn kernel(student: &str, body: &str) -> String {
    format!(
        "// Student: {student}
        struct Params {{ n: u32 }}
        var<immediate> params: Params;
        @group(0) @binding(0) var<storage, read> x: array<f32>;
        @group(0) @binding(1) var<storage, read_write> y: array<f32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let i = id.x;
            if i >= params.n {{ return; }}
            {body}
        }}\n"
    )
}

/// A right answer. The SHA-256 of `negate s1` gives the factor 5, and that of `negate s3` gives 3.
fn right(student: &str, factor: u32) -> String {
    kernel(student, &format!("y[i] = abs(x[i]) * {factor};"))
}

impl Desk {
    fn with_own() -> Self {
        let desk = Self::new();
        desk.says("mine", "new exercise negate --lesson 2 --data", 0, "new review negate");
        desk.write(FILE, EXERCISE);
        desk.write(REFERENCE, kernel("", "y[i] = {{factor}} * abs(x[i]);"));
        desk.write(STARTER, kernel("", ""));
        desk
    }

    /// Expects an exit status, and `words` in the output wherever its lines break.
    #[track_caller]
    fn says(&self, folder: &str, arguments: &str, code: i32, words: &str) -> Ran {
        let mut command = self.command(folder, arguments);
        command.env("PATH", "").env_remove("CARGO").env_remove("CARGO_MANIFEST_DIR");
        let ran = Ran::of(command.env_remove("RUSTC"));
        let text = squeezed(&ran.text());
        assert!(ran.code == code && text.contains(words), "{arguments}: {}", ran.text());
        ran
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no {old}");
        self.write(path, self.read(path).replace(old, new));
    }

    fn secrets_in(&self, folder: &str) -> Vec<&'static str> {
        let mut files = self.files(folder);
        // These pages and sources quote examples of their own.
        files.retain(|path, _| !path.contains("docs/") && !path.ends_with(".rs"));
        let texts: Vec<_> = files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        SECRETS.into_iter().filter(|secret| texts.iter().any(|it| it.contains(secret))).collect()
    }

    /// Grades `class`, and gives the rows of grades.csv.
    #[track_caller]
    fn grades(&self, assignment: &str, code: i32, words: &str) -> Vec<String> {
        self.write("hw.toml", format!("format = 2\n{assignment}"));
        self.says("mine", "grade ../class --out ../marks --assignment ../hw.toml", code, words);
        self.read("marks/grades.csv").lines().skip(1).map(String::from).collect()
    }
}

#[test]
fn a_new_exercise_is_checked_at_once_and_lacks_only_its_words() {
    let desk = Desk::new();
    let before = desk.files("mine");
    desk.says("mine", "new exercise negate --lesson 2 --data", 0, "");
    let after = desk.files("mine");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    desk.says("mine", "check negate", 1, "todo negate");
    desk.says("mine", "check negate --solutions --hidden", 0, "pass negate 5 cases");
    desk.says("mine", "new review", 1, "2 things to fix: The task still has a TODO");
    desk.replace(FILE, "TODO", "");
    desk.says("mine", "new review", 0, "negate lacks nothing");
    desk.says("mine", "new exercise negate --lesson 3 --data", 2, "already");
}

#[test]
fn a_review_names_what_an_exercise_lacks() {
    let desk = Desk::with_own();
    desk.says("mine", "new review negate", 0, "3 cases, 1 hidden, 3 variants, 2 mutants");
    for (path, old, new, words) in [
        (REFERENCE, "i >= params.n", "i > params.n", "the reference shader has `out-of-bounds`"),
        (REFERENCE, "y[i] =", "if i > 0 { return; } y[i] =", "does not write `y`"),
        (REFERENCE, "y[i] =", "if i >= 999 { return; } y[i] =", "A mutant survives: no guard"),
        (REFERENCE, "{{factor}}", "2", "The answer to variant #1 passes variant #2 too"),
        (STARTER, "return; }", "return; } y[i] = 3 * abs(x[i]);", "passes variant #2"),
        (STARTER, "// Student:", "", "no place for the student's id"),
        (FILE, "accesses = 2", "accesses = 1", "the reference shader has `over-budget`"),
        (FILE, "hints =", "hint =", "Did you mean `hints`? There are"),
        (FILE, "[\"y\"]", "[\"yy\"]", "negate.exercise.toml:4"),
        (FILE, "{{factor}}.\"]", "{{facter}}.\"]", "Did you mean `factor`?"),
        (FILE, "set.n = 4", "set = { n = 4, m = 1 }", "has the name `m`"),
        (FILE, "pass =", "samplers.x = 'linear'\npass =", "`x` is given twice"),
        (FILE, "\"n\" }]", "\"n\", bind.x = 'y' }]", "is bound to both"),
        (FILE, "invocations = \"n\"", "indirect = 'y'", "from a buffer that it may write"),
        (FILE, "buffers = {", "buffers = { params = 4,", "give them under [set]"),
        (
            REFERENCE,
            "struct Params { n: u32 }",
            "override n = 1u; struct Params { n: u32 }",
            "cannot set an override",
        ),
    ] {
        let good = desk.read(path);
        desk.replace(path, old, new);
        desk.says("mine", "new review negate", 1, words);
        desk.write(path, good);
    }
}

#[test]
fn a_rounded_quotient_is_refused_for_a_float_as_in_a_job() {
    let desk = Desk::with_own();
    desk.replace(REFERENCE, "n: u32", "n: u32, dt: f32");
    desk.replace(FILE, "pass =", "set.dt = '1 / 60'\npass =");
    desk.says("mine", "new review negate", 1, "`dt` is a float, but dividing two whole numbers");
}

#[test]
fn a_parameter_may_be_named_by_its_path_as_in_a_job() {
    let desk = Desk::with_own();
    desk.write(
        FILE,
        "task = 'Light it.'\noutputs = ['y']\nbuffers = { x = [1, 2], y = 'zeros:2' }
        set = { n = 2, sun = [2, 100], moon.tint = 3, 'weights[1]' = 5 }
        pass = [{ invocations = 'n' }]
        case = [{ set.sun.tint = 7 }]",
    );
    let shader = |fields: &str, sum: &str| {
        let types = "struct Sun { tint: f32, size: f32 } struct Moon { tint: f32 }";
        let text = kernel("", &format!("y[i] = x[i] * ({sum});"));
        format!("{types}\n{}", text.replace("n: u32", &format!("n: u32, {fields}")))
            .replace("var<immediate>", "@group(0) @binding(2) var<storage>")
    };
    let fields = "sun: Sun, moon: Moon, weights: array<f32, 2>";
    let sum = "params.sun.tint + 10 * params.moon.tint + params.sun.size * params.weights[1]";
    desk.write(REFERENCE, shader(fields, sum));
    desk.says("mine", "handout ../theirs", 0, "");
    for course in ["mine", "theirs"] {
        let check = |text: String, code, words| {
            desk.write("answer.wgsl", text);
            desk.says(course, "check negate --file ../answer.wgsl", code, words);
        };
        check(shader(fields, "1"), 1, "is 1, but should be 537");
        check(shader("moon: Moon, weights: array<f32, 2>, sun: Sun", sum), 0, "pass");
        check(shader("size: f32", "37 + 5 * params.size"), 0, "pass");
        check(shader("tint: f32", "params.tint"), 1, "no parameter called `tint`");
    }
}

#[test]
fn counts_a_bind_and_a_block_that_only_the_answer_reads_are_loaded_as_in_a_job() {
    let desk = Desk::with_own();
    desk.write(
        FILE,
        "task = 'Double it.'\noutputs = ['y']
        buffers = { first = 'random:n', y = 'zeros:n', counts = [2, 1, 1] }
        pass = [{ indirect = 'counts', bind.x = 'first' }]
        case = [{ set.n = 100 }]",
    );
    desk.write(REFERENCE, kernel("", "y[i] = 2 * x[i];").replace("params.n", "arrayLength(&y)"));
    for (body, code, words) in
        [("y[i] = x[i] + x[i];", 0, "pass"), ("y[i] = x[i];", 1, "should be")]
    {
        desk.write("answer.wgsl", kernel("", body));
        desk.says("mine", "check negate --file ../answer.wgsl", code, words);
    }
}

#[test]
fn a_nested_comment_costs_no_mutant() {
    let desk = Desk::with_own();
    desk.replace(REFERENCE, "let i =", "/* a /* nested */ comment */ let i =");
    desk.says("mine", "new review negate", 0, "2 mutants");
}

#[test]
fn a_student_works_on_their_own_variant_in_a_handout() {
    let desk = Desk::with_own();
    desk.says("mine", "handout ../theirs", 0, "");
    desk.says("theirs", "check negate", 1, "Write your id after `// Student:`");
    desk.write(ANSWER, right("", 2));
    desk.says("theirs", "check negate", 1, "does not say whose it is");
    desk.write(ANSWER, right("s1", 3));
    desk.says("theirs", "check negate", 1, "Task: Set each `y[i]` to `5 * abs(x[i])`.");
    desk.says("theirs", "hint negate", 0, "Multiply by 5.");
    desk.says("theirs", "explain negate --out page.html", 0, "");
    assert!(desk.read("theirs/page.html").contains("wrong-output"));
    desk.write(ANSWER, kernel("s3", "y[i] = x[i]; y[i] *= 3;"));
    desk.says("theirs", "check negate", 1, "Read each element once.");
    desk.write(ANSWER, right("S3", 3));
    desk.says("theirs", "check negate", 0, "pass negate 2 cases");
    for flag in ["--seed 1", "--case-seed 1"] {
        desk.says("theirs", &format!("check negate {flag}"), 0, "The seed does not change them");
    }
    desk.says("theirs", "check negate --hidden", 2, "has no hidden cases");
    desk.says("theirs", "pack negate", 0, "exercises/02-saxpy/negate.wgsl");

    let sealed = "theirs/lessons/02-saxpy/own/negate.2.json";
    desk.replace(sealed, "0000803f", "0000003f");
    desk.says("theirs", "check negate", 2, "negate.2.json is damaged");
}

#[test]
fn a_budget_of_any_measure_holds_in_a_handout_and_in_grading() {
    let desk = Desk::with_own();
    let format = |folder: &str| {
        let sealed = desk.read(&format!("{folder}/lessons/02-saxpy/own/negate.1.json"));
        serde_json::from_str::<Value>(&sealed).unwrap()["format"].clone()
    };
    desk.says("mine", "handout ../before", 0, "");
    desk.replace(FILE, "busiest_accesses = 2", "flops = 'n', storage_loads = '2 * n'");
    desk.says("mine", "handout ../theirs", 0, "");
    assert_eq!((format("before"), format("theirs")), (json!(1), json!(2)));

    let wasteful = kernel("s1", "y[i] = abs(x[i]) * 4 + abs(x[i]);");
    desk.write(ANSWER, &wasteful);
    desk.says("theirs", "check negate", 1, "took 8 floating-point operations; the budget is 4");
    desk.says("theirs", "explain negate --out page.html", 0, "");
    let counter = r#"{"name":"floating-point operations","value":8,"budget":4}"#;
    assert!(desk.read("theirs/page.html").contains(counter));
    desk.write("class/s1/negate.wgsl", wasteful);
    desk.write("class/s3/negate.wgsl", right("s3", 3));
    let rows = desk.grades("partial_credit = 50\n[exercises]\nnegate = 10", 0, "");
    assert_eq!(
        rows.iter().map(|row| row.split(',').nth(2).unwrap()).collect::<Vec<_>>(),
        ["5", "10"]
    );
}

#[test]
fn several_passes_on_textures_are_judged_alike_before_and_after_sealing() {
    let desk = Desk::with_own();
    desk.write(
        FILE,
        "task = 'Add the frame.'\nframes = 3\nin_place = ['now']
        textures = { now = 'ramp:size', next = 'zeros:size' }
        pass = [{ invocations = 'size', swap = ['now', 'next'] }]
        case = [{ set.size = [2, 1] }, { set.size = [11, 9] }]",
    );
    let shader = |added: &str| {
        format!(
            "@group(0) @binding(0) var now: texture_storage_2d<r32uint, read>;
            @group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;
            struct Params {{ frame: u32 }}
            var<immediate> params: Params;
            @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{
                if any(id.xy >= textureDimensions(now)) {{ return; }}
                textureStore(next, id.xy, 2 * textureLoad(now, id.xy) + {added});
            }}"
        )
    };
    desk.write(REFERENCE, shader("params.frame"));
    desk.says("mine", "handout ../theirs", 0, "");
    for course in ["mine", "theirs"] {
        desk.write("answer.wgsl", shader("params.frame * 1"));
        desk.says(course, "check negate --file ../answer.wgsl", 0, "pass negate 2 cases");
        // From 0, the frames give 0, 1 and 4. This answer gives 1, 3 and 7.
        desk.write("answer.wgsl", shader("1"));
        desk.says(course, "check negate --file ../answer.wgsl", 1, "is 7, but should be 4");
    }
}

#[test]
fn only_gradescopes_private_zip_holds_a_hidden_case_and_nothing_holds_the_reference() {
    let desk = Desk::with_own();
    desk.says("mine", "new exercise next-week --lesson 3 --data", 0, "");
    desk.write("hw.toml", "format = 2\ncase_credit = 60\n[exercises]\nnegate = 10");
    desk.says("mine", "handout ../theirs --through 2", 0, "");
    desk.says("mine", "autograder --out ../auto --assignment ../hw.toml", 0, "Only Gradescope");
    let zip = fs::File::open(desk.path("auto/gradescope.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(desk.path("scope/source")).unwrap();
    assert_eq!(desk.secrets_in("mine"), [SECRETS[0], SECRETS[1], SECRETS[3]]);
    assert_eq!(desk.secrets_in("scope/source/own"), [SECRETS[0], SECRETS[2]]);
    for public in ["theirs", "auto/classroom50", "scope/source/course"] {
        assert_eq!(desk.secrets_in(public), [""; 0], "{public}");
        let names = |(path, bytes): (&String, &Vec<u8>)| {
            path.contains("next-week") || String::from_utf8_lossy(bytes).contains("next-week")
        };
        assert!(!desk.files(public).iter().any(names), "{public}");
    }

    // This answer is wrong in the hidden case alone.
    desk.write("scope/submission/negate.wgsl", kernel("s1", "y[i] = 5 * x[i];"));
    desk.write("scope/submission_metadata.json", r#"{"users": [{"email": "s1@example.org"}]}"#);
    fs::create_dir(desk.path("scope/results")).unwrap();
    let read = |path| serde_json::from_str::<Value>(&desk.read(path)).unwrap();
    desk.says("scope/source/course", "autograde gradescope ../..", 0, "");
    assert_eq!(read("scope/results/results.json")["tests"][0]["score"], json!(4));
    assert_eq!(desk.secrets_in("scope/results"), [""; 0]);
    let step = "autograde classroom50 ../../../scope/submission ../assignment.toml ../scores.json";
    desk.says("auto/classroom50/course", &format!("{step} --student=s1"), 0, "pass negate");
    desk.says("auto/classroom50/course", &format!("{step} --student=s3"), 0, "fail negate");
}

#[test]
fn a_later_handout_brings_a_new_exercise_and_new_cases() {
    let desk = Desk::with_own();
    desk.says("mine", "new exercise next-week --lesson 3 --data", 0, "");
    desk.says("mine", "handout ../theirs --through 2", 0, "");
    desk.write(ANSWER, kernel("s1", "y[i] = 5 * x[i];"));
    desk.says("theirs", "check negate", 0, "");
    desk.replace(FILE, "hidden = true", "");
    desk.says("mine", "handout ../later.zip --through 3", 0, "");
    desk.says("theirs", "update ../later.zip", 0, "");
    desk.says("theirs", "check negate", 1, "the secret case");
    desk.says("theirs", "check next-week", 1, "todo next-week");
    desk.says("theirs", "list", 0, "fail negate");
}

#[test]
fn grading_runs_the_hidden_cases_on_each_students_variant() {
    let desk = Desk::with_own();
    desk.write("class/s1/negate.wgsl", right("s1", 5));
    desk.write("class/s2/negate.wgsl", kernel("s2", "y[i] = 5 * x[i];"));
    desk.write("class/s3/negate.wgsl", right("s1", 5));
    desk.write("class/s5/negate.wgsl", right("", 3));
    let assignment = "case_credit = 60\n[exercises]\nnegate = 10\n";
    let rows = desk.grades(assignment, 0, "Need a look (1): s3");
    let points: Vec<_> = rows.iter().map(|row| row.split(',').nth(2).unwrap()).collect();
    assert_eq!(points, ["10", "4", "0", "10"]);
    assert!(rows[2].contains("names the student `s1`"), "{rows:?}");
    assert!(desk.read("marks/feedback/s2.txt").contains("the answer fails a hidden case"));
    assert_eq!(desk.secrets_in("marks"), [""; 0]);

    // A regrade follows both the assignment and the exercise's files.
    desk.replace(FILE, "-77.125", "77");
    let rows = desk.grades(&format!("{assignment}[variants]\ns3 = 's1'"), 0, "");
    assert!(rows.iter().all(|row| row.split(',').nth(2) == Some("10")), "{rows:?}");
}

#[test]
fn a_platforms_student_gets_their_variant_from_the_gradebook_or_no_mark() {
    let desk = Desk::with_own();
    desk.write("class/student_101_9001_negate.wgsl", right("s1", 5));
    let rows = desk.grades("name = 'Homework'\n[exercises]\nnegate = 10", 2, "");
    assert_eq!(rows[0].split(',').nth(2), Some(""), "{rows:?}");
    desk.write(
        "export.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (7)\n    Points Possible,,,,,10\n\
         Student,101,5001,s1,A,\n",
    );
    let grade = "grade ../class --out ../marks --assignment ../hw.toml --canvas ../export.csv";
    desk.says("mine", grade, 0, "median 10 of 10");
}

#[test]
fn a_broken_exercise_is_an_error_of_its_own_and_nobodys_zero() {
    let desk = Desk::with_own();
    desk.write("class/s1/negate.wgsl", right("s1", 5));
    desk.write("class/s1/saxpy.wgsl", desk.read("mine/solutions/02-saxpy/saxpy.wgsl"));
    desk.write("class/s3/saxpy.wgsl", desk.read("mine/solutions/02-saxpy/saxpy.wgsl"));
    for (path, old, new) in [(REFERENCE, "i >= params.n", "false"), (FILE, "[[case]]", "[[case")] {
        let good = desk.read(path);
        desk.replace(path, old, new);
        desk.says("mine", "check saxpy negate --solutions", 2, "1 pass, 1 error");
        let rows = desk.grades("[exercises]\nsaxpy = 1\nnegate = 1", 2, "`negate` is broken");
        assert!(rows[0].starts_with("s1,,,2,1,,") && rows[1].starts_with("s3,,,2,1,,"), "{rows:?}");
        assert_eq!(desk.secrets_in("marks"), [""; 0]);
        desk.says("mine", "handout ../theirs", 2, "`negate` is broken, so nothing was written");
        assert!(!desk.path("theirs").exists());
        desk.write(path, good);
    }
}

#[test]
fn course_toml_reorders_lessons_and_leaves_some_out() {
    let desk = Desk::with_own();
    let shown = |folder| {
        let list = desk.says(folder, "list", 0, "").stdout;
        let ids = list.lines().filter_map(|line| line.trim().strip_prefix("todo"));
        ids.map(|rest| rest.split_whitespace().next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let marker = "format = 1\nthrough = 1\norder = [4, 3, '02-saxpy']\n\
                  leave_out = [3, 'negate', 'sum-host']";
    desk.write("mine/course.toml", marker);
    desk.says("mine", "handout ../theirs", 0, "up to 1, apart from what course.toml leaves out");
    assert_eq!(shown("theirs"), "sum saxpy saxpy-host multiply multiply-host");
    assert_eq!(shown("mine"), shown("theirs"));
    assert!(desk.files("theirs").keys().all(|path| !path.contains("negate")));

    desk.replace("mine/course.toml", "'negate'", "'negat'");
    desk.says("mine", "handout ../misspelt", 2, "negate");
    assert!(!desk.path("misspelt").exists());
}

#[test]
fn an_own_exercise_may_have_halves_of_any_length() {
    let in_halves = |text: String| format!("enable f16;\n{}", text.replace("f32", "f16"));
    let desk = Desk::with_own();
    desk.replace(FILE, "set.n = 4\nbuffers.x = [1, 2, 3, 4]", "set.n = 3\nbuffers.x = [1, 2, 3]");
    for file in [REFERENCE, STARTER] {
        desk.write(file, in_halves(desk.read(file)));
    }
    desk.says("mine", "handout ../theirs", 0, "");
    let check = |body: &str, code, words| {
        desk.write(ANSWER, in_halves(kernel("s1", body)));
        desk.says("theirs", "check negate --device sim", code, words);
    };
    check("y[i] = abs(x[i]) * 5;", 0, "pass");
    check("y[i] = abs(x[i]) * select(5h, 4h, i == 1u);", 1, "`y[1]` is 8, but should be 10");
    check("if i < 2u { y[i] = abs(x[i]) * 5; }", 1, "the tail is missing");
    desk.write(ANSWER, right("s1", 5));
    desk.says("theirs", "check negate --device sim", 1, "`x` holds f16");
}
