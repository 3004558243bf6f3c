//! The report on copies.

use std::fs;
use std::path::Path;

use crate::desk::Desk;
use crate::importers::read_csv;

const STARTER: &str = "
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
fn blend(p: f32, q: f32, t: f32) -> f32 {
    let near = clamp(t * t * (3.0 - 2.0 * t), 0.0, 1.0);
    let far = clamp(1.0 - near * near * (p - q) / (p + q + 1.0), 0.0, 1.0);
    let both = select(near * p + far * q, far * p + near * q, p < q && t > 0.5);
    let cube = both * both * both - 3.0 * both * near + far / (1.0 + abs(p * q));
    return mix(p, q, near) + mix(q, p, far) * both / (1.0 + cube * cube);
}
";

const TILED: &str = "
var<workgroup> tile: array<array<f32, 16>, 16>;
fn cell(row: u32, col: u32) -> f32 {
    if row < params.m && col < params.k { return a[row * params.k + col]; }
    return 0.0;
}
fn main(id: vec3u, local: vec3u) {
    var sum = 0.0;
    for (var start = 0u; start < params.k; start += 16u) {
        // My own remark.
        tile[local.y][local.x] = cell(id.y, start + local.x);
        workgroupBarrier();
        for (var i = 0u; i < 16u; i++) {
            sum += tile[local.y][i] * b[(start + i) * params.n + id.x];
        }
        workgroupBarrier();
    }
    if id.y < params.m && id.x < params.n { c[id.y * params.n + id.x] = sum; }
}
";

const MEDIUM: &str = "fn main(id: vec3u) {
    var total = 0.0;
    for (var j = params.k; j > 0u; j -= 1u) { total += a[id.y * params.k + j] * b[j * params.n + id.x]; }
    c[id.y * params.n + id.x] = total;
}";

const SHORT: &str =
    "fn main(id: vec3u) { if id.x >= params.n { return; } c[id.x] = a[id.x] * b[id.x]; }";

/// Other names, other layout, and other comments.
fn disguised(code: &str) -> String {
    let changes = [
        ("tile", "shared_block"),
        ("cell", "fetch"),
        ("sum", "acc"),
        ("total", "t"),
        ("local", "lid"),
        ("row", "y"),
        ("params", "P"),
        ("16u", "16"),
        ("if id.y < P.m && id.x < P.n", "if ((id.y < P.m) && (id.x < P.n))"),
        ("// My own remark.", "/* All mine; honestly { */"),
        (" = ", "\n\t="),
        ("\n", "\r\n"),
    ];
    changes.iter().fold(code.into(), |code: String, (from, to)| code.replace(from, to))
}

/// Each answer is a verdict for the stand-in judge, and code. Gives each group's kind and ids.
fn groups(starter: &str, solution: &str, answers: &[(&str, String)]) -> (Vec<String>, Desk) {
    let mut desk = Desk::with(&[]);
    desk.assignment.items[0].task.starters = vec![starter.into()];
    desk.put("solutions/02-saxpy/saxpy.wgsl", solution);
    for (student, (verdict, code)) in (1..).zip(answers) {
        desk.put(&format!("in/{student}/saxpy.wgsl"), format!("{verdict}\n;{code}"));
    }
    desk.conclude(None);
    let rows = read_csv(&desk.read("out/copies.csv"));
    let shown = |rows: &[Vec<String>]| {
        format!("{}: {}", rows[0][2], rows.iter().map(|row| &*row[3]).collect::<Vec<_>>().join(" "))
    };
    (rows[1..].chunk_by(|a, b| a[0] == b[0]).map(shown).collect(), desk)
}

/// As [`groups`], with the starter around each answer. The verdict's word is part of the starter.
fn in_class(solution: &str, answers: &[(&str, &str)]) -> (Vec<String>, Desk) {
    let answers: Vec<_> =
        answers.iter().map(|(verdict, code)| (*verdict, format!("{STARTER}{code}"))).collect();
    groups(&format!("verdict;{STARTER}"), &format!("verdict;{STARTER}{solution}"), &answers)
}

