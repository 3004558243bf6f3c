//! The page for an answer: its smallest failing case, or else its first.

use std::collections::HashMap;
use std::sync::Arc;

use checker::case::{Data, Form as SlotForm};
use checker::kernel::{self, Fallible, Program, Snapshot};
use checker::{Case, Checker, Code, Exercise, Finding, Trial, Verdict};
use gpu_core::Gpu;
use gpu_shader::{ResourceKind, Shader, Source};
use gpu_sim::{Options, Order, Traced};

use crate::page::{self, Subject};
use crate::recording::{Form, Goal, Recording, Variable, tracing};

/// The most dispatches drawn of one case.
const DISPATCHES: usize = 12;

/// The page for an answer to a kernel exercise, or the finding that keeps it from running.
pub fn exercise(checker: &Checker, exercise: &Exercise, source: &Source) -> Fallible<String> {
    let shader = checker.settings().compiler.compile(source).map_err(Finding::from)?;
    let (case, verdict) = choose_case(checker, exercise, &shader)?;
    let gpu = Gpu::simulator()?;
    let mut program = Program::new(&gpu, &shader);
    let (options, first) = conditions(&mut program, &case, &verdict)?;
    let culprit = culprit(&mut program, &first, &options)?;
    let chosen = choose_dispatches(&first, culprit.map(|(step, _)| step));
    let for_step = |step| match first.dispatches.get(step).filter(|_| chosen.contains(&step)) {
        Some(dispatched) => {
            let also = culprit.filter(|&(at, _)| at == step).map(|(_, group)| group);
            tracing(&options, &dispatched.report, also.as_slice(), chosen.len())
        }
        None => options.clone(),
    };
    let all: Vec<_> = (0..case.steps.len()).map(for_step).collect();
    let (trial, snapshots) = program.watch(&case, |step| all[step].clone())?;
    let watched = Watched { shader: &shader, trial: &trial, snapshots: &snapshots };
    let order = match (options.order, options.subgroup_size) {
        (Order::LockStep, 32) => None,
        (Order::LockStep, size) => Some(format!("subgroups of {size}")),
        _ => Some("run in the order that goes wrong".into()),
    };
    let about = [case.describe()].into_iter().chain(order).filter(|text| !text.is_empty());
    let stopped = verdict.findings.iter().any(checker::faults::stops_dispatch);
    Ok(page::render(Subject {
        title: exercise.id.into(),
        about: about.collect::<Vec<_>>().join(", "),
        clean: "Right on the simulator, in every case. This is the first.",
        source,
        findings: &verdict.findings,
        reports: trial.reports().collect(),
        budgets: if stopped { &[] } else { &case.budgets },
        recordings: chosen.iter().filter_map(|&i| watched.recording(i, &all[i].traced)).collect(),
    }))
}

/// The first case that is wrong; or else the first that costs too much; or else the first.
fn choose_case(
    checker: &Checker,
    exercise: &Exercise,
    shader: &Shader,
) -> Fallible<(Arc<Case>, Verdict)> {
    let mut chosen: Option<(Arc<Case>, Verdict)> = None;
    for case in checker.cases(exercise) {
        let verdict = checker.check_case(exercise, shader, &case);
        match verdict.findings.first() {
            Some(finding) if cannot_run(finding.code) => return Err(finding.clone().into()),
            Some(finding) if finding.code != Code::OverBudget => return Ok((case, verdict)),
            Some(_) if chosen.as_ref().is_some_and(|(_, old)| old.findings.is_empty()) => {
                chosen = Some((case, verdict));
            }
            _ => chosen = chosen.or(Some((case, verdict))),
        }
    }
    let none = || Finding::new(Code::NotJudged, "the exercise has no cases", "Give it one.").into();
    chosen.ok_or_else(none)
}

fn cannot_run(code: Code) -> bool {
    !code.blames_answer() || matches!(code, Code::Interface | Code::Validation)
}

