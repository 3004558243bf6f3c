//! Lessons 1 to 6.

use super::{first_trial, output, trials};
use crate::support::{CHECKER, exercise};

/// The groups that the solution is given for `n` elements.
fn groups_for(id: &str, n: usize) -> u32 {
    let trials = trials(id);
    let trial = trials.iter().find(|trial| trial.case.slots[0].initial.len() == n).unwrap();
    trial.dispatches[0].report.groups[0]
}

#[test]
fn one_to_eight_times_three() {
    for id in ["multiply", "multiply-host"] {
        let data: Vec<f32> = output(&first_trial(id), "data");
        assert_eq!(data, [3.0, 6.0, 9.0, 12.0, 15.0, 18.0, 21.0, 24.0]);
    }
}

#[test]
fn a_factor_of_a_half() {
    let trial = &trials("multiply")[2];
    assert_eq!(trial.case.describe(), "factor = 0.5, n = 8");
    assert_eq!(output::<f32>(trial, "data"), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0]);
}

#[test]
fn two_hundred_elements_need_four_groups_of_64() {
    assert_eq!(groups_for("multiply", 200), 4);
}

#[test]
fn sixty_five_elements_start_128_invocations() {
    assert_eq!(groups_for("saxpy", 65) * 64, 128);
}

#[test]
fn groups_of_256_at_the_boundaries() {
    let groups = [1, 2, 63, 64, 65, 255, 256, 257].map(|n| groups_for("local-size", n));
    assert_eq!(groups, [1, 1, 1, 1, 1, 1, 1, 2]);
}

#[test]
fn saxpy_of_zero_to_four() {
    assert_eq!(output::<f32>(&first_trial("saxpy"), "y"), [10.0, 12.0, 14.0, 16.0, 18.0]);
}

#[test]
fn grid_stride_is_given_four_groups() {
    assert!(
        trials("grid-stride").iter().all(|trial| trial.dispatches[0].report.groups == [4, 1, 1])
    );
}

#[test]
fn timing_compares_a_million_results() {
    let cases = CHECKER.cases(exercise("timing-host"));
    let last = cases.last().unwrap();
    assert_eq!(last.slots[last.index_of("y").unwrap()].wanted().unwrap().len(), 1_000_000);
}
