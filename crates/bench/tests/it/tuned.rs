//! Every tuned kernel and step is right and clean, at sizes that fit none of its tiles.

use std::sync::Arc;

use bench::{Plan, Recipe};
use checker::kernel::Program;
use checker::{Case, Rng, Trial, faults};
use gpu_core::{Choice, Gpu, Limits};
use gpu_sim::{Options, Order};

use crate::solutions;

/// A lesson's folder, and its cases: small ones, and then large ones for a real driver.
struct Work {
    lesson: &'static str,
    case: fn(&mut Rng, [u32; 3]) -> Case,
    small: &'static [[u32; 3]],
    large: &'static [[u32; 3]],
}

const fn n(n: u32) -> [u32; 3] {
    [n, 0, 0]
}

const LENGTHS: &[[u32; 3]] = &[n(1), n(2), n(7), n(4096), n(8191), n(8193), n(41_003)];
const LONG: &[[u32; 3]] = &[n(1_000_003), n(17_000_001)];

const SAXPY: Work = Work {
    lesson: "02-saxpy",
    case: |rng, [n, ..]| {
        let x = rng.floats(n, -30.0..=30.0);
        let y: Vec<f32> = x.iter().map(|x| -1.5 * x + 7.0).collect();
        sized(n).param("a", -1.5_f32).param("b", 7.0_f32).input("x", &x).output("y", &y)
    },
    small: LENGTHS,
    large: LONG,
};

const TOTAL: Work = Work {
    lesson: "15-reduction",
    case: |rng, [n, ..]| {
        let x = addends(rng, n);
        let sums: Vec<u32> = x.chunks(256).map(|group| group.iter().sum()).collect();
        sized(n).input("x", &x).output("sums", &sums)
    },
    small: LENGTHS,
    large: LONG,
};

const HISTOGRAM: Work = Work {
    lesson: "16-histogram",
    case: |rng, [n, ..]| {
        let (x, mut bins) = (rng.uints(n, 0..=255), [0_u32; 256]);
        x.iter().for_each(|&value| bins[value as usize] += 1);
        sized(n).input("x", &x).in_place("bins", &[0; 256], &bins)
    },
    small: LENGTHS,
    large: LONG,
};

const SCAN: Work = Work {
    lesson: "17-scan",
    case: |rng, [n, ..]| {
        let (x, mut sum) = (addends(rng, n), 0);
        let y: Vec<u32> = (x.iter())
            .map(|value| {
                sum += value;
                sum
            })
            .collect();
        sized(n).input("x", &x).output("y", &y)
    },
    small: LENGTHS,
    large: LONG,
};

const TRANSPOSE: Work = Work {
    lesson: "18-coalescing",
    case: |rng, [rows, cols, _]| {
        let a = rng.floats(rows * cols, -50.0..=50.0);
        let b: Vec<_> =
            (0..rows * cols).map(|i| a[(i % rows * cols + i / rows) as usize]).collect();
        Case::new().param("rows", rows).param("cols", cols).input("a", &a).output("b", &b)
    },
    small: &[[1, 1, 0], [1, 300, 0], [300, 1, 0], [64, 128, 0], [65, 63, 0], [131, 197, 0]],
    large: &[[2051, 3001, 0], [3, 1_000_003, 0]],
};

const MATMUL: Work = Work {
    lesson: "19-matmul",
    case: |rng, [m, k, n]| {
        let (a, b) = (rng.whole_floats(m * k, -2..=2), rng.whole_floats(k * n, -2..=2));
        let cell = |row, column| -> f32 {
            (0..k).map(|i| a[(row * k + i) as usize] * b[(i * n + column) as usize]).sum()
        };
        let c: Vec<_> = (0..m * n).map(|i| cell(i / n, i % n)).collect();
        sized(n).param("m", m).param("k", k).input("a", &a).input("b", &b).output("c", &c)
    },
    small: &[[1, 1, 1], [3, 70, 2], [64, 16, 128], [65, 17, 129], [261, 35, 7], [5, 33, 261]],
    large: &[[517, 1031, 390], [2, 3, 1_000_003]],
};

fn sized(n: u32) -> Case {
    Case::new().param("n", n)
}

/// Whole numbers whose total is exact in f32. None is 0 unless there are too many.
fn addends(rng: &mut Rng, n: u32) -> Vec<u32> {
    rng.uints(n, if n < 2_000_000 { 1..=8 } else { 0..=1 })
}

fn recipes(lesson: &str) -> Vec<Recipe> {
    let plan = Plan::read(&solutions(lesson)).unwrap().unwrap();
    plan.steps().unwrap().into_iter().chain([plan.tuned().unwrap()]).collect()
}

/// Runs one case, and insists that it is right and clean.
fn run(program: &mut Program, recipe: &Recipe, case: &Case, groups: u32, order: Order) -> Trial {
    let case = Arc::new(recipe.adapt(case, groups).unwrap());
    let about = format!("{}, {}, {order:?}", recipe.name, case.describe());
    let trial = program.run(&case, &Options { order, ..Options::default() }).expect(&about);
    let findings = faults::findings(&recipe.shader, trial.reports());
    assert!(findings.is_empty(), "{about}: {findings:#?}");
    assert!(trial.comparisons().len() >= 2 && trial.is_right(), "{about}: wrong");
    trial
}

