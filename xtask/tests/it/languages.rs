//! A student who writes GLSL or HLSL reads no WGSL.

use std::collections::{BTreeMap, BTreeSet};

use checker::{Exercise, Finding, Kind};
use gpu_shader::{Language, Wording};
use xtask::LAST_IN_EVERY_LANGUAGE;

use crate::support::{CHECKER, COURSE, Fresh, files_in, root, squeezed};

const ENGINES: [Language; 2] = [Language::Glsl, Language::Hlsl];

/// The words of `text` that are WGSL's and not `language`'s. It shares no list with the product.
fn wgsl_words(text: &str, language: Language) -> Vec<String> {
    let is_hlsl = language == Language::Hlsl;
    let is_wgsl = |word: &&str| {
        let after = |start| word.strip_prefix(start).unwrap_or_default();
        let is_call = |start| after(start).starts_with(char::is_uppercase);
        let is_vector = after("vec").starts_with(['2', '3', '4']);
        "f16 f32 i32 u32 arrayLength bitcast storageBarrier read_write workgroup_id \
         num_workgroups workgroup_size subgroup_size subgroup_id atomicLoad atomicStore atomicSub \
         atomicCompareExchangeWeak inverseSqrt WGSL"
            .split(' ')
            .any(|known| known == *word)
            || word.contains("_invocation_")
            || word.starts_with("texture_")
            || is_call("workgroup")
            || (is_call("texture") && (is_hlsl || !["Lod", "Size"].contains(&after("texture"))))
            || (is_vector && (is_hlsl || word.len() > 4))
            || (is_hlsl && (is_call("atomic") || is_call("subgroup")))
            || (is_hlsl && ["params", "Params", "fract"].contains(word))
    };
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_wgsl);
    let is_wgsl_syntax = |code: &&str| {
        let marks = ["@", "var<", "array<", "atomic<", "(&", "->", "let ", "var ", "fn ", "select"];
        let has_bare_if = code.split("if ").skip(1).any(|rest| !rest.starts_with('('));
        has_bare_if || marks.iter().any(|mark| code.contains(mark)) || code.starts_with("&c")
    };
    let code = text.split('`').skip(1).step_by(2).filter(is_wgsl_syntax);
    words.chain(code).map(String::from).collect()
}

/// Fails if a finding for an answer in GLSL or HLSL has a WGSL word.
pub fn assert_no_wgsl(finding: &Finding, language: Language) {
    let labels = finding.labels.iter().map(|(_, label)| label);
    let texts = [&finding.message, &finding.help].into_iter().chain(&finding.mistake);
    for text in texts.chain(&finding.notes).chain(labels).filter(|_| language != Language::Wgsl) {
        assert_eq!(wgsl_words(text, language), [""; 0], "in {language}: {text}");
    }
}

/// The kernel exercises of the lessons that come in every language.
fn kernels() -> impl Iterator<Item = &'static Exercise> {
    let lessons = COURSE.lessons.iter().filter(|lesson| lesson.number() <= LAST_IN_EVERY_LANGUAGE);
    lessons.flat_map(|lesson| &lesson.exercises).filter(|each| each.kind() == Kind::Kernel)
}

#[test]
fn the_search_for_wgsl_finds_it() {
    let text = "an f32, `workgroupBarrier()`, `if a { }`, `if (a) atomicAdd(b, vec2(1));`";
    assert_eq!(wgsl_words(text, Language::Glsl), ["f32", "workgroupBarrier", "if a { }"]);
    assert_eq!(wgsl_words(text, Language::Hlsl).len(), 5);
}

#[test]
fn no_hint_task_advice_named_mistake_or_starter_has_a_wgsl_word() {
    let (fresh, mut found) = (Fresh::new(), BTreeSet::new());
    for language in ENGINES {
        assert_eq!(fresh.run(&format!("language {language}")).code, 0);
        for exercise in kernels() {
            let hints = fresh.run(&format!("hint {} --all", exercise.id));
            assert!(hints.code == 0 && hints.stdout.contains("Hint 3 of"), "{hints:?}");
            let task = fresh.run(&format!("check {} --device sim", exercise.id)).stdout;
            assert!(task.contains("Task: "), "{task}");
            let starter = fresh.read(COURSE.starter(exercise, language.extensions()[0]));
            let comments = starter.lines().filter_map(|line| Some(line.split_once("//")?.1));
            let mut texts = vec![squeezed(&hints.stdout), squeezed(&task), comments.collect()];

            let cases = CHECKER.cases(exercise);
            let mistakes = cases.iter().flat_map(|case| {
                let budgets = case.budgets.iter().map(|budget| &budget.mistake);
                case.mistakes.iter().map(|(mistake, ..)| mistake).chain(budgets)
            });
            let advice = exercise.advice.iter().map(|(_, text)| *text);
            let written = mistakes.flat_map(|mistake| [mistake.name, mistake.fix]).chain(advice);
            texts.extend(written.map(|text| Wording::new(language).apply(text)));
            let words = texts.iter().flat_map(|text| wgsl_words(text, language));
            found.extend(words.map(|word| format!("{} in {language}: {word}", exercise.id)));
        }
    }
    assert!(found.is_empty(), "Translate these in hints.toml or in `Wording`: {found:#?}");
}

