//! The figures of lesson 33, the numbers that its page quotes, and the fairness of its cases.

use checker::{Case, Counter, Item, Rng};
use gpu_shader::Source;
use gpu_sim::Order;

use crate::figures::layout::grid;
use crate::figures::svg::{Svg, colour};
use crate::figures::trace::Setup;
use crate::figures::{assert_drawn, keep, touched};
use crate::support::{CHECKER, exercise, explain, solution};
use crate::worked_values::{first_trial, output, param, trials};

/// A position, then a velocity.
type Boid = [f64; 4];

fn before<T: Item>(case: &Case, name: &str) -> Vec<T> {
    case.slots[case.index_of(name).unwrap()].initial.items()
}

fn after<T: Item>(case: &Case, name: &str) -> Vec<T> {
    case.slots[case.index_of(name).unwrap()].expected.as_ref().unwrap().items()
}

/// Whether it is the case of `spatial-grid` in which `sorted` has only one right order.
fn is_labelled(case: &Case) -> bool {
    !case.slots[case.index_of("sorted").unwrap()].any_order
}

fn widened(boids: Vec<[f32; 4]>) -> Vec<Boid> {
    boids.into_iter().map(|boid| boid.map(f64::from)).collect()
}

fn largest_difference(a: &[Boid], b: &[Boid]) -> f64 {
    crate::worked_values::largest_difference(a.as_flattened(), b.as_flattened())
}

#[test]
fn values_go_to_the_places_of_their_cells() {
    let case = &CHECKER.cases(exercise("spatial-grid"))[0];
    let setup = Setup::new("solutions/33-particles/spatial-grid.wgsl", &[]);
    let setup = setup.reals("positions", before::<f32>(case, "positions"));
    let setup = setup.uints("values", before::<u32>(case, "values")).uints("sorted", [0; 7]);
    let setup = setup.uints("counts", [0; 6]).uints("starts", [0; 7]).uints("cursors", [0; 6]);
    let parameters = [7, 3, 2, 0.5_f32.to_bits()];
    let kernels = ["count", "scan", "scatter"].iter();
    let setup = kernels.fold(setup, |setup, kernel| setup.pass(kernel, [1, 1], &parameters));
    let trace = keep(setup.order(Order::GroupsReversed).trace(), |access| access.stage.0 == 2);
    let used = |array: &str, id: i32| {
        trace.iter().find(|it| it.array == array && it.who.global[0] == id as u32).unwrap().index
    };
    // The colours of the cells in cells.svg.
    let class = |id| [1, 2, 3, 5].iter().position(|&it| it == used("cursors", id)).unwrap() as u32;

    let (mut svg, middle) = (Svg::default(), |index| 72 + 56 * index);
    grid(&mut svg, "values", [44, 32], [7, 1], [56, 28], |id| {
        touched(&trace, "values", id, class(id))
    });
    for id in 0..7 {
        let (place, (_, value)) = (used("sorted", id), touched(&trace, "values", id, 0));
        svg.arrow([middle(id), 60], [middle(place), 140]);
        svg.cell([middle(place) - 28, 140], [56, 28], colour(class(id)), &value);
        svg.text([middle(place), 184], "small", &format!("[{place}]"));
        svg.text([middle(place), 200], "small", &format!("cell {}", used("cursors", id)));
    }
    svg.text([240, 224], "", "sorted");
    assert_drawn("33-particles/scatter.svg", svg);
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|id| used("sorted", id)), [2, 5, 3, 1, 6, 0, 4]);
}

#[test]
fn the_first_grid_is_the_pages() {
    let trial = first_trial("spatial-grid");
    assert_eq!(output::<u32>(&trial, "starts"), [0, 0, 3, 4, 6, 6, 7]);
    let cases = CHECKER.cases(exercise("spatial-grid"));
    let labelled = cases.iter().find(|it| is_labelled(it) && param(it, "n") == 7.0).unwrap();
    assert_eq!(before::<u32>(labelled, "values"), [1, 3, 2, 1, 5, 1, 3]);
    assert_eq!(after::<u32>(labelled, "sorted"), [1, 1, 1, 2, 3, 3, 5]);
}

#[test]
fn each_particles_cell_follows_from_the_borders_that_it_has_crossed() {
    let cases = CHECKER.cases(exercise("spatial-grid"));
    assert_eq!(2 * cases.iter().filter(|case| is_labelled(case)).count(), cases.len());
    for case in cases.iter().filter(|case| is_labelled(case)) {
        let scale = param(case, "cells_per_unit");
        let (columns, rows) = (param(case, "columns") as u32, param(case, "rows") as u32);
        let crossed = |at: f32, cells: u32| {
            let exact = f64::from(at) * scale;
            let is_exact = f64::from(at * scale as f32) == exact;
            assert!(is_exact || (exact - exact.round()).abs() > 0.005, "{}", case.describe());
            (1..cells).filter(|&border| exact >= f64::from(border)).count() as u32
        };
        let positions = before::<[f32; 2]>(case, "positions");
        let cell = |&[x, y]: &[f32; 2]| crossed(y, rows) * columns + crossed(x, columns);
        let mut cells: Vec<_> = positions.iter().map(cell).collect();
        assert_eq!(before::<u32>(case, "values"), cells);
        cells.sort();
        assert_eq!(after::<u32>(case, "sorted"), cells);
        let start = |cell| cells.partition_point(|&own| own < cell) as u32;
        assert_eq!(after::<u32>(case, "starts"), Vec::from_iter((0..=columns * rows).map(start)));
        let is_twin =
            |it: &Case| !is_labelled(it) && before::<[f32; 2]>(it, "positions") == positions;
        assert!(cases.iter().any(|it| is_twin(it)));
    }
}