fn check(work: &Work, gpu: &Gpu, sizes: &[[u32; 3]], orders: &[Order]) {
    for recipe in recipes(work.lesson) {
        let mut program = Program::new(gpu, &recipe.shader);
        for &size in sizes {
            let case = (work.case)(&mut Rng::new(size[0].into()), size);
            for &order in orders {
                run(&mut program, &recipe, &case, 65_535, order);
            }
        }
    }
}

macro_rules! each_work {
    ($($name:ident = $work:ident),*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn is_right_and_clean_on_the_simulator() {
                let gpu = Gpu::simulator().unwrap();
                check(&$work, &gpu, $work.small, &[Order::LockStep]);
                check(&$work, &gpu, &$work.small[$work.small.len() - 1..], &Order::OTHERS);
            }

            #[test]
            #[ignore = "needs lavapipe"]
            fn is_right_on_a_driver_within_the_portable_limits() {
                let gpu = Gpu::request(Choice::AnyDriver, Limits::Portable).unwrap();
                println!("on {}", gpu.name());
                let large = if gpu.is_hardware() { $work.large } else { &$work.large[..1] };
                check(&$work, &gpu, &[$work.small, large].concat(), &[Order::LockStep]);
            }
        }
    )*};
}
each_work!(saxpy = SAXPY, total = TOTAL, histogram = HISTOGRAM, scan = SCAN);
each_work!(transpose = TRANSPOSE, matmul = MATMUL);

/// Five groups in rows of three leave one over, as lengths past 65,535 groups do.
#[test]
fn groups_in_rows_may_be_more_than_are_needed() {
    let gpu = Gpu::simulator().unwrap();
    let works =
        [(SAXPY, n(4100)), (SCAN, n(33_000)), (TRANSPOSE, [9, 300, 0]), (MATMUL, [300, 9, 9])];
    for (work, size) in works {
        let recipe = recipes(work.lesson).pop().unwrap();
        let (mut program, case) =
            (Program::new(&gpu, &recipe.shader), (work.case)(&mut Rng::new(1), size));
        let trial = run(&mut program, &recipe, &case, 3, Order::LockStep);
        assert_eq!(trial.reports().last().unwrap().groups, [3, 2, 1], "{}", work.lesson);
    }
}

/// With the last group first, nothing that a group waits for can come while it waits. There are
/// more tiles than one round of looking back covers.
#[test]
fn the_scan_falls_back_when_earlier_groups_never_post() {
    let (gpu, recipe) = (Gpu::simulator().unwrap(), recipes(SCAN.lesson).pop().unwrap());
    let case = (SCAN.case)(&mut Rng::new(1), n(20 * 8192 + 5));
    let mut program = Program::new(&gpu, &recipe.shader);
    let [usual, reversed] = [Order::LockStep, Order::GroupsReversed].map(|order| {
        run(&mut program, &recipe, &case, 65_535, order).cost(checker::Counter::StorageReads)
    });
    assert_eq!(reversed - usual, 20 * 8192, "each silent tile is read once more, and only once");
}

#[test]
fn the_transpose_has_no_bank_conflicts_and_its_first_step_has() {
    let (gpu, case) = (Gpu::simulator().unwrap(), (TRANSPOSE.case)(&mut Rng::new(1), [64, 64, 0]));
    let conflicts = recipes(TRANSPOSE.lesson).into_iter().map(|recipe| {
        let mut program = Program::new(&gpu, &recipe.shader);
        let trial = run(&mut program, &recipe, &case, 65_535, Order::LockStep);
        trial.cost(checker::Counter::BankConflicts)
    });
    assert_eq!(conflicts.collect::<Vec<_>>(), [128 * 31, 0, 0]);
}

/// WebGPU's least limits, and no subgroup operations, which some GPUs lack.
#[test]
fn tuned_kernels_need_no_more_than_every_gpu_has() {
    for work in [SAXPY, TOTAL, HISTOGRAM, SCAN, TRANSPOSE, MATMUL] {
        for kernel in recipes(work.lesson).pop().unwrap().shader.kernels {
            let variables = kernel.module.global_variables.iter().map(|(_, variable)| variable);
            let shared = variables.filter(|v| v.space == gpu_shader::naga::AddressSpace::WorkGroup);
            let size = |ty| kernel.module.types[ty].inner.size(kernel.module.to_ctx());
            let bytes: u32 = shared.map(|variable| size(variable.ty).next_multiple_of(16)).sum();
            assert!(bytes <= 16_384, "{} has {bytes} bytes", work.lesson);
            assert!(kernel.workgroup_size.iter().product::<u32>() <= 256);
            assert!(!kernel.uses_subgroups());
        }
    }
}
