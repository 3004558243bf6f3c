//! The figures of lesson 27, and the numbers that its page quotes.

use std::collections::BTreeMap;
use std::sync::Arc;

use checker::{Case, Counter, Device, Rng};

use crate::figures::assert_drawn;
use crate::figures::svg::Svg;
use crate::figures::trace::{Access, Setup};
use crate::support::{CHECKER, checker, exercise};
use crate::worked_values::{first_trial, largest_difference, output, param, wanted_floats};

#[track_caller]
fn assert_near(got: &[f64], want: &[f64], tolerance: f64) {
    let difference = largest_difference(got, want);
    assert!(difference <= tolerance, "they differ by {difference}, at {:?}", &want[..1]);
}

fn cases_of_20_seeds(id: &str) -> Vec<Arc<Case>> {
    (0..20).flat_map(|seed| checker(Device::Sim, seed).cases(exercise(id))).collect()
}

/// The mean and the variance by Welford's method, which the lesson's reference does not use.
fn welford(row: &[f64]) -> (f64, f64) {
    let (mut count, mut mean, mut squares) = (0.0, 0.0, 0.0);
    for x in row {
        let gap = x - mean;
        count += 1.0;
        mean += gap / count;
        squares += gap * (x - mean);
    }
    (mean, squares / count)
}

type Statistics = fn(&[f64]) -> (f64, f64);

/// Layer norm of `x`, with the parameters of `case`.
fn forward(case: &Case, [x, weight, bias]: [&[f64]; 3], statistics: Statistics) -> Vec<f64> {
    let mut y = Vec::new();
    for row in x.chunks(weight.len()) {
        let (mean, variance) = statistics(row);
        let root = (variance + param(case, "epsilon")).sqrt();
        y.extend((0..row.len()).map(|col| weight[col] * (row[col] - mean) / root + bias[col]));
    }
    y
}

/// How far from the reference a `layer-norm` with these statistics would be.
fn error_with(case: &Case, statistics: Statistics) -> f64 {
    let [x, weight, bias] = ["x", "weight", "bias"].map(|name| wanted_floats(case, name));
    largest_difference(&forward(case, [&x, &weight, &bias], statistics), &wanted_floats(case, "y"))
}

/// The right statistics, but for a mean that is 8 ULP too far from 0.
fn rough(row: &[f64]) -> (f64, f64) {
    let (mean, variance) = welford(row);
    // The mean of two whole numbers has only the error of its division.
    let ulps = if row.len() == 2 { 3 } else { 8 };
    (f32::from_bits((mean as f32).to_bits() + ulps).into(), variance)
}

#[test]
fn layer_norm_gives_the_values_on_the_page() {
    let y = wanted_floats(&CHECKER.cases(exercise("layer-norm"))[0], "y");
    assert_near(&y, &[-3.0, -1.0, 1.0, 3.0, 4.0, 3.0, -3.0, 1.5, -1.0, 1.0], 1e-5);
    assert_eq!(first_trial("layer-norm").cost(Counter::StorageReads), 5 * 10);
    assert_eq!([9999.0_f32, 10_001.0].map(|x| x * x), [99_980_000.0, 100_020_000.0]);
    assert_eq!(1e8_f32.next_up() - 1e8, 8.0);
}

#[test]
fn the_layer_norm_reference_agrees_with_welfords_method() {
    let sized = exercise("layer-norm").sized.unwrap()(&mut Rng::new(1), 3 * 4096).case;
    assert_eq!([param(&sized, "rows"), param(&sized, "cols")], [3.0, 4096.0]);
    for case in CHECKER.cases(exercise("layer-norm")).iter().chain([&Arc::new(sized)]) {
        assert!(error_with(case, welford) < 1e-6, "{}", case.describe());
    }
}

#[test]
fn a_rounded_mean_passes_and_the_mean_of_squares_fails_clearly() {
    // Even if each of its two terms is rounded only once.
    let mean_of_squares: Statistics = |row| {
        let (mean, variance) = welford(row);
        (mean, ((variance + mean * mean) as f32 - (mean * mean) as f32).max(0.0).into())
    };
    let mut large_means = 0;
    for case in cases_of_20_seeds("layer-norm") {
        assert!(error_with(&case, rough) < 7e-5, "{}", case.describe());
        if case.describe().contains("a large mean") {
            large_means += 1;
            assert!(error_with(&case, mean_of_squares) > 3e-3, "{}", case.describe());
            // Every partial sum is a number of quarters that an f32 holds exactly.
            for row in wanted_floats(&case, "x").chunks(param(&case, "cols") as usize) {
                assert!(row.iter().all(|x| (4.0 * x).fract() == 0.0));
                assert!(row.iter().map(|x| 4.0 * x.abs()).sum::<f64>() <= f64::from(1 << 24));
            }
        }
    }
    assert_eq!(large_means, 2 * 20);
}

