//! The figures of lesson 29, and the numbers that its page quotes.

use checker::{Case, Counter, Rng};

use super::lesson_26::{assert_rounds_to, written};
use crate::figures::layout::grid;
use crate::figures::svg::{Svg, colour};
use crate::figures::trace::Setup;
use crate::figures::{assert_drawn, keep};
use crate::support::{CHECKER, exercise};
use crate::worked_values::{first_trial, output, size_param, trials, wanted};

#[test]
fn workgroups_move_along_the_keys() {
    let edits = [("GROUP = 64u", "GROUP = 4u"), ("TILE = 16u", "TILE = 2u")];
    let setup = Setup::new("solutions/29-attention/attention-tiled.wgsl", &edits);
    let setup = ["q", "k", "v", "out"].iter().fold(setup, |it, name| it.floats(name, [1; 10]));
    let trace = setup.pass("main", [3, 1], &[1, 10, 1, 1]).trace();
    let reads = keep(trace, |access| access.array == "key_tile" && !access.writes);

    let mut svg = Svg::default();
    svg.text([290, 20], "", "the round in which each score is computed");
    for index in 0..10 {
        svg.text([137 + 34 * index, 44], "small", &index.to_string());
    }
    svg.text([100, 44], "small", "key");
    for (group, y, queries) in [(0, 52, 4), (1, 166, 4), (2, 280, 2)] {
        grid(&mut svg, "", [120, y], [10, queries], [34, 26], |at| {
            let (query, key) = (4 * group + at / 10, at % 10);
            let read = reads.iter().find(|it| {
                // Each round has two barriers and two keys.
                let start = it.stage.1 as i32 / 2 * 2;
                it.who.global[0] == query as u32 && start + it.index == key
            });
            let round = read.map(|read| read.stage.1 / 2);
            round.map_or(("empty", String::new()), |round| (colour(round), round.to_string()))
        });
        for row in 0..queries {
            svg.text([90, y + 26 * row + 17], "small", &format!("query {}", 4 * group + row));
        }
        svg.text([12, y + 13 * queries - 3], "left", "group");
        svg.text([32, y + 13 * queries + 14], "", &group.to_string());
    }
    assert_drawn("29-attention/tiles.svg", svg);
}

#[test]
fn the_three_tokens_on_the_page() {
    let out = [[1.0, 0.0, 0.0, 2.0], [0.731, 0.269, 0.0, 2.538], [0.090, 0.665, 0.245, 4.309]];
    for id in ["attention", "attention-tiled"] {
        assert_rounds_to(&output(&first_trial(id), "out"), out.as_flattened());
    }
    let case = first_trial("attention").case;
    let setup = Setup::new("solutions/29-attention/attention.wgsl", &[]).floats("scores", [0; 9]);
    let setup = setup.reals("q", wanted(&case, "q")).reals("k", wanted(&case, "k"));
    let scores = written(&setup.pass("score", [1, 1], &[1, 3, 4, 1]).trace(), "scores");
    assert_eq!([0, 3, 4, 6, 7, 8].map(|cell| scores[cell]), [1.0, 2.0, 1.0, 1.0, 3.0, 2.0]);
}

#[test]
fn the_totals_in_the_table() {
    for (keys, shown) in [(1, 10.0), (2, 21.35), (3, 32.39), (4, 51.92)] {
        let stop = format!("j < TILE && start + j < {keys}u");
        let edits = [("j < TILE", stop.as_str()), ("total / sum", "total")];
        let setup = Setup::new("lessons/29-attention/example.wgsl", &edits);
        let setup = setup.floats("queries", [1; 4]).floats("keys", [1, 3, 2, 4]);
        let setup = setup.floats("values", [10, 20, 30, 40]).floats("results", [0; 4]);
        let total = written(&setup.pass("main", [1, 1], &[]).trace(), "results")[0];
        assert!((total - shown).abs() <= 0.005, "{total}");
    }
}

/// A weight is 1 / Σ exp(other - own), which needs no maximum.
fn assert_is_attention(case: &Case) {
    let [q, k, v, out] = ["q", "k", "v", "out"].map(|name| wanted::<f32>(case, name));
    let [heads, n, d, causal] = ["heads", "n", "d", "causal"].map(|name| size_param(case, name));
    for row in (0..heads * n).rev().step_by(1 + heads * n / 12) {
        let first = row / n * n;
        let seen = first..if causal == 1 { row + 1 } else { first + n };
        let score = |key: usize| {
            let terms = (0..d).map(|c| f64::from(q[row * d + c]) * f64::from(k[key * d + c]));
            terms.sum::<f64>() / (d as f64).sqrt()
        };
        let scores: Vec<_> = seen.clone().map(score).collect();
        assert!(scores.iter().all(|score| score.abs() < 1e6), "the page gives this range");
        let weight = |own: &f64| 1.0 / scores.iter().map(|other| (other - own).exp()).sum::<f64>();
        let weights: Vec<_> = scores.iter().map(weight).collect();
        for c in 0..d {
            let terms = seen.clone().zip(&weights).map(|(key, w)| w * f64::from(v[key * d + c]));
            let difference = terms.sum::<f64>() - f64::from(out[row * d + c]);
            assert!(difference.abs() < 1e-6, "{}: ({c}, {row})", case.describe());
        }
    }
}

#[test]
fn the_reference_agrees_with_another_formula() {
    for id in ["attention", "attention-tiled"] {
        CHECKER.cases(exercise(id)).iter().for_each(|case| assert_is_attention(case));
    }
}

#[test]
fn the_timed_work_is_far_from_a_plain_average() {
    let work = exercise("attention-tiled").sized.unwrap()(&mut Rng::new(1), 1 << 18);
    let shape = ["heads", "n", "d", "causal"].map(|name| size_param(&work.case, name));
    assert_eq!((shape, work.flops), ([16, 128, 64, 0], Some(4 * 16 * 128 * 128 * 64)));
    assert_is_attention(&work.case);
    // The average of 128 values from -1 to 1 has a mean square of 1 / 384.
    let out = wanted::<f32>(&work.case, "out");
    let mean_square = out.iter().map(|number| number * number).sum::<f32>() / out.len() as f32;
    assert!(mean_square > 20.0 / 384.0, "{mean_square}");
}

#[test]
fn the_costs_on_the_page() {
    for (id, start, counter, cost) in [
        ("attention", "heads = 1, n = 67, d = 64", Counter::BusiestAccesses, 135),
        ("attention-tiled", "heads = 1, n = 256", Counter::StorageReads, 1024 + 4 * 2048),
    ] {
        let trial = trials(id).into_iter().find(|trial| trial.case.describe().starts_with(start));
        assert_eq!(trial.unwrap().cost(counter), cost);
    }
}
