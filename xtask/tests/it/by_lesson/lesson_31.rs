//! The figures of lesson 31, and the numbers that its page quotes.

use std::collections::BTreeMap;
use std::sync::Arc;

use checker::{Case, Counter, Rng};

use crate::figures::assert_drawn;
use crate::figures::svg::{Svg, colour};
use crate::figures::trace::{Access, Setup};
use crate::support::{CHECKER, exercise};
use crate::worked_values::{first_trial, output, trials, wanted};

/// The matrix with all its zeros.
fn dense(case: &Case) -> Vec<Vec<f32>> {
    let (columns, values) = (wanted::<u32>(case, "columns"), wanted::<f32>(case, "values"));
    let (starts, cols) = (wanted::<u32>(case, "row_starts"), wanted::<f32>(case, "x").len());
    assert_eq!((starts[0], starts[starts.len() - 1] as usize), (0, values.len()));
    let mut matrix = vec![vec![0.0; cols]; starts.len() - 1];
    for (k, (&column, &value)) in (0..).zip(columns.iter().zip(&values)) {
        let cell = &mut matrix[starts.partition_point(|&start| start <= k) - 1][column as usize];
        assert_eq!(*cell, 0.0, "a column is repeated");
        *cell = value;
    }
    matrix
}

#[test]
fn the_first_case_is_the_matrix_on_the_page() {
    let trial = first_trial("spmv");
    let matrix = [[5_u8, 0, 0, 2, 0, 0], [0; 6], [0, 3, 4, 0, 0, 1], [0, 0, 0, 0, 6, 0]];
    assert_eq!(dense(&trial.case), matrix.map(|row| row.map(f32::from)));
    assert_eq!(output::<f32>(&trial, "y"), [13.0, 0.0, 24.0, 30.0]);
}

#[test]
fn the_reference_agrees_with_a_dense_product() {
    let sized = exercise("spmv").sized.unwrap()(&mut Rng::new(1), 5000).case;
    assert_eq!(wanted::<f32>(&sized, "values").len(), 5000);
    for case in CHECKER.cases(exercise("spmv")).iter().chain([&Arc::new(sized)]) {
        let x = wanted::<f32>(case, "x");
        for (row, y) in dense(case).iter().zip(wanted::<f32>(case, "y")) {
            let dot: f32 = row.iter().zip(&x).map(|(a, x)| a * x).sum();
            assert!((dot - y).abs() < 1e-5, "{}: {dot}, {y}", case.describe());
        }
    }
}

#[test]
fn the_budgets_are_for_the_matrices_that_the_task_describes() {
    let mut budgets = Vec::new();
    for trial in trials("spmv") {
        let Some(budget) = trial.case.budgets.first() else { continue };
        let starts = wanted::<u32>(&trial.case, "row_starts");
        let lengths = starts.windows(2).map(|ends| ends[1] - ends[0]);
        let long: Vec<_> = lengths.filter(|&length| length > 8).collect();
        assert!(
            3 * trial.cost(Counter::Steps) < budget.limit(),
            "the solution has too little room"
        );
        budgets.push((long, budget.limit()));
    }
    assert_eq!(budgets, [(vec![], 2500), (vec![4000], 15_000), (vec![4000], 15_000)]);
}

const STARTS: [u32; 5] = [0, 2, 2, 18, 19];

/// One line for each invocation, with time from left to right. Returns the number of turns.
fn draw_turns(svg: &mut Svg, top: i32, title: &str, trace: &[Access], array: &str) -> i32 {
    const CELL: [i32; 2] = [27, 22];
    // What an invocation reads from `array`, and each addition in a tree.
    let mut latest = BTreeMap::new();
    let mut shown = Vec::new();
    for access in trace {
        let before = latest.insert(access.who.local[0], access);
        let adds = access.writes && access.in_workgroup;
        if access.array == array || adds && before.is_some_and(|it| it.in_workgroup && !it.writes) {
            shown.push(access);
        }
    }
    // Invocations that are at the same line between the same barriers take their turns together.
    let (mut turns, mut cells) = (0, BTreeMap::new());
    for together in shown.chunk_by(|a, b| (a.stage, a.site) == (b.stage, b.site)) {
        let mut taken = [0; 4];
        for access in together {
            let local = access.who.local[0] as usize;
            cells.insert((turns + taken[local], local as i32), access);
            taken[local] += 1;
        }
        turns += taken.iter().max().unwrap();
    }
    svg.text([12, top], "left", &format!("{title}: {turns} turns"));
    for local in 0..4 {
        let y = top + 10 + local * CELL[1];
        svg.text([20, y + 16], "small", &local.to_string());
        for turn in 0..turns {
            let (class, text) = match cells.get(&(turn, local)) {
                None => ("empty", ""),
                Some(access) if access.in_workgroup => ("", "+"),
                Some(access) => {
                    let list = STARTS.partition_point(|&start| start <= access.index as u32) - 1;
                    (colour(list as u32), access.value.as_str())
                }
            };
            svg.cell([34 + turn * CELL[0], y], CELL, class, text);
        }
    }
    turns
}

#[test]
fn three_ways_to_share_four_lists() {
    let example = |entry| {
        let setup = Setup::new("lessons/31-sparse/example.wgsl", &[]).uints("starts", STARTS);
        setup.uints("numbers", 1..=19).uints("totals", [0; 4]).pass(entry, [1, 1], &[]).trace()
    };
    let setup = Setup::new("solutions/31-sparse/spmv.wgsl", &[("64u", "4u"), ("32u", "4u")]);
    let setup = setup.uints("row_starts", STARTS).uints("columns", 0..19).floats("values", 1..=19);
    let both = setup.floats("x", [1; 19]).floats("y", [0; 4]).pass("main", [1, 1], &[4]).trace();

    let mut svg = Svg::default();
    let turns = [
        draw_turns(&mut svg, 24, "one invocation for each list", &example("one_each"), "numbers"),
        draw_turns(&mut svg, 152, "all together on each list", &example("all_together"), "numbers"),
        draw_turns(&mut svg, 280, "short lists alone, the long one together", &both, "values"),
    ];
    assert_eq!(turns, [16, 14, 8]);
    assert_drawn("31-sparse/turns.svg", svg);
}
