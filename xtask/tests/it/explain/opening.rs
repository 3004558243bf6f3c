//! Every page opens on what `check` names, and holds what leads there.

use std::collections::HashSet;
use std::path::Path;

use checker::{Code, Diagnosis, Exercise, Kind};
use course_core::{Assessment, Case};
use gpu_shader::Source;
use serde_json::{Value, json};

use super::{at, data, items, late_scan_page};
use crate::support::{CHECKER, COURSE, solution, wrong_shaders};

/// Compares a finding's selection with the element and the write that `check` found.
fn assert_selects(page: &Value, focus: &Value, diagnosis: &Diagnosis, case: &Case, name: &str) {
    let element = diagnosis.element.unwrap();
    let dispatch = at(&page["dispatches"], &focus["dispatch"]);
    let cell = at(&dispatch["cells"], &focus["cell"]);
    let array = at(&dispatch["arrays"], &cell["array"]);
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let index = number(&cell["y"]) * number(&array["width"]) + number(&cell["x"]);
    let offset = number(&array["start"]) + index * number(&array["stride"]);
    let size = case.slots[element.resource].initial.item(0).len();
    assert_eq!(array["identity"], element.resource.to_string(), "{name}");
    // An answer may declare its array as vectors, each of which holds several of the case's items.
    let held = offset / size..(offset + number(&array["stride"])).div_ceil(size);
    assert!(held.contains(&element.index), "{name}: {held:?} lacks {}", element.index);
    assert!(items(&cell["marks"]).iter().any(|it| it == "wrong" || it == "unwritten"), "{name}");

    let Some(write) = element.last_write else {
        return assert!(focus["invocation"].is_null(), "{name}");
    };
    assert_eq!(dispatch["number"], write.pass + 1, "{name}");
    let writer = at(&dispatch["invocations"], &focus["invocation"]);
    assert_eq!(writer["global"], json!(write.access.invocation.global), "{name}");
    let is_write = |it: &&Value| it["cell"] == focus["cell"] && it["kind"] != "read";
    let last = items(&dispatch["accesses"]).iter().rfind(is_write).expect(name);
    assert_eq!((&last["by"], &last["line"]), (&focus["invocation"], &focus["line"]), "{name}");
    // The words of the finding are a second witness.
    let mut labels = diagnosis.finding.labels.iter();
    if let Some((place, label)) = labels.find(|(_, label)| label.contains(", but should be ")) {
        assert_eq!(at(&page["lines"], &focus["line"])["label"], place.line.to_string(), "{name}");
        let said = label.split('`').nth(1).unwrap();
        let is_named_alike = page["total"] == 1 && said.contains('[') && held.len() == 1;
        assert!(!is_named_alike || cell["name"] == said, "{name}");
    }
}

/// Follows the selected element's value back as clicks would. Returns the dispatch number and
/// global id of each invocation on the way, and whether some source is left out.
fn walk_back(page: &Value, focus: &Value) -> (HashSet<(u64, u64)>, bool) {
    let invocation =
        |place: &Value| at(&at(&page["dispatches"], &place[0])["invocations"], &place[1]);
    let values = |place: &Value| &at(&page["dispatches"], &place[0])["values"];
    let start = json!([focus["dispatch"], focus["invocation"]]);
    let writes_it = |visit: &&Value| {
        items(&visit[4]).iter().any(|id| at(values(&start), id)[2] == focus["cell"])
    };
    let Some(last) = items(&invocation(&start)["visits"]).iter().rfind(writes_it) else {
        return (HashSet::new(), true);
    };
    let mut waiting = vec![json!([start[0], start[1], last[0]])];
    let (mut seen, mut met, mut is_cut) = (HashSet::new(), HashSet::new(), false);
    while let Some(place) = waiting.pop() {
        if let Some(words) = place.as_str() {
            is_cut |= words.contains("left out");
        } else if seen.insert([0, 1, 2].map(|at| place[at].as_u64())) {
            let number = at(&page["dispatches"], &place[0])["number"].as_u64().unwrap();
            met.insert((number, invocation(&place)["global"][0].as_u64().unwrap()));
            let visits = items(&invocation(&place)["visits"]);
            match visits.binary_search_by_key(&place[2].as_u64(), |visit| visit[0].as_u64()) {
                Ok(found) => {
                    let reads = items(&visits[found][3]).iter().map(|id| at(values(&place), id));
                    waiting.extend(reads.flat_map(|value| items(&value[3])).cloned());
                }
                Err(_) => is_cut = true,
            }
        }
    }
    (met, is_cut)
}

