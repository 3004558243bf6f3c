//! The figures of lesson 30, and the numbers that its page quotes.

use std::sync::Arc;

use checker::{Case, Code, Counter, Rng, Trial};

use crate::figures::layout::grid;
use crate::figures::svg::{Svg, colour};
use crate::figures::trace::{Access, Setup};
use crate::figures::{assert_drawn, keep};
use crate::support::{CHECKER, COURSE, exercise, explain, solution};
use crate::worked_values::{find_param, first_trial, output, trials, wanted};

/// Both passes of the worked example, which are dispatches 0 to 2 and 3 to 5.
fn example() -> Vec<Access> {
    let setup = Setup::new("lessons/30-radix-sort/example.wgsl", &[]);
    let setup = setup.uints("before", [9, 3, 13, 5, 12, 3, 6, 9]).uints("after", [0; 8]);
    let pass = |setup: Setup, shift| {
        let setup = setup.pass("count", [2, 1], &[shift]).pass("scan", [1, 1], &[]);
        setup.pass("scatter", [2, 1], &[shift]).swap()
    };
    [0, 2].into_iter().fold(setup.uints("table", [0; 8]), pass).trace()
}

fn number(access: &Access) -> u32 {
    access.value.parse().unwrap()
}

/// What one dispatch wrote to storage.
fn writes(trace: &[Access], dispatch: usize) -> Vec<Access> {
    keep(trace.to_vec(), |it| it.stage.0 == dispatch && it.writes && !it.in_workgroup)
}

fn given(case: &Case, name: &str) -> Vec<u32> {
    wanted(case, name)
}

fn shift(case: &Case) -> Option<u32> {
    find_param(case, "shift").map(|shift| shift as u32)
}

fn sized(n: u32) -> Case {
    exercise("radix-scatter").sized.unwrap()(&mut Rng::new(1), n).case
}

#[test]
fn the_figure_of_the_passes() {
    let (trace, mut svg) = (example(), Svg::default());
    let left = |index: i32| 116 + 44 * index;
    for (pass, title) in (0..).zip(["low digit", "high digit"]) {
        let top = 14 + 140 * pass;
        for (line, text) in (0..).zip([format!("pass {}:", pass + 1).as_str(), title]) {
            svg.text([12, top + 58 + 17 * line], "left", text);
        }
        for write in writes(&trace, 2 + 3 * pass as usize) {
            let (key, from) = (number(&write), left(write.who.global[0] as i32));
            let (class, text) = (colour(key >> (2 * pass)), format!("{}{}", key / 4, key % 4));
            svg.cell([from, top], [44, 26], class, &text);
            svg.cell([left(write.index), top + 96], [44, 26], class, &text);
            svg.arrow([from + 22, top + 26], [left(write.index) + 22, top + 96]);
        }
    }
    assert_drawn("30-radix-sort/passes.svg", svg);
}

#[test]
fn the_figure_of_the_masks() {
    let (trace, mut svg) = (example(), Svg::default());
    let own = keep(trace, |it| it.stage.0 == 2 && it.who.group[0] == 0);
    let find = |array: &str, writes: bool, lane: i32| {
        let is_it = |it: &&Access| it.array == array && it.writes == writes;
        own.iter().filter(is_it).find(|it| it.who.local[0] == lane as u32).unwrap()
    };
    // Bit 0 is on the right.
    let lane = |at: i32| 3 - at % 4;
    let digit = |at| find("masks", true, lane(at)).index;
    for at in 0..4 {
        svg.text([215 + 50 * at, 24], "", &lane(at).to_string());
        svg.text([70, 99 + 28 * at], "left", &format!("mask of digit {at}"));
    }
    for (y, title) in [(24, "invocation"), (53, "its digit"), (223, "its rank")] {
        svg.text([70, y], "left", title);
    }
    grid(&mut svg, "", [190, 34], [4, 1], [50, 28], |at| {
        (colour(digit(at) as u32), digit(at).to_string())
    });
    grid(&mut svg, "", [190, 80], [4, 4], [50, 28], |at| match digit(at) == at / 4 {
        true => (colour(digit(at) as u32), "1".into()),
        false => ("", "0".into()),
    });
    grid(&mut svg, "", [190, 204], [4, 1], [50, 28], |at| {
        let (place, start) = (find("after", true, lane(at)), find("table", false, lane(at)));
        (colour(digit(at) as u32), (place.index as u32 - number(start)).to_string())
    });
    assert_drawn("30-radix-sort/masks.svg", svg);
}

