//! A student is never held to a limit or a method that the task does not state.

use checker::{Case, Counter, Kind, Measure, Method};

use crate::support::{CHECKER, COURSE};
use crate::worked_values::{find_param, param};

/// The words for a budget that is not stated as a plain formula, and the limit that they give.
fn formula(id: &str, measure: Measure, case: &Case) -> Option<(&'static str, u32)> {
    let param = |name: &str| param(case, name) as u32;
    let Measure::Counter(counter) = measure else { return None };
    Some(match (id, counter) {
        ("circles", _) => ("100 * (n + 1) storage accesses", 100 * (param("n") + 1)),
        ("convolution", Counter::StorageReads) => ("4 storage reads for each", 4 * param("n")),
        ("histogram-local", Counter::StorageAtomics) => ("for every 2 elements", param("n") / 2),
        ("transpose-tiled", Counter::Transactions) => {
            ("10 memory transactions", param("rows") * param("cols") * 10 / 32)
        }
        ("transpose-tiled", Counter::BankConflicts) => {
            ("4 bank conflicts", param("rows") * param("cols") * 4 / 32)
        }
        ("matmul" | "matmul-tiled", Counter::BusiestAccesses) => {
            ("32 * k + 64", 32 * param("k") + 64)
        }
        ("matmul-tiled", _) => {
            let [m, k, n] = ["m", "k", "n"].map(|name| param(name).next_multiple_of(8));
            ("3 * m * k * n / 8", 3 * m * k * n / 8)
        }
        ("n-body" | "n-body-tiled", Counter::BusiestAccesses) => {
            ("64 * n + 1024", 64 * param("n") + 1024)
        }
        ("n-body-tiled", _) => ("n * n / 2", param("n").pow(2) / 2),
        _ => return None,
    })
}

/// The value for `case` of each number or formula of its parameters that follows `at most`.
fn stated_limits(task: &str, case: &Case) -> Vec<u64> {
    let param = |name: &str| find_param(case, name).map(gpu_probe::formula::Number::whole);
    let longest_formula = |rest: &str| {
        let mut ends = rest.rmatch_indices(' ').map(|(end, _)| end);
        ends.find_map(|end| gpu_probe::formula::count(&rest[..end], param).ok())
    };
    task.split("at most ").skip(1).filter_map(longest_formula).map(u64::from).collect()
}

#[test]
fn each_budget_and_method_of_a_kernel_is_in_its_task() {
    for exercise in COURSE.exercises().filter(|each| each.kind() == Kind::Kernel) {
        let (id, task) = (exercise.id, exercise.task.to_lowercase());
        for case in CHECKER.cases(exercise) {
            for budget in &case.budgets {
                let words = match formula(id, budget.measure(), &case) {
                    Some((words, most)) => {
                        assert_eq!(budget.limit(), u64::from(most), "{id}: {words}");
                        words.into()
                    }
                    None if stated_limits(&task, &case).contains(&budget.limit()) => continue,
                    None => format!(" {} ", budget.limit()),
                };
                assert!(task.contains(&words), "{id} does not say `{words}`");
            }
            for (method, words) in [
                (Method::WorkgroupMemory, "workgroup memory"),
                (Method::Subgroups, "subgroup operations"),
                (Method::MatrixUnits, "coopmultiplyadd"),
                (Method::EvenShares, "at least 32 invocations"),
                (Method::EvenShares, "2 times the average"),
            ] {
                assert!(!case.is_required(method) || task.contains(words), "{id}: {words}");
            }
        }
    }
}
