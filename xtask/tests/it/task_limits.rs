//! Holds the limits that a page states for a task to the limits of the exercise.
//!
//! A budget is written as `at most 400 steps in the busiest invocation`, in the words of the
//! finding. One that grows with the case gives its smallest value in that way, or else its rate, as
//! `at most 4 storage reads for each element`.

use std::sync::Arc;

use checker::{Case, Counter, Exercise, Measure};

use crate::support::squeezed;
use crate::worked_values::find_param;

/// The section of `page` about one task, on one line.
fn section(page: &str, id: &str) -> String {
    let rest = page.split(&format!("## Task: `{id}`")).nth(1).unwrap_or_default();
    let text = rest.split("\n## ").next().unwrap_or_default();
    squeezed(text)
}

/// Each number that `text` gives for a measure, and whether it is for each element.
fn stated(text: &str, measure: Measure) -> Vec<(f64, bool)> {
    let claim = |rest: &str| {
        let (number, rest) = rest.split_once(' ')?;
        let is_rate = rest.strip_prefix(measure.name())?.starts_with(" for each element");
        Some((number.replace(',', "").parse().ok()?, is_rate))
    };
    text.split("at most ").skip(1).filter_map(claim).collect()
}

/// Where the page and the exercise disagree.
pub fn disagreements(page: &str, exercise: &Exercise, cases: &[Arc<Case>]) -> Vec<String> {
    let (text, mut faults) = (section(page, exercise.id), Vec::new());
    for &measure in Measure::ALL {
        let budget = |case: &Arc<Case>| {
            let budgets = case.budgets.iter().filter(|budget| budget.measure() == measure);
            let n = find_param(case, "n");
            Some((budgets.map(|budget| budget.limit()).min()? as f64, n))
        };
        let budgets: Vec<_> = cases.iter().filter_map(budget).collect();
        let smallest = budgets.iter().map(|&(most, _)| most).reduce(f64::min);
        let (claims, name) = (stated(&text, measure), measure.name());
        for &(number, is_rate) in &claims {
            let fits = |&(most, n): &(f64, Option<f64>)| match is_rate {
                true => n.is_some_and(|n| (number * n).floor() == most),
                false => number == most,
            };
            let holds = if is_rate { budgets.iter().all(fits) } else { budgets.iter().any(fits) };
            if !holds || budgets.is_empty() {
                faults.push(format!(
                    "the page says {number} {name}, but the budgets are {budgets:?}"
                ));
            }
        }
        if let Some(most) = smallest.filter(|&most| !claims.iter().any(|it| it.1 || it.0 == most)) {
            faults.push(format!("its task must say: at most {most} {name}"));
        }
    }
    if let Some(size) = exercise.workgroup_size {
        let sides = size.iter().rposition(|&side| side > 1).unwrap_or(0) + 1;
        let sides: Vec<_> = size[..sides].iter().map(u32::to_string).collect();
        let words = format!("workgroup size must be {}.", sides.join(" × "));
        faults.extend((!text.contains(&words)).then(|| format!("its task must say: {words}")));
    }
    faults.iter().map(|fault| format!("{}: {fault}", exercise.id)).collect()
}

#[test]
fn a_missing_or_changed_limit_is_noticed() {
    let exercise = Exercise::new("task", "", |_| Vec::new()).workgroup_size([8, 4, 1]);
    let mistake = checker::Mistake { name: "", fix: "" };
    let case = |n: u32| Case::new().param("n", n).budget(Counter::StorageReads, 4 * n, mistake);
    let faults = |text: &str| {
        let page = format!("## Task: `task`\n{text}\n## Review\nat most 1 storage reads");
        disagreements(&page, &exercise, &[case(300).into(), case(500).into()]).len()
    };
    let size = "The workgroup size must be 8 × 4.";
    assert_eq!(faults(&format!("{size} Make at most 1,200\nstorage reads.")), 0);
    assert_eq!(faults(&format!("{size} Make at most 4 storage reads for each element.")), 0);
    assert_eq!(faults(&format!("{size} Make at most 5 storage reads for each element.")), 1);
    assert_eq!(faults(&format!("{size} Make at most 2,000 storage reads.")), 1);
    assert_eq!(faults(&format!("{size} at most 1,200 storage reads, at most 9 bank conflicts")), 1);
    assert_eq!(faults("The workgroup size must be 8."), 2);

    let cases = [Case::new().budget(Measure::IdleSteps, 90, mistake).into()];
    let faults = |text| disagreements(&format!("## Task: `task` {size} {text}"), &exercise, &cases);
    assert_eq!(faults("at most 90 idle steps"), [""; 0]);
    assert_eq!(faults("at most 90 storage loads").len(), 2);
}