#[test]
fn each_replaced_hint_belongs_to_an_exercise_of_its_lesson() {
    for lesson in &COURSE.lessons {
        let files = files_in(&COURSE.lesson_folder(&lesson.exercises[0]));
        for file in files.iter().filter(|file| file.ends_with("hints.toml")) {
            let text = std::fs::read_to_string(file).unwrap();
            let ids: BTreeMap<String, serde::de::IgnoredAny> = toml::from_str(&text).unwrap();
            for id in ids.keys() {
                assert!(kernels().any(|it| it.id == id && it.lesson == lesson.folder), "{id}");
            }
        }
    }
}

#[test]
fn a_hint_is_in_the_language_of_the_answer_unless_another_is_named() {
    let fresh = Fresh::new();
    let hints = |arguments: &str| squeezed(&fresh.run(&format!("hint --all {arguments}")).text());
    assert!(hints("reverse").contains("`workgroupBarrier()`"));
    assert!(hints("reverse --language unity").contains("`GroupMemoryBarrierWithGroupSync()`"));
    fresh.run("language glsl");
    assert!(hints("reverse").contains("`barrier()`"));
    assert!(hints("sum").contains("readonly buffer OtherBuffer"));
    assert!(hints("saxpy-host --language glsl").contains("u32"));
    let other = fresh.run("check reverse --language wgsl").stdout;
    assert!(other.contains("hint reverse --language wgsl\n"), "{other}");

    fresh.write("lessons/04-two-buffer-sum/hints.toml", "[sum.glsl]\n9 = \"Too far.\"");
    assert!(hints("sum").contains("replaces hint `9` of sum, whose hints are 1 to"));
}

/// For each kind of finding that a kernel can have: a solution, a part of it, and what replaces
/// that. The parts are the same in GLSL and HLSL.
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("compile-error", "sqrt", "= sqrt(", "= sqrtf("),
    ("interface", "sqrt", "data", "values"),
    ("wrong-output", "raw-bytes", "& 0xffu", ""),
    ("wrong-output", "affine", "3u * data[i] + 1u", "uint(3.0 * float(data[i]) + 1.0)"),
    ("out-of-bounds", "affine", "i >= ", "i > "),
    (
        "data-race",
        "group-scan",
        "sum += running[local - gap];",
        "running[local - gap] += running[local];",
    ),
    ("divergent-barrier", "reverse", "    uint len", "    if (local > 2u) return;\n    uint len"),
    ("uninitialized-read", "histogram-local", "own[local] = 0u;", ""),
    ("step-limit", "grid-stride", "i += stride", "i += 0u"),
    ("over-budget", "transpose-tiled", "[17]", "[16]"),
];

#[test]
#[ignore = "needs a C++ compiler"]
fn no_kind_of_finding_has_a_wgsl_word() {
    let fresh = Fresh::new();
    for language in ENGINES {
        for &(kind, id, from, to) in FAULTS {
            let exercise = crate::support::exercise(id);
            let name = format!("{id}.{}", language.extensions()[0]);
            let solution = fresh.read(format!("solutions/{}/{name}", exercise.lesson));
            fresh.write(&name, solution.replace(from, to));
            let assessment = CHECKER.assess(exercise, &fresh.root.join(&name), &mut |_| {});
            let kinds: Vec<_> = assessment.diagnoses().iter().map(|it| it.kind.name()).collect();
            assert!(kinds.contains(&kind), "{name} with `{to}` gives {kinds:?}, and not {kind}");
            assessment.diagnoses().iter().for_each(|it| assert_no_wgsl(&it.finding, language));
        }
    }
}