/// The order and subgroup size in which a case goes wrong, and its untraced trial in them.
fn conditions(
    program: &mut Program,
    case: &Arc<Case>,
    verdict: &Verdict,
) -> Fallible<(Options, Trial)> {
    let is_clean =
        |trial: &Trial| trial.reports().all(|r| r.findings.is_empty()) && trial.is_right();
    let usual = program.run(case, &Options::default())?;
    if !verdict.findings.is_empty() && is_clean(&usual) {
        let others = kernel::other_conditions(program.shader(), &usual);
        for options in others.into_iter().chain(kernel::with_plain_stores(program.shader())) {
            let other = program.run(case, &options)?;
            if !is_clean(&other) {
                return Ok((options, other));
            }
        }
    }
    Ok((Options::default(), usual))
}

/// The step and workgroup that last wrote the first wrong item, or that lie where it does.
fn culprit(
    program: &mut Program,
    trial: &Trial,
    options: &Options,
) -> Fallible<Option<(usize, [u32; 3])>> {
    let comparisons = trial.comparisons();
    let mut wrong = comparisons.iter().filter_map(|each| Some((each, *each.wrong.first()?)));
    let ended = trial.dispatches.len() == trial.case.steps.len();
    let Some((wrong, item)) = wrong.next().filter(|_| ended) else { return Ok(None) };
    let stride = if wrong.slot.form == SlotForm::Buffer { wrong.got.stride } else { 1 } as i64;
    let within = item as i64 * stride..(item as i64 + 1) * stride;
    let (traced, _) = program.watch(&trial.case, |step| {
        let bound = trial.dispatches[step].slots.iter().find(|(_, slot)| *slot == wrong.index);
        let traced =
            bound.map_or(Traced::All, |&(global, _)| Traced::Writes(global, within.clone()));
        Options { traced, trace_limit: bound.map_or(0, |_| 1024), ..options.clone() }
    })?;
    let mut steps = traced.dispatches.iter().enumerate().rev();
    let writer = steps.find_map(|(step, one)| Some((step, one.report.trace.last()?)));
    if let Some((step, write)) = writer {
        return Ok(Some((step, write.access.invocation.group)));
    }
    let width = wrong.slot.width.map_or(wrong.want.len(), |width| width as usize).max(1);
    let (at, size) = ([item % width, item / width], [width, wrong.want.len().div_ceil(width)]);
    Ok(trial.dispatches.iter().enumerate().next_back().map(|(step, last)| {
        let along =
            |axis: usize| (at[axis] * last.report.groups[axis] as usize / size[axis]) as u32;
        (step, [along(0), along(1), 0])
    }))
}

/// The first with a fault, the culprit, the last, and then as many from the start as there is room for.
fn choose_dispatches(trial: &Trial, culprit: Option<usize>) -> Vec<usize> {
    let count = trial.dispatches.len();
    let faulty = trial.reports().position(|report| !report.findings.is_empty());
    let mut chosen = Vec::new();
    for step in [faulty, culprit, count.checked_sub(1)].into_iter().flatten().chain(0..count) {
        if !chosen.contains(&step) && chosen.len() < DISPATCHES {
            chosen.push(step);
        }
    }
    chosen.sort_unstable();
    chosen
}

/// Where the order is free: the items that are not wanted anywhere, or not that many times.
fn strays(got: &Data, wanted: &Data) -> Vec<usize> {
    let mut left: HashMap<&[u8], usize> = HashMap::new();
    (0..wanted.len()).for_each(|index| *left.entry(wanted.item(index)).or_default() += 1);
    let is_stray = |&index: &usize| {
        let count = left.get_mut(got.item(index)).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_none()
    };
    (0..wanted.len().min(got.len())).filter(is_stray).collect()
}

#[derive(Clone, Copy)]
struct Watched<'a> {
    shader: &'a Shader,
    trial: &'a Trial,
    snapshots: &'a [Snapshot],
}

