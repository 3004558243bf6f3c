//! Lessons 14 to 21.

use checker::{Counter, Trial};

use super::{first_trial, output, trials};
use crate::support::{CHECKER, exercise, explain, root};

/// The solution's run of the first case whose description starts with `start`.
fn trial(id: &str, start: &str) -> Trial {
    let found = trials(id).into_iter().find(|trial| trial.case.describe().starts_with(start));
    found.unwrap_or_else(|| panic!("{id} has no case with {start}"))
}

/// The case that another answer, such as `wrong/matmul-tiled.untiled.wgsl`, is shown.
fn shown_for(file: &str) -> Trial {
    let exercise = exercise(file.split(['/', '.']).nth(1).unwrap());
    let verdict =
        CHECKER.check(exercise, &root().join("solutions").join(exercise.lesson).join(file));
    verdict.shown.first().unwrap_or_else(|| panic!("{}", explain(&verdict))).clone()
}

/// The dispatches that `bench` would time for `n` elements, as entry point and parameters.
fn steps_for(id: &str, n: u32) -> Vec<(&'static str, Vec<u32>)> {
    let case = exercise(id).sized.unwrap()(&mut checker::Rng::new(1), n).case;
    let params = |step: &checker::Step| step.params.iter().map(|(_, v)| v.items()[0]).collect();
    case.steps.iter().map(|step| (step.entry.unwrap_or(""), params(step))).collect()
}

#[test]
fn a_short_block_is_reversed_within_its_length() {
    assert_eq!(output::<u32>(&first_trial("reverse"), "data"), [5, 4, 3, 2, 1]);
}

#[test]
fn a_tile_cuts_a_groups_reads_from_1152_to_81() {
    // Of 16 groups, the first and last have a halo outside the array, which is not read.
    let untiled = shown_for("wrong/convolution.no-tile.wgsl");
    assert_eq!(untiled.cost(Counter::StorageReads), 16 * 1152 - 2 * (4 + 3 + 2 + 1));
    assert_eq!(trial("convolution", "n = 1024").cost(Counter::StorageReads), 16 * 81 - 2 * 4);
}

#[test]
fn the_reductions_of_the_figures() {
    assert_eq!(output::<u32>(&first_trial("group-sum"), "sums"), [31]);
    assert_eq!(output::<f32>(&first_trial("reduce-max"), "maxima"), [-1.0]);
}

#[test]
fn five_thousand_elements_become_three_then_one() {
    assert_eq!(steps_for("reduce-max", 5000), [("", vec![5000]), ("", vec![3])]);
}

#[test]
fn every_sound_way_has_steps_to_spare() {
    for id in ["group-sum", "reduce-max", "subgroup-sum", "group-scan", "scan", "compact"] {
        for file in crate::lesson::right_answers(exercise(id), false) {
            let verdict = CHECKER.check(exercise(id), &file);
            let first = &verdict.shown[0];
            let (steps, most) = (first.cost(Counter::Steps), first.case.budgets[0].most);
            assert!(steps <= most * 4 / 5, "{} takes {steps} steps of {most}", file.display());
        }
    }
}

#[test]
fn the_histogram_of_the_figure() {
    for id in ["histogram", "histogram-local"] {
        let bins: Vec<u32> = output(&first_trial(id), "bins");
        assert_eq!((&bins[..5], &bins[254..]), (&[1, 2, 0, 3, 0][..], &[0, 2][..]));
    }
}

#[test]
fn private_bins_cut_8192_additions_to_2() {
    let shared = shown_for("wrong/histogram-local.shared-bins.wgsl");
    assert_eq!(shared.cost(Counter::AtomicContention), 8192);
    assert_eq!(trial("histogram-local", "n = 8192").cost(Counter::AtomicContention), 2);
}

#[test]
fn a_million_values_are_counted_by_245_groups() {
    let workload = exercise("histogram-local").sized.unwrap()(&mut checker::Rng::new(1), 1_000_000);
    assert_eq!(workload.case.steps[0].grid, checker::case::Grid::Groups([245, 1, 1]));
}

#[test]
fn the_scan_and_the_compaction_of_the_figures() {
    for id in ["group-scan", "scan"] {
        assert_eq!(output::<u32>(&first_trial(id), "y"), [3, 4, 8, 9, 14, 23, 25, 31]);
    }
    let compact = first_trial("compact");
    assert_eq!(output::<f32>(&compact, "kept")[..4], [4.0, 5.0, 9.0, 6.0]);
    assert_eq!(output::<u32>(&compact, "count"), [4]);
}

#[test]
fn the_longest_scan_needs_its_third_level() {
    let longest = trials("scan").pop().unwrap();
    let groups: Vec<_> = longest.reports().map(|report| report.groups[0]).collect();
    assert_eq!(groups, [258, 2, 1, 2, 258]);
}

#[test]
fn five_dispatches_scan_a_million() {
    let (up, down) = (|n| ("scan_groups", vec![n]), |n| ("add_offsets", vec![n]));
    let expected = [up(1_000_000), up(3907), up(16), down(3907), down(1_000_000)];
    assert_eq!(steps_for("scan", 1_000_000), expected);
}

