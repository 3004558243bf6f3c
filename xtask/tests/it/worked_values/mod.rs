//! The figures that the pages quote, asserted of the exercises' cases and of real runs.

mod algorithms;
mod first_kernels;
mod platform;
mod whole_api;

use checker::{Case, Item, Status, Trial};

use crate::support::{CHECKER, exercise, explain, solution};

/// The solution's run of an exercise's first case, on the simulator.
pub fn first_trial(id: &str) -> Trial {
    let verdict = CHECKER.check(exercise(id), &solution(exercise(id)));
    assert_eq!(verdict.status, Status::Pass, "{}", explain(&verdict));
    verdict.shown[0].clone()
}

/// What a resource held at the end of a trial.
pub fn output<T: Item>(trial: &Trial, name: &str) -> Vec<T> {
    trial.outputs[trial.case.index_of(name).unwrap()].as_ref().unwrap().items()
}

/// The solution's runs of every case of a kernel exercise, on the simulator.
pub fn trials(id: &str) -> Vec<Trial> {
    let source = gpu_shader::Source::read(&solution(exercise(id))).unwrap();
    let shader = CHECKER.settings().compiler.compile(&source).unwrap();
    let gpu = gpu_core::Gpu::simulator().unwrap();
    let mut program = checker::kernel::Program::new(&gpu, &shader);
    let cases = CHECKER.cases(exercise(id));
    cases.iter().map(|case| program.run(case, &Default::default()).unwrap()).collect()
}

/// What a resource must hold at the end: an input's own values, or the CPU's result.
pub fn wanted<T: Item>(case: &Case, name: &str) -> Vec<T> {
    case.slots[case.index_of(name).unwrap()].wanted().unwrap().items()
}

/// As [`wanted`], for floats that a test computes with in f64.
pub fn wanted_floats(case: &Case, name: &str) -> Vec<f64> {
    wanted::<f32>(case, name).into_iter().map(f64::from).collect()
}

/// The value of a parameter, if the case has it.
pub fn find_param(case: &Case, name: &str) -> Option<f64> {
    case.params.iter().find(|(own, _)| *own == name)?.1.numbers(0).next()
}

pub fn param(case: &Case, name: &str) -> f64 {
    find_param(case, name).unwrap_or_else(|| panic!("the case has no parameter {name}"))
}

/// A parameter that counts something.
pub fn size_param(case: &Case, name: &str) -> usize {
    param(case, name) as usize
}

pub fn largest_difference(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}