impl<'a> Watched<'a> {
    fn recording(self, step: usize, traced: &'a Traced) -> Option<Recording<'a>> {
        let dispatched = self.trial.dispatches.get(step)?;
        let params = self.trial.case.steps[step].params.iter();
        let params = params.map(|(name, value)| format!("{name} = {}", value.describe(0)));
        let kernel = self.shader.kernel(&dispatched.report.label)?;
        let bound = dispatched.slots.iter().copied().chain(self.forgotten(step, kernel));
        let variables = bound.filter_map(|bound| self.variable(step, bound));
        Some(Recording {
            index: step,
            has_task: true,
            kernel,
            about: params.collect::<Vec<_>>().join(", "),
            report: &dispatched.report,
            traced,
            variables: variables.collect(),
        })
    }

    /// In the last step, the outputs that are declared and that no step uses, as global and slot.
    fn forgotten(
        self,
        step: usize,
        kernel: &'a gpu_shader::Kernel,
    ) -> impl Iterator<Item = (u32, usize)> {
        let Trial { case, dispatches, .. } = self.trial;
        let is_bound =
            |index| dispatches.iter().flat_map(|d| &d.slots).any(|&(_, slot)| slot == index);
        let outputs = case.slots.iter().enumerate().filter(move |&(index, slot)| {
            step + 1 == dispatches.len() && slot.expected.is_some() && !is_bound(index)
        });
        outputs.filter_map(|(index, slot)| {
            let resource = slot.names().find_map(|name| kernel.resource(name))?;
            (!resource.used).then_some((resource.variable.index() as u32, index))
        })
    }

    fn resource(self, step: usize, global: u32) -> Option<&'a gpu_shader::Resource> {
        let kernel = self.shader.kernel(&self.trial.dispatches[step].report.label)?;
        kernel.resources.iter().find(|resource| resource.variable.index() == global as usize)
    }

    fn variable(self, step: usize, (global, index): (u32, usize)) -> Option<Variable<'a>> {
        let (resource, slot) = (self.resource(step, global)?, &self.trial.case.slots[index]);
        let before = self.snapshots[step].get(&global).or(self.trial.outputs[index].as_ref())?;
        let form = match (&resource.kind, slot.form) {
            (_, SlotForm::Texture(shape)) => Form::Texture(shape),
            (ResourceKind::Storage { layout, .. }, _) => {
                Form::Buffer(layout, slot.width.map(|width| width as usize * before.stride))
            }
            _ => return None,
        };
        // A later step may know the same resource by another name.
        let later = (step + 1..self.trial.dispatches.len()).flat_map(|step| {
            let same = self.trial.dispatches[step].slots.iter().filter(move |(_, to)| *to == index);
            same.map(move |&(global, _)| (step, global))
        });
        let next = later.clone().find_map(|(step, global)| self.snapshots[step].get(&global));
        let is_written =
            |(step, global)| self.resource(step, global).is_some_and(|r| r.is_writable());
        let is_last = (resource.is_writable() || !resource.used) && !later.clone().any(is_written);
        let ended = !self
            .trial
            .reports()
            .flat_map(|report| &report.findings)
            .any(|finding| matches!(finding.fault, gpu_sim::Fault::StepLimit { .. }));
        let comparisons = if is_last && ended { self.trial.comparisons() } else { Vec::new() };
        let compared = comparisons.into_iter().find(|each| each.index == index);
        let goal = compared.zip(slot.wanted()).map(|(compared, wanted)| {
            let stride = wanted.stride;
            match self.trial.outputs[index].as_ref().filter(|_| slot.any_order) {
                Some(got) => Goal { expected: &[], stride, wrong: strays(got, wanted) },
                None => Goal { expected: &wanted.bytes, stride, wrong: compared.wrong },
            }
        });
        Some(Variable {
            global,
            name: &resource.name,
            form,
            writable: resource.is_writable(),
            before: &before.bytes,
            after: next.or(self.trial.outputs[index].as_ref()).map(|data| &*data.bytes),
            goal,
        })
    }
}