/// A loss whose gradient for `y` is `dy`.
fn loss(case: &Case, inputs: [&[f64]; 3], dy: &[f64], statistics: Statistics) -> f64 {
    forward(case, inputs, statistics).iter().zip(dy).map(|(y, dy)| y * dy).sum()
}

#[test]
fn the_backward_reference_agrees_with_finite_differences() {
    const NUDGE: f64 = 1.0 / 1_048_576.0;
    for case in CHECKER.cases(exercise("layer-norm-backward")) {
        let [x, weight, dy] = ["x", "weight", "dy"].map(|name| wanted_floats(&case, name));
        let inputs = [x, weight.clone(), vec![0.0; weight.len()]];
        for (input, name) in ["dx", "dweight", "dbias"].into_iter().enumerate() {
            let gradient = wanted_floats(&case, name);
            // Every element of a small case, and about 20 of a large one.
            for index in (0..gradient.len()).rev().step_by(gradient.len().div_ceil(20)) {
                let nudged = |by: f64| {
                    let mut inputs = inputs.clone();
                    inputs[input][index] += by;
                    loss(&case, [&inputs[0], &inputs[1], &inputs[2]], &dy, welford)
                };
                let slope = (nudged(NUDGE) - nudged(-NUDGE)) / (2.0 * NUDGE);
                let (want, about) = (gradient[index], case.describe());
                assert!((slope - want).abs() < 2e-6, "{name}[{index}], {about}: {slope}, {want}");
            }
        }
    }
}

#[test]
fn a_rounded_mean_also_passes_in_the_backward_pass() {
    for case in cases_of_20_seeds("layer-norm-backward") {
        let [x, dy] = ["x", "dy"].map(|name| wanted_floats(&case, name));
        let cols = param(&case, "cols") as usize;
        let xhat = forward(&case, [&x, &vec![1.0; cols], &vec![0.0; cols]], rough);
        let column = |col| (col..x.len()).step_by(cols).map(|i| dy[i] * xhat[i]).sum();
        assert_near(
            &(0..cols).map(column).collect::<Vec<_>>(),
            &wanted_floats(&case, "dweight"),
            7e-5,
        );
    }
}

#[test]
fn the_gradients_are_those_on_the_page() {
    let case = &CHECKER.cases(exercise("layer-norm-backward"))[0];
    assert_near(&wanted_floats(case, "dx")[..5], &[0.75, 1.25, -1.0, -3.25, 2.25], 1e-5);
    assert_near(&wanted_floats(case, "dweight"), &[1.5, -2.5, 1.0, -0.5, 6.0], 1e-5);
    assert_near(&wanted_floats(case, "dbias"), &[3.0, 3.0, 2.0, -1.0, 3.0], 0.0);

    let [x, weight, dy] = ["x", "weight", "dy"].map(|name| wanted_floats(case, name));
    let with_first = |first: f64| {
        let x = [&[first], &x[1..]].concat();
        loss(case, [&x, &weight, &[0.0; 5]], &dy, welford)
    };
    assert_near(&[with_first(2.01) - with_first(2.0)], &[0.0075], 5e-5);
}

fn argument(v: f64) -> f64 {
    0.797_884_560_8 * (v + 0.044715 * v.powi(3))
}

fn gelu(v: f64) -> f64 {
    0.5 * v * (1.0 + argument(v).tanh())
}

#[test]
fn the_gelu_reference_agrees_with_the_formula_on_the_page() {
    let sized = exercise("fused-gelu").sized.unwrap()(&mut Rng::new(1), 1024).case;
    assert_eq!([param(&sized, "rows"), param(&sized, "cols")], [1.0, 1024.0]);
    for case in CHECKER.cases(exercise("fused-gelu")).iter().chain([&Arc::new(sized)]) {
        let [x, bias, residual] = ["x", "bias", "residual"].map(|name| wanted_floats(case, name));
        let v: Vec<_> = (0..x.len()).map(|i| x[i] + bias[i % bias.len()]).collect();
        let y: Vec<_> = v.iter().zip(residual).map(|(&v, residual)| gelu(v) + residual).collect();
        assert_near(&wanted_floats(case, "y"), &y, 1e-6);
        // WGSL lets `tanh` be 0.00001 off.
        assert!(v.iter().all(|v| 0.5 * v.abs() * 1e-5 < 7.1e-5));
    }
}

