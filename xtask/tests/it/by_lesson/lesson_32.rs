//! The figures of lesson 32, and the numbers that its page quotes.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::sync::Arc;

use checker::{Case, Counter, Rng};

use crate::figures::svg::{Svg, colour};
use crate::figures::trace::{Access, Setup};
use crate::figures::{assert_drawn, keep};
use crate::support::{CHECKER, exercise, solution};
use crate::worked_values::{first_trial, output, trials, wanted};

/// What the worked example does to `buffers`, for a signal of ordinary numbers.
fn example(signal: &[f32]) -> Vec<Access> {
    let n = signal.len();
    let setup = Setup::new("lessons/32-fft/example.wgsl", &[("N = 8u", &format!("N = {n}u"))]);
    let twiddles = (0..n).flat_map(|j| turn(j, n).map(|part| part as f32));
    let setup = setup.reals("signal", signal.iter().flat_map(|&sample| [sample, 0.0]));
    let setup = setup.reals("twiddles", twiddles).reals("spectrum", vec![0.0; 2 * n]);
    keep(setup.pass("main", [1, 1], &[]).trace(), |access| access.array == "buffers")
}

/// The index of an access within either of the example's buffers of 8 complex numbers.
fn cell(access: &Access) -> usize {
    access.index as usize / 2 % 8
}

fn turn(steps: usize, n: usize) -> [f64; 2] {
    let angle = -TAU * (steps % n) as f64 / n as f64;
    [angle.cos(), angle.sin()]
}

fn given(case: &Case, name: &str) -> Vec<[f32; 2]> {
    wanted(case, name)
}

fn sized(elements: u32) -> Case {
    exercise("fft").sized.unwrap()(&mut Rng::new(1), elements).case
}

#[test]
fn the_figure_of_the_passes() {
    let (trace, mut svg) = (example(&[0.0; 8]), Svg::default());
    let corner = |row: u32, cell: usize| [68 + 50 * cell as i32, 28 + 76 * row as i32];
    // The samples on which each cell depends.
    let mut samples: Vec<BTreeSet<usize>> = (0..8).map(|sample| [sample].into()).collect();
    for (row, title) in (0..).zip(["x", "size 1", "size 2", "size 4"]) {
        let pass = keep(trace.clone(), |access| row > 0 && access.stage.1 == row);
        let before = samples.clone();
        for write in pass.iter().filter(|access| access.writes) {
            let reads = || pass.iter().filter(|read| !read.writes && read.who == write.who);
            samples[cell(write)] = reads().flat_map(|read| &before[cell(read)]).copied().collect();
            for read in reads().filter(|read| read.who.local[0] == 1) {
                let ([x, y], [to_x, to_y]) =
                    (corner(row - 1, cell(read)), corner(row, cell(write)));
                svg.arrow([x + 25, y + 26], [to_x + 25 + (x - to_x).signum() * 6, to_y]);
            }
        }
        let (top, is_first) = (corner(row, 0)[1], row == 0);
        svg.text([12, if is_first { top + 18 } else { top - 20 }], "left", title);
        for (index, own) in samples.iter().enumerate() {
            let ([x, y], first) = (corner(row, index), *own.first().unwrap());
            let names: Vec<_> = own.iter().map(usize::to_string).collect();
            let text = match names.join(", ").as_str() {
                "0, 2, 4, 6" => "even".into(),
                "1, 3, 5, 7" => "odd".into(),
                _ if own.len() == 8 => "all".into(),
                few => few.to_owned(),
            };
            svg.cell([x, y], [50, 26], if is_first { "" } else { colour(first as u32) }, &text);
            if is_first {
                svg.text([x + 25, y - 7], "small", &format!("[{index}]"));
            }
        }
    }
    assert_drawn("32-fft/passes.svg", svg);
}

#[test]
fn the_transform_of_1_2_3_4() {
    let y: Vec<[f32; 2]> = output(&first_trial("fft"), "y");
    assert_eq!(y, [[10.0, 0.0], [-2.0, 2.0], [-2.0, 0.0], [-2.0, -2.0]]);
    let mut first_pass = keep(example(&[1.0, 2.0, 3.0, 4.0]), |it| it.stage.1 == 1 && it.writes);
    first_pass.sort_by_key(|write| write.index);
    let real_parts: Vec<_> = first_pass.iter().map(|write| write.value.as_str()).collect();
    assert_eq!(real_parts, ["4", "-2", "6", "-2"]);
}

#[test]
fn the_reference_agrees_with_the_definition_in_f64() {
    for case in CHECKER.cases(exercise("fft")).iter().chain([&Arc::new(sized(1024))]) {
        let (x, y, twiddles) = (given(case, "x"), given(case, "y"), given(case, "twiddles"));
        let n = twiddles.len();
        let turns: Vec<_> = (0..n).map(|steps| turn(steps, n)).collect();
        // Each may differ only by its rounding to f32, and by the noise of a sum in f64.
        let assert_close = |got: [f32; 2], want: [f64; 2]| {
            for (got, want) in got.into_iter().map(f64::from).zip(want) {
                let most = want.abs() * f64::from(f32::EPSILON) / 2.0 + 1e-9;
                assert!((got - want).abs() <= most, "{got} for {want}: {}", case.describe());
            }
        };
        twiddles.iter().zip(&turns).for_each(|(&got, &want)| assert_close(got, want));
        for (index, &got) in y.iter().enumerate() {
            let (row, k) = (&x[index / n * n..][..n], index % n);
            let mut sum = [0.0; 2];
            for (j, sample) in row.iter().enumerate() {
                let ([a, b], [c, d]) = (sample.map(f64::from), turns[j * k % n]);
                sum = [sum[0] + a * c - b * d, sum[1] + a * d + b * c];
            }
            assert_close(got, sum);
        }
    }
}

#[test]
fn every_length_is_tried_and_the_solution_has_room_to_spare() {
    let trials = trials("fft");
    let lengths: BTreeSet<_> = trials.iter().map(|it| given(&it.case, "twiddles").len()).collect();
    assert!(lengths.into_iter().eq((1..=10).map(|passes| 1 << passes)));
    for trial in &trials {
        let errors = trial.comparisons().into_iter().map(|each| each.largest_difference);
        assert!(errors.fold(0.0, f64::max) < 0.00001, "{}", trial.case.describe());
    }
    let longest = trials.last().unwrap();
    assert_eq!(longest.cost(Counter::StorageWrites), 8192 / 2);
    let steps = longest.cost(Counter::Steps);
    assert!((850..1150).contains(&steps), "{steps}");
}

#[test]
fn timed_work_has_the_longest_rows_that_fit() {
    for (elements, shape) in [(1001, "n = 512, rows = 1"), (8501, "n = 1024, rows = 8")] {
        assert_eq!(sized(elements).describe(), shape);
    }
}

/// This is not in `wrong/`, because what leads to one of its results is more than a trace holds.
#[test]
fn a_load_with_no_loop_is_named() {
    let mut source = gpu_shader::Source::read(&solution(exercise("fft"))).unwrap();
    let load = "for (var i = local; i < n; i += 256u) {";
    source.text = source.text.replacen(load, "let i = local; if i < n {", 1);
    let verdict = CHECKER.check_source(exercise("fft"), &source);
    let mistake = verdict.findings[0].mistake.as_deref();
    assert_eq!(mistake, Some("only the first 256 samples of a row are loaded"));
}
