//! The figures of lesson 26, and the numbers that its page quotes.

use checker::{Case, Counter, Rng};

use crate::figures::assert_drawn;
use crate::figures::layout::flow;
use crate::figures::trace::{Access, Setup};
use crate::support::{CHECKER, exercise};
use crate::worked_values::{first_trial, output, size_param, trials, wanted};

/// Whether `got` rounds to the three decimals that a page shows.
pub fn assert_rounds_to(got: &[f32], shown: &[f32]) {
    let is_close = got.iter().zip(shown).all(|(got, shown)| (got - shown).abs() <= 0.0005);
    assert!(is_close && got.len() == shown.len(), "{got:?} is not {shown:?}");
}

/// The values that a trace wrote to `array`, in order.
pub fn written(trace: &[Access], array: &str) -> Vec<f32> {
    let writes = trace.iter().filter(|access| access.writes && access.array == array);
    writes.map(|access| access.value.parse().unwrap()).collect()
}

#[test]
fn each_row_has_a_workgroup() {
    let setup = Setup::new("lessons/26-softmax/example.wgsl", &[]);
    let setup = setup.floats("numbers", [3, 1, 4, 1, 5, 6, 2, 7, 1, 8, 2, 5]);
    let mut trace = setup.floats("percent", [0; 12]).pass("main", [2, 1], &[]).trace();
    // Each result gets an arrow from the total that its invocation read, and none from its number.
    let reads: Vec<_> = trace.extract_if(.., |it| it.stage.1 == 3).collect();
    for access in trace.iter_mut().filter(|it| it.stage.1 == 4 && !it.writes) {
        let total = reads.iter().find(|read| read.who.global == access.who.global).unwrap();
        *access = Access { stage: access.stage, ..total.clone() };
    }
    let titles = ["numbers", "partial", "stride 2", "stride 1", "percent"];
    assert_drawn("26-softmax/rows.svg", flow(&trace, &titles));
}

#[test]
fn the_rows_on_the_page() {
    for id in ["softmax", "softmax-online"] {
        let y = output::<f32>(&first_trial(id), "y");
        assert_rounds_to(&y, &[0.090, 0.665, 0.245, 0.0, 0.25, 0.25, 0.25, 0.25]);
    }
    let cases = CHECKER.cases(exercise("softmax"));
    for row in [[201.0, 203.0, 202.0], [-199.0, -197.0, -198.0]] {
        let case = cases.iter().find(|case| wanted::<f32>(case, "x") == row).unwrap();
        assert_rounds_to(&wanted(case, "y"), &[0.090, 0.665, 0.245]);
    }
    assert!(88.7_f32.exp().is_finite() && 88.8_f32.exp().is_infinite());
}

#[test]
fn the_online_sums_on_the_page() {
    let sums = |logits: [u16; 4]| {
        let setup = Setup::new("lessons/26-softmax/online.wgsl", &[]).floats("logits", logits);
        let setup = setup.floats("maxima", [0; 4]).floats("sums", [0; 4]);
        written(&setup.pass("main", [1, 1], &[]).trace(), "sums")
    };
    assert_rounds_to(&sums([1, 3, 2, 4]), &[1.0, 1.135, 1.503, 1.553]);
    let (low, high) = (sums([1, 2, 0, 0])[1], sums([3, 4, 0, 0])[1]);
    assert_rounds_to(&[low, high, low * (-2.0_f32).exp() + high], &[1.368, 1.368, 1.553]);
}

/// A probability is 1 / Σ exp(other - own), which needs no maximum.
fn assert_is_softmax(case: &Case) {
    let (x, y, cols) =
        (wanted::<f32>(case, "x"), wanted::<f32>(case, "y"), size_param(case, "cols"));
    for (row, length) in wanted::<u32>(case, "lengths").into_iter().enumerate() {
        let (x, y) = (&x[row * cols..][..length as usize], &y[row * cols..][..cols]);
        for col in (0..x.len()).step_by(1 + x.len() / 16) {
            let ratios = x.iter().map(|&other| (f64::from(other) - f64::from(x[col])).exp());
            let difference = 1.0 / ratios.sum::<f64>() - f64::from(y[col]);
            assert!(difference.abs() < 1e-7, "{}: ({col}, {row})", case.describe());
        }
        assert!(y[x.len()..].iter().all(|&masked| masked == 0.0));
        assert!(x.iter().all(|logit| logit.abs() < 1e6), "the page gives this range");
        // A row whose probabilities were all near the tolerance would hide mistakes.
        assert!(x.is_empty() || y.iter().any(|&probability| probability > 0.005));
    }
}

#[test]
fn the_reference_agrees_with_another_formula() {
    let online = exercise("softmax-online");
    CHECKER.cases(online).iter().for_each(|case| assert_is_softmax(case));
    for (elements, shape) in [(1001, [1, 1001]), (13_000, [3, 4096])] {
        let case = online.sized.unwrap()(&mut Rng::new(1), elements).case;
        assert_eq!([size_param(&case, "rows"), size_param(&case, "cols")], shape);
        assert_eq!(wanted::<u32>(&case, "lengths"), vec![shape[1] as u32; shape[0]]);
        assert_is_softmax(&case);
    }
}

#[test]
fn the_solutions_read_each_logit_three_times_and_twice() {
    for (id, passes) in [("softmax", 3), ("softmax-online", 2)] {
        for trial in trials(id) {
            let lengths = wanted::<u32>(&trial.case, "lengths");
            let reads: u32 = lengths.iter().map(|length| passes * length + 256).sum();
            assert_eq!(trial.cost(Counter::StorageReads), u64::from(reads));
            assert!(size_param(&trial.case, "cols") > 1024 || trial.cost(Counter::Steps) < 500);
        }
    }
}