#[test]
fn a_backup_among_the_solutions_is_no_public_answer() {
    let (found, desk) = in_class("", &[("right", TILED)]);
    assert_eq!(found, [""; 0]);
    for (name, is_public) in [("saxpy.wgsl.bak", false), ("other/saxpy.tiled.wgsl", true)] {
        desk.put(&format!("solutions/02-saxpy/{name}"), desk.read("in/1/saxpy.wgsl"));
        desk.conclude(None);
        assert_eq!(desk.read("out/copies.csv").contains("public solution"), is_public, "{name}");
    }
}

#[test]
fn renaming_reformatting_and_padding_hide_no_copy() {
    let (found, desk) =
        in_class("", &[("right", TILED), ("right", MEDIUM), ("right", &disguised(TILED))]);
    assert_eq!(found, ["same code: 1 3"]);
    assert_eq!(desk.written_marks(), "1=10 2=10 3=10");
    assert!(desk.read("out/class.html").contains("beyond the starter, and no others."));

    let edited = disguised(&TILED.replace("i++", "i += 1u"))
        + "fn unused(q: f32) -> f32 { return q * q + 1.0; }";
    assert_eq!(in_class("", &[("right", TILED), ("right", &edited)]).0, ["similar code: 1 2"]);
    let (_, desk) = in_class("", &[("right", TILED), ("right", TILED)]);
    assert!(desk.read("out/copies.csv").contains("They share 1 comment, word for word."));
}

#[test]
fn the_public_solution_is_recognised_in_a_single_answer() {
    let near = TILED.replacen("workgroupBarrier();", "", 1);
    let answers = [("right", &*disguised(TILED)), ("right", MEDIUM), ("wrong", &near)];
    assert_eq!(in_class(TILED, &answers).0, ["public solution: 1", "near the public solution: 3"]);
}

#[test]
fn the_starter_and_short_answers_are_no_evidence() {
    let answers = [
        ("right", SHORT),
        ("right", SHORT),
        ("wrong", SHORT),
        ("wrong", SHORT),
        ("wrong", ""),
        ("wrong", ""),
    ];
    assert_eq!(in_class(SHORT, &answers).0, [""; 0]);
}

#[test]
fn an_answer_of_middle_length_needs_further_evidence() {
    let commented = format!("// The sum runs backwards.\n{MEDIUM}");
    let answers = [("right", &*commented), ("right", MEDIUM)];
    assert_eq!(in_class(&commented, &answers).0, ["public solution: 1"]);
    let mut class = vec![("right", SHORT); 30];
    class[..2].fill(("right", MEDIUM));
    assert_eq!(in_class("", &class).0, ["same code: 1 2"]);
    class[..9].fill(("right", MEDIUM));
    assert_eq!(in_class("", &class).0, [""; 0]);

    let other = disguised(MEDIUM);
    assert_eq!(in_class(MEDIUM, &[("right", MEDIUM), ("right", &other)]).0, [""; 0]);
    assert_eq!(
        in_class("", &[("odd", MEDIUM), ("odd", &other), ("wrong", MEDIUM)]).0,
        ["same mistake: 1 2"]
    );
    assert_eq!(in_class("", &[("odd", MEDIUM); 9]).0, [""; 0]);
}

/// The course's other right answers were each written to differ from its solution.
#[test]
fn different_answers_to_the_courses_exercises_are_not_grouped() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    let files = [
        "transpose-tiled.wgsl",
        "transpose.wgsl",
        "other/transpose-tiled.four-each.wgsl",
        "other/transpose-tiled.unity.compute",
    ];
    let answers = files.map(|file| ("right", read(&format!("solutions/18-coalescing/{file}"))));
    let starter = read("lessons/18-coalescing/starters/transpose-tiled.wgsl");
    assert_eq!(groups(&starter, "", &answers).0, [""; 0]);
}