#[test]
fn the_transpose_of_the_figure() {
    assert_eq!(output::<f32>(&first_trial("transpose"), "b"), [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
}

#[test]
fn a_tile_moves_each_sector_once_and_padding_spreads_its_columns() {
    let (padded, warps) = (trial("transpose-tiled", "rows = 32, cols = 48"), 32 * 48 / 32);
    assert_eq!(padded.cost(Counter::Transactions), warps * (4 + 4));
    assert_eq!(padded.cost(Counter::BankConflicts), warps * 2);
    let unpadded = shown_for("wrong/transpose-tiled.no-padding.wgsl");
    assert_eq!(unpadded.cost(Counter::BankConflicts), warps * (8 - 1));
}

#[test]
fn the_product_of_the_figure() {
    for id in ["matmul", "matmul-tiled"] {
        let c: Vec<f32> = output(&first_trial(id), "c");
        assert_eq!(c, [4.0, 5.0, 4.0, 14.0, 10.0, 11.0, 13.0, 32.0]);
    }
}

#[test]
fn tiles_of_16_cut_the_reads_sixteenfold() {
    let reads = |id| trial(id, "m = 16, k = 16, n = 16").cost(Counter::StorageReads);
    assert_eq!((reads("matmul"), reads("matmul-tiled")), (2 * 16 * 16 * 16, 2 * 16 * 16));
    let inputs = &shown_for("wrong/matmul-tiled.untiled.wgsl").case.slots[..2];
    assert_eq!(inputs.iter().map(|slot| slot.initial.len()).sum::<usize>(), 3456);
}

#[test]
fn each_row_of_the_sorting_figure() {
    let mut case = (*CHECKER.cases(exercise("bitonic"))[0]).clone();
    case.steps = case.steps.into_iter().map(|step| step.frame("data")).collect();
    let source = gpu_shader::Source::read(&crate::support::solution(exercise("bitonic"))).unwrap();
    let shader = CHECKER.settings().compiler.compile(&source).unwrap();
    let gpu = gpu_core::Gpu::simulator().unwrap();
    let mut program = checker::kernel::Program::new(&gpu, &shader);
    let frames = program.run(&case.into(), &Default::default()).unwrap().frames;
    let rows: Vec<Vec<u32>> = frames.iter().map(|frame| frame.items()).collect();
    let figure = [
        [3, 6, 1, 8, 2, 7, 4, 5],
        [3, 1, 6, 8, 2, 4, 7, 5],
        [1, 3, 6, 8, 2, 4, 5, 7],
        [1, 3, 4, 2, 8, 6, 5, 7],
        [1, 2, 4, 3, 5, 6, 8, 7],
        [1, 2, 3, 4, 5, 6, 7, 8],
    ];
    assert_eq!(rows, figure);
}

#[test]
fn a_thousand_sort_in_55_dispatches_and_a_million_in_210() {
    assert_eq!([1000, 1_000_000].map(|n| steps_for("bitonic", n).len()), [55, 210]);
}

#[test]
fn two_bodies_accelerate_by_6_and_by_3() {
    // Half a unit of time, from velocities of (0, 2) and (0, -1).
    let trial = first_trial("n-body");
    let velocities: Vec<[f32; 2]> = output(&trial, "next_velocities");
    assert_eq!(velocities, [[3.0, 2.0], [-1.5, -1.0]]);
    assert_eq!(output::<[f32; 2]>(&trial, "next_positions"), [[1.5, 1.0], [2.25, -0.5]]);
}

#[test]
fn the_galaxy_has_48_frames_and_its_tolerance_is_fair() {
    assert_eq!(trial("n-body", "n = 61").frames.len(), 48);
    // WGSL lets the division and the root together be 7 ULP out. Here every pull is 8 ULP out.
    let exercise = exercise("n-body");
    let text = std::fs::read_to_string(crate::support::solution(exercise)).unwrap();
    for error in ["1.000001", "0.999999"] {
        let skewed = text.replace("return d * (", &format!("return d * {error} * ("));
        assert_ne!(skewed, text);
        let source = gpu_shader::Source::new("n-body.wgsl", gpu_shader::Language::Wgsl, &skewed);
        let verdict = CHECKER.check_source(exercise, &source);
        assert!(verdict.output_right, "{}", explain(&verdict));
        assert!(verdict.largest_difference < 0.00005, "{}", verdict.largest_difference);
    }
}

#[test]
fn a_tile_of_64_cuts_the_reads_of_other_bodies_64_fold() {
    let (untiled, tiled) =
        (shown_for("wrong/n-body-tiled.untiled.wgsl"), trial("n-body-tiled", "n = 128"));
    let of_others = |trial: &Trial| trial.cost(Counter::StorageReads) - 4 * 128;
    assert_eq!((of_others(&untiled), of_others(&tiled)), (3 * 128 * 128, 3 * 128 * 128 / 64));
}