#[test]
fn counters_that_are_not_cleared_are_named() {
    for exercise in ["spatial-grid", "boids"].map(exercise) {
        let mut source = Source::read(&solution(exercise)).unwrap();
        source.text = source.text.replace("atomicStore(&counts[local], 0u);", "");
        let verdict = CHECKER.check_source(exercise, &source);
        let mistake = verdict.findings.first().and_then(|first| first.mistake.as_deref());
        assert_eq!(mistake, Some("`counts` is not cleared"), "{}", explain(&verdict));
    }
}

#[test]
fn a_scan_has_at_most_63_cells() {
    for id in ["spatial-grid", "boids"] {
        let cases = CHECKER.cases(exercise(id));
        let scans = cases.iter().filter(|case| case.steps.len() > 1);
        let cells = scans.map(|case| (param(case, "columns") * param(case, "rows")) as u32);
        assert_eq!(cells.max(), Some(63));
    }
}

#[test]
fn the_first_boid_is_the_pages() {
    let first = widened(output(&first_trial("boids"), "boids"));
    assert!(largest_difference(&first[..1], &[[1.8715, 1.9965, 1.886, 0.786]]) < 1e-6);
}

/// One step by the page's formulas, over all pairs and with no grid.
fn step_of_all_pairs(case: &Case, boids: &[Boid]) -> Vec<Boid> {
    let [radius, dt, columns, rows] = ["radius", "dt", "columns", "rows"].map(|it| param(case, it));
    let step = |me: &Boid| {
        let (mut away, mut along, mut towards, mut total) = ([0.0; 2], [0.0; 2], [0.0; 2], 0.0);
        for other in boids {
            let q = ((other[0] - me[0]).hypot(other[1] - me[1]) / radius).powi(2);
            let (weight, closeness) = ((1.0 - q).max(0.0), (1.0 - 4.0 * q).max(0.0));
            for axis in [0, 1] {
                away[axis] += closeness * (me[axis] - other[axis]);
                along[axis] += weight * (other[axis + 2] - me[axis + 2]);
                towards[axis] += weight * (other[axis] - me[axis]);
            }
            total += weight;
        }
        let thrust = 1.0 - (me[2].hypot(me[3]) / radius).powi(2);
        let [vx, vy] = [(0, columns), (1, rows)].map(|(axis, cells)| {
            let steering = (16.0 * away[axis] + 2.0 * along[axis] + towards[axis]) / total;
            let outside = me[axis].min(0.0) + (me[axis] - cells * radius).max(0.0);
            me[axis + 2] + (steering - 2.0 * outside + thrust * me[axis + 2]) * dt
        });
        [me[0] + vx * dt, me[1] + vy * dt, vx, vy]
    };
    boids.iter().map(step).collect()
}

/// How far a case's reference is from all pairs, when `error` is added to each number in each step.
fn drift(case: &Case, mut error: impl FnMut() -> f64) -> f64 {
    let mut boids = widened(before(case, "boids"));
    for _ in case.steps.iter().filter(|step| step.entry == Some("steer")) {
        boids = step_of_all_pairs(case, &boids);
        boids.as_flattened_mut().iter_mut().for_each(|number| *number += error());
    }
    largest_difference(&boids, &widened(after(case, "boids")))
}

#[test]
fn the_grid_finds_what_all_pairs_find() {
    for case in CHECKER.cases(exercise("boids")) {
        assert!(drift(&case, || 0.0) < 1e-6, "{}", case.describe());
    }
}

#[test]
fn the_animation_stays_far_inside_the_tolerance_under_coarse_rounding() {
    let cases = CHECKER.cases(exercise("boids"));
    let case = cases.iter().find(|case| case.draw.is_some()).unwrap();
    assert_eq!(case.steps.iter().filter(|step| step.frame.is_some()).count(), 20);
    // About ten times the spacing of f32 values at the far edge of the grid.
    let error = 5e-6 * param(case, "radius");
    let mut drifts = vec![drift(case, || error), drift(case, || -error)];
    let mut rng = Rng::new(1);
    for _ in 0..30 {
        drifts.push(drift(case, || if rng.uint(0..=1) == 0 { error } else { -error }));
    }
    let worst = drifts.into_iter().max_by(f64::total_cmp).unwrap();
    assert!((10.0 * error..1e-5).contains(&worst), "{worst}");
}

#[test]
fn the_solutions_use_less_than_half_of_their_budgets() {
    for (id, n) in [("spatial-grid", 1000.0), ("boids", 500.0)] {
        let trials = trials(id);
        let budgeted: Vec<_> = trials.iter().filter(|it| !it.case.budgets.is_empty()).collect();
        assert!(budgeted.iter().any(|trial| param(&trial.case, "n") > n));
        for trial in budgeted {
            let steps = trial.cost(Counter::Steps);
            assert!(2 * steps < trial.case.budgets[0].most, "{id}: {steps}");
        }
    }
}