/// More kinds, each with the body of a kernel in GLSL and in HLSL. It has the buffers `y`, of
/// floats, and `u`, of unsigned integers, and its global id is `i`.
const BODIES: &[(&str, &str, &str)] = &[
    ("order-dependent", "u[i + 1] = atomicAdd(u[0], 1u);", "InterlockedAdd(u[0], 1u, u[i + 1]);"),
    ("not-portable", "u[i] = subgroupAdd(1u);", "u[i] = WaveActiveSum(1u);"),
    ("undefined-result", "u[i] = uint(y[i] - 2.0);", "u[i] = WaveReadLaneAt(i, i + 200u);"),
    ("invalid-arithmetic", "y[i] = inversesqrt(y[i]);", "y[i] = rsqrt(y[i]);"),
    ("uninitialized-read", "float sum; y[i] = sum;", "float sum; y[i] = sum;"),
    ("unsupported", "y[i] = float(sqrt(double(y[i])));", "y[i] = (float)((double)y[i] * 3.0L);"),
];

#[test]
#[ignore = "needs a C++ compiler"]
fn no_kind_of_finding_from_run_has_a_wgsl_word() {
    let fresh = Fresh::new();
    for (kind, glsl, hlsl) in BODIES {
        let glsl = format!(
            "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n\
             layout(local_size_x = 64) in;\nlayout(binding = 0) buffer Y {{ float y[]; }};\n\
             layout(binding = 1) buffer U {{ uint u[]; }};\n\
             void main() {{ uint i = gl_GlobalInvocationID.x;\n{glsl}\n}}"
        );
        let hlsl = format!(
            "#pragma kernel K\nRWStructuredBuffer<float> y;\nRWStructuredBuffer<uint> u;\n\
             [numthreads(64, 1, 1)]\nvoid K(uint3 id : SV_DispatchThreadID) {{ uint i = id.x;\n\
             {hlsl}\n}}"
        );
        for (language, text) in ENGINES.into_iter().zip([glsl, hlsl]) {
            let file = format!("kernel.{}", language.extensions()[0]);
            fresh.write(&file, text);
            let inputs = "--groups 2 --buffer y=zeros:200 --buffer u=zeros:200";
            let ran = fresh.run(&format!("run {file} {inputs} --json")).json();
            let findings = ran["findings"].as_array().unwrap();
            assert!(findings.iter().any(|it| it["code"] == *kind), "{file}, {kind}: {findings:?}");
            for text in findings.iter().map(ToString::to_string) {
                assert_eq!(wgsl_words(&text, language), [""; 0], "{text}");
            }
        }
    }
}

#[test]
fn every_kind_of_finding_in_the_manual_is_searched() {
    // The first three are about the host or the machine, and the last is for WGSL only.
    let others = ["validation", "host-failed", "not-judged", "hidden-variable"];
    let searched = FAULTS.iter().map(|row| row.0).chain(BODIES.iter().map(|row| row.0));
    let known: BTreeSet<_> = searched.chain(others).collect();
    let manual = std::fs::read_to_string(root().join("docs/students.md")).unwrap();
    let rows = manual.split_once("| Finding |").unwrap().1.lines().skip(2);
    let kinds: Vec<_> = rows.map_while(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert!(kinds.len() > 10 && kinds.iter().all(|kind| known.contains(kind)), "{kinds:?}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn advice_is_translated_but_a_students_own_name_is_not() {
    let fresh = Fresh::new();
    let solution = fresh.read("solutions/11-structs/raw-bytes.glsl");
    let converts = solution.replace("uintBitsToFloat", "float");
    let help = |text: &str| {
        fresh.write("mine.glsl", text);
        let checked = fresh.run("check raw-bytes --file mine.glsl --json").json();
        checked["exercises"][0]["findings"][0]["help"].as_str().unwrap().to_owned()
    };
    assert!(help(&converts).contains("`uintBitsToFloat(word)`"), "{}", help(&converts));

    fresh.write(
        "own.compute",
        "#pragma kernel K\nRWStructuredBuffer<uint> f32;\n[numthreads(4, 1, 1)]\n\
         void K(uint3 id : SV_DispatchThreadID) { InterlockedExchange(f32[0], id.x, f32[1 + id.x]); }",
    );
    let ran = squeezed(&fresh.run("run own.compute --groups 2 --buffer f32=zeros:9").text());
    assert!(
        ran.contains("order-dependent") && ran.contains("`f32") && !ran.contains("`float"),
        "{ran}"
    );
}