#[test]
fn gelu_gives_the_values_on_the_page() {
    assert_near(
        &[-3.0, -1.0, 0.0, 1.0, 3.0].map(gelu),
        &[-0.0036, -0.1588, 0.0, 0.8412, 2.9964],
        5e-5,
    );
    assert_near(&[output::<f32>(&first_trial("fused-gelu"), "y")[0].into()], &[0.8412], 5e-5);
    assert_near(&[11.0, 14.0].map(argument), &[56.0, 109.0], 0.5);
    let overflows = |power: f32| power.exp().is_infinite();
    assert_eq!([88.7, 88.8, 2.0 * argument(11.0) as f32].map(overflows), [false, true, true]);
    assert_eq!(10.0_f64.tanh() as f32, 1.0);
}

/// Draws the dispatches of `trace` under the arrays that they touch, and counts their accesses.
fn draw_traffic(
    svg: &mut Svg,
    top: i32,
    title: &str,
    kernels: &[&str],
    trace: &[Access],
) -> [usize; 2] {
    const ARRAYS: [&str; 6] = ["x", "bias", "a", "b", "residual", "y"];
    let writes = trace.iter().filter(|access| access.writes).count();
    let reads = trace.len() - writes;
    svg.text([12, top], "left", &format!("{title}: {reads} reads and {writes} writes"));
    let mut arrows = BTreeMap::new();
    for access in trace {
        let array = ARRAYS.iter().position(|name| *name == access.array).unwrap();
        arrows.insert((access.stage.0, array), access.writes);
    }
    let middle = |array: usize| 50 + 76 * array as i32;
    for (array, name) in ARRAYS.iter().enumerate() {
        if arrows.keys().any(|&(_, touched)| touched == array) {
            let class = if ["a", "b"].contains(name) { "c1" } else { "c0" };
            svg.cell([middle(array) - 34, top + 14], [68, 28], class, name);
        }
    }
    for (dispatch, name) in kernels.iter().enumerate() {
        let own: Vec<_> = arrows.iter().filter(|((of, _), _)| *of == dispatch).collect();
        let sum: i32 = own.iter().map(|((_, array), _)| middle(*array)).sum();
        let centre = sum / own.len() as i32;
        svg.cell([centre - 52, top + 96], [104, 28], "c2", name);
        for (&(_, array), &writes) in own {
            let lean = middle(array) - centre;
            let ends = [[middle(array) - lean / 8, top + 42], [centre + lean / 5, top + 96]];
            svg.arrow(ends[usize::from(writes)], ends[usize::from(!writes)]);
        }
    }
    [reads, writes]
}

#[test]
fn fusion_saves_the_traffic_of_two_matrices() {
    let trace = |kernels: &[&str]| {
        let setup = Setup::new("lessons/27-fusion/chain.wgsl", &[]).floats("bias", 1..=4);
        let setup =
            ["x", "residual", "a", "b", "y"].iter().fold(setup, |it, name| it.floats(name, 0..8));
        kernels.iter().fold(setup, |it, kernel| it.pass(kernel, [2, 1], &[])).trace()
    };
    let (three, mut svg) = (["add_bias", "activate", "add_residual"], Svg::default());
    let (apart, fused) = (trace(&three), trace(&["fused"]));
    assert_eq!(draw_traffic(&mut svg, 24, "three kernels", &three, &apart), [40, 24]);
    assert_eq!(draw_traffic(&mut svg, 190, "one kernel", &["fused"], &fused), [24, 8]);
    assert_drawn("27-fusion/traffic.svg", svg);

    let results = |trace: &[Access]| -> Vec<String> {
        trace.iter().filter(|it| it.array == "y").map(|it| it.value.clone()).collect()
    };
    assert_eq!(results(&apart), ["1", "4", "7", "10", "9", "12", "15", "18"]);
    assert_eq!(results(&apart), results(&fused));
}
