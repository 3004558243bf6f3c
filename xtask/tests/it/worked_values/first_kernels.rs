//! Lessons 1 to 6.

use super::{first_trial, output, trials};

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
