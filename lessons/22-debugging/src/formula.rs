//! `find-formula`: bilinear interpolation in a map that repeats.

use course_core::{Case, Exercise, Mistake, Rng, Step};

pub(crate) fn exercise() -> Exercise {
    let task = "Find and fix the bug. `z[i]` must be the height at the point (`x[i]`, `y[i]`), mixed \
                from the four nearest cell centres of a map that repeats in both directions.";
    Exercise::new("find-formula", task, cases).hints(&[
        "Look at `x` and `y` in the rows that differ. What do those points have in common? Print \
         more points if you need to compare them with the right ones.",
        "Cut the case down to one point and a map of one row, with the heights 10, 20 and 60. The \
         point (0.25, 0.5) lies between the centres at -0.5 and 0.5, so its height is 22.5. Trace \
         it with `run`.",
        "For that point, `p.x` is -0.25, and `t.x` is 0.75. So the point is three quarters of the \
         way from which cell to which? Compare your answer with `cell` in the trace.",
        "A conversion from a float to an integer rounds towards zero, but `fract` measures from \
         the whole number below. Round down with `floor` before you convert.",
    ])
}

/// For a coordinate and the map's size along it: the cell before the point, and how far the point
/// is on the way to the next one.
type Split = fn(f64, f64) -> (f64, f64);

const RIGHT: Split = |at, _| ((at - 0.5).floor(), fract(at - 0.5));

const CLAMPS: Mistake = Mistake {
    name: "points before the first centre are moved onto it",
    fix: "That hides the points on which the kernel goes wrong. The map repeats, so such a point \
          lies between the last cell and the first. Remove the limit, and trace one of them.",
};
const EXTRAPOLATES: Mistake = Mistake {
    name: "a weight is negative",
    fix: "The weight and the cell now agree, but the point is not between that cell and the next. \
          The weight must be from 0 to 1, so it is the cell that must change.",
};
const NO_HALF: Mistake = Mistake {
    name: "the heights are taken to be at the corners of the cells",
    fix: "Each height belongs to the centre of its cell, so subtracting 0.5 was right. Put it back, \
          and trace a point that is near the edge.",
};
const NEAREST: Mistake = Mistake {
    name: "it starts from the nearest centre",
    fix: "The mix goes from the centre before the point to the centre after it. The nearest centre \
          may be either of them.",
};
const ONE_TOO_FAR: Mistake = Mistake {
    name: "a point that is exactly on a centre moves by one cell",
    fix: "Subtracting 1 is right for -1.25, but not for -1. One built-in function rounds both of \
          them in the right way.",
};
const NEAR_ONLY: Mistake = Mistake {
    name: "the fix reaches only one map before the origin",
    fix: "After you add the size of the map, a point that is further away is still negative. Make \
          the rounding right for negative numbers.",
};

const MISTAKES: [(Mistake, Split); 7] = [
    (CLAMPS, |at, size| RIGHT(at.max(0.5), size)),
    (EXTRAPOLATES, |at, _| ((at - 0.5).trunc(), (at - 0.5).fract())),
    (NO_HALF, |at, _| (at.trunc(), fract(at))),
    (NO_HALF, |at, _| (at.floor(), fract(at))),
    (NEAREST, |at, _| ((at - 0.5).round_ties_even(), fract(at - 0.5))),
    (ONE_TOO_FAR, |at, _| ((at - 0.5).trunc() - f64::from(at < 0.5), fract(at - 0.5))),
    (NEAR_ONLY, |at, size| ((at - 0.5 + size).trunc(), fract(at - 0.5))),
];

/// WGSL's `fract`, which is never negative.
fn fract(value: f64) -> f64 {
    value - value.floor()
}

fn sample(heights: &[f32], cols: u32, x: &[f32], y: &[f32], split: Split) -> Vec<f32> {
    let (cols, rows) = (f64::from(cols), (heights.len() / cols as usize) as f64);
    let mut z = Vec::new();
    for (&x, &y) in x.iter().zip(y) {
        let ((col, s), (row, t)) = (split(x.into(), cols), split(y.into(), rows));
        let mut sum = 0.0;
        for (row, down) in [(row, 1.0 - t), (row + 1.0, t)] {
            for (col, across) in [(col, 1.0 - s), (col + 1.0, s)] {
                let index = row.rem_euclid(rows) * cols + col.rem_euclid(cols);
                sum += down * across * f64::from(heights[index as usize]);
            }
        }
        z.push(sum as f32);
    }
    z
}

fn case(heights: &[f32], cols: u32, x: &[f32], y: &[f32]) -> Case {
    let n = x.len() as u32;
    let mut case = Case::new()
        .param("cols", cols)
        .param("rows", heights.len() as u32 / cols)
        .param("n", n)
        .input("heights", heights)
        .width(cols)
        .input("x", x)
        .input("y", y)
        .output("z", &sample(heights, cols, x, y, RIGHT));
    for (mistake, split) in MISTAKES {
        case = case.mistake(mistake, &sample(heights, cols, x, y, split));
    }
    case.step(Step::overshoot([n]))
}

/// `n` multiples of `step` from `low` to `high`. With whole heights, every result is then exact.
fn coordinates(rng: &mut Rng, n: u32, [low, high]: [f32; 2], step: f32) -> Vec<f32> {
    rng.multiples(n, (low / step) as i32..=(high / step) as i32, step)
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    const SMALL_MAP: [f32; 6] = [10.0, 20.0, 60.0, 30.0, 40.0, 0.0];
    let mut cases = vec![case(&SMALL_MAP, 3, &[0.5, 1.25, 1.0, 3.0], &[0.5, 0.5, 1.0, 0.5])];

    let mut heights = Vec::from_iter((0..20_u8).map(|place| f32::from(2 * place)));
    rng.shuffle(&mut heights);
    let mut x = coordinates(rng, 24, [0.5, 5.0], 0.125);
    let mut y = coordinates(rng, 24, [0.5, 4.0], 0.125);
    (x[5], y[9], x[14], y[16], x[21]) = (0.25, 0.125, 0.375, 0.25, 0.0);
    cases.push(case(&heights, 5, &x, &y));

    let n = rng.ragged(150..=300);
    for (cols, rows, n, range, step, about) in [
        (7, 5, 65, [0.5, 30.0], 0.125, "points beyond the last cell"),
        (1, 9, 70, [-9.0, 9.0], 0.125, "a map of one column"),
        (6, 1, 75, [-6.0, 6.0], 0.125, "a map of one row"),
        (5, 7, 100, [-12.0, 12.0], 0.5, "points on the centres and edges of cells"),
        (13, 11, n, [-1000.0, 1000.0], 1.0 / 64.0, "points far from the origin"),
    ] {
        let heights = rng.whole_floats(cols * rows, -20..=40);
        let (x, y) = (coordinates(rng, n, range, step), coordinates(rng, n, range, step));
        cases.push(case(&heights, cols, &x, &y).about(about));
    }
    // A fix that adds a constant, or a fixed number of maps, falls short here.
    let mut x = coordinates(rng, 80, [-1000.0, 1000.0], 0.125);
    let mut y = coordinates(rng, 80, [-1000.0, 1000.0], 0.125);
    (x[0], y[1], x[2], y[2]) = (-1000.0, -1000.0, 1000.0, 1000.0);
    cases.push(case(&SMALL_MAP, 3, &x, &y).about("a small map and far points"));
    cases
}