/// If a finding names an element, returns whether the page leaves out a part of its origin.
fn assert_opens_well(exercise: &Exercise, file: &Path) -> Option<bool> {
    let (name, source) = (file.display().to_string(), Source::read(file).unwrap());
    let shader = CHECKER.settings().compiler.compile(&source).ok()?;
    let cases = CHECKER.cases(exercise);
    let page = match explain::answer(exercise, &cases, &shader, &source) {
        Ok(page) => page,
        Err(finding) => {
            assert_eq!(finding.code, Code::Interface, "{name}");
            return None;
        }
    };
    assert!(page.len() < 12 << 20, "{name} makes {} bytes", page.len());
    if file == solution(exercise) {
        assert!(page.contains(r#""findings":[]"#), "{name}");
        return None;
    }
    let mut checked = Assessment::begin(exercise, file);
    checked.simulate(exercise, &shader, &cases);
    let ((case, diagnoses), page) = (checked.failing_case().expect(&name), data(&page));
    assert!(page["findings"][0]["focus"].is_object() && page["untraced"].is_null(), "{name}");
    let mut is_cut = None;
    for (drawn, diagnosis) in items(&page["findings"]).iter().zip(&diagnoses) {
        let focus = &drawn["focus"];
        if let Some(element) = diagnosis.element {
            assert_selects(&page, focus, diagnosis, case, &name);
            is_cut = Some(element.last_write.is_some() && walk_back(&page, focus).1);
        }
    }
    is_cut
}

/// Returns how many elements were compared, and the files in which a part of the origin is left out.
fn assert_all_open_well(is_wgsl: bool) -> (usize, Vec<String>) {
    let (mut compared, mut cut) = (0, Vec::new());
    for exercise in COURSE.exercises().filter(|exercise| exercise.kind() == Kind::Kernel) {
        for file in
            wrong_shaders(exercise, is_wgsl).into_iter().chain(is_wgsl.then(|| solution(exercise)))
        {
            let name = file.file_name().unwrap().to_str().unwrap();
            if let Some(is_cut) = assert_opens_well(exercise, &file) {
                compared += 1;
                cut.extend(is_cut.then(|| name.to_owned()));
            }
        }
    }
    (compared, cut)
}

#[test]
fn every_wrong_answer_opens_on_the_element_and_writer_that_check_names() {
    let (compared, cut) = assert_all_open_well(true);
    assert!(compared >= 150, "{compared}");
    // What leads to these results is more than a trace holds. The first fails only with 1,401
    // bodies, and the second with a row of thousands. A gradient of layer norm comes through four
    // tree reductions by 256 invocations, even in the smallest case.
    let others = cut.iter().filter(|file| !file.starts_with("layer-norm-backward."));
    let too_long = ["n-body-tiled.one-tile.wgsl", "softmax-online.whole-row-kept.wgsl"];
    assert_eq!(Vec::from_iter(others), too_long);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn so_does_every_wrong_answer_in_glsl_and_hlsl() {
    let (compared, cut) = assert_all_open_well(false);
    assert!(compared >= 1 && cut.is_empty(), "{compared} {cut:?}");
}

#[test]
fn a_late_workgroups_mistake_is_drawn_and_counted() {
    let page = data(&late_scan_page());
    let (finding, first) = (&page["findings"][0], &page["dispatches"][0]);
    let groups: Vec<_> = items(&first["groups"]).iter().map(|group| &group["id"][0]).collect();
    assert_eq!(groups[..6], [0, 1, 2, 3, 4, 5]);
    assert!(walk_back(&page, &finding["focus"]).0.contains(&(1, 1280)));
    // Every element from 5 * 256 on is too large.
    let last = at(&page["dispatches"], &finding["focus"]["dispatch"]);
    assert_eq!(last["tallies"][0], json!({"mark": "wrong", "count": 65807 - 1280, "exact": true}));
}