#[test]
fn the_tables_of_the_example() {
    let trace = example();
    let written = |dispatch| {
        let mut writes = writes(&trace, dispatch);
        writes.sort_by_key(|write| write.index);
        writes.iter().map(number).collect::<Vec<_>>()
    };
    assert_eq!(written(0), [0, 1, 3, 1, 0, 1, 1, 1]);
    assert_eq!(written(1), [0, 0, 1, 4, 5, 5, 6, 7]);
    let places: Vec<_> = writes(&trace, 2).iter().map(|write| write.index).collect();
    assert_eq!(places, [1, 6, 2, 3, 0, 7, 5, 4]);
}

#[test]
fn the_first_cases() {
    let count = first_trial("radix-count");
    assert_eq!(given(&count.case, "keys"), [53, 18, 39, 16, 49, 39, 20, 3]);
    assert_eq!(output::<u32>(&count, "counts"), [&[1, 3, 2, 2][..], &[0; 12]].concat());
    let scatter = first_trial("radix-scatter");
    assert_eq!(output::<u32>(&scatter, "sorted_keys"), [3, 18, 16, 20, 39, 39, 53, 49]);
    assert_eq!(output::<u32>(&scatter, "sorted_values"), [107, 101, 103, 106, 102, 105, 100, 104]);
}

#[test]
fn each_count_is_that_of_a_hexadecimal_character() {
    for case in CHECKER.cases(exercise("radix-count")) {
        let (keys, at) = (given(&case, "keys"), 7 - shift(&case).unwrap() as usize / 4);
        let characters: Vec<_> =
            keys.iter().map(|key| format!("{key:08x}").as_bytes()[at]).collect();
        let mut counts = Vec::new();
        for digit in b"0123456789abcdef" {
            let count = |block: &[u8]| block.iter().filter(|own| *own == digit).count() as u32;
            counts.extend(characters.chunks(256).map(count));
        }
        assert_eq!(given(&case, "counts"), counts, "{}", case.describe());
    }
}

#[test]
fn the_reference_agrees_with_the_standard_librarys_stable_sort() {
    let cases = CHECKER.cases(exercise("radix-scatter"));
    assert_eq!(cases.iter().filter(|case| shift(case).is_none()).count(), 2);
    for case in cases.iter().chain([&Arc::new(sized(5003))]) {
        let pairs = |keys, values| given(case, keys).into_iter().zip(given(case, values));
        let mut sorted: Vec<_> = pairs("keys", "values").collect();
        sorted.sort_by_key(|&(key, _)| shift(case).map_or(key, |shift| (key >> shift) & 15));
        assert!(pairs("sorted_keys", "sorted_values").eq(sorted), "{}", case.describe());
    }
}

#[test]
fn a_sort_whose_scan_has_three_levels_is_right() {
    let case = Arc::new(sized(64 * 256 + 1));
    // Each pass counts, goes up three levels and down two, and scatters.
    assert_eq!(case.steps.len(), 8 * 7);
    let source = gpu_shader::Source::read(&solution(exercise("radix-scatter"))).unwrap();
    let shader = CHECKER.settings().compiler.compile(&source).unwrap();
    let gpu = gpu_core::Gpu::simulator().unwrap();
    let trial = checker::kernel::Program::new(&gpu, &shader).run(&case, &Default::default());
    let trial = trial.unwrap();
    assert!(trial.is_right() && trial.reports().all(|report| report.findings.is_empty()));
}

#[test]
fn masks_take_fewer_than_100_steps_and_a_loop_more_than_1500() {
    let last_dispatch = |trial: &Trial| trial.reports().last().unwrap().counters.steps;
    let most = trials("radix-scatter").iter().map(last_dispatch).max().unwrap();
    assert!(most < 100, "{most}");
    let file = COURSE.solutions().join("30-radix-sort/wrong/radix-scatter.serial.wgsl");
    let verdict = CHECKER.check(exercise("radix-scatter"), &file);
    assert!(verdict.shown[0].cost(Counter::Steps) > 1500, "{}", explain(&verdict));
}

#[test]
fn ranks_from_an_atomic_are_called_unstable() {
    let file = COURSE.solutions().join("30-radix-sort/wrong/radix-scatter.atomic-ranks.wgsl");
    let verdict = CHECKER.check(exercise("radix-scatter"), &file);
    let first = &verdict.findings[0];
    let is_named = first.help.contains("unstable") && first.labels[0].1.contains("`seen[");
    assert!(first.code == Code::OrderDependent && is_named, "{}", explain(&verdict));
}
