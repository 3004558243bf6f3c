//! Gathers what an answer's cases show into one verdict.

use std::path::PathBuf;
use std::sync::Arc;

use gpu_core::Gpu;
use gpu_probe::{Cores, DiagnosisKind, OneCore, Run, debug, faults};
use gpu_shader::{Shader, Wording};

use crate::case::Role;
use crate::score::CaseScore;
use crate::starter::BROKEN;
use crate::{
    Case, Code, Costs, Debugged, Diagnosis, Exercise, Finding, Status, Trial, Verdict, kernel, wire,
};

/// A [`Verdict`], with the exact kind of each finding and the case and conditions that gave it.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The verdict. Its findings are those of the diagnoses that are [listed](Diagnosis::listed).
    pub verdict: Verdict,
    /// Whether the answer's file does not exist.
    pub file_is_missing: bool,
    diagnoses: Vec<Diagnosis>,
    /// The case of each diagnosis, if it came from one.
    cases: Vec<Option<Arc<Case>>>,
    /// The language of a kernel answer, once it has run.
    wording: Option<Wording>,
    scores: Vec<CaseScore>,
    /// A kernel answer, once it has run on the simulator or is left unjudged.
    shader: Option<Shader>,
    /// The case on which to debug a kernel that is left unjudged.
    unjudged: Option<Arc<Case>>,
    /// The case on which to profile a kernel that passes: the largest of those with most budgets.
    budgeted: Option<Arc<Case>>,
    debugged: Debugged,
}

/// What one case showed on one device.
#[non_exhaustive]
pub struct CaseResult {
    /// Missing when the case did not run to its end. No case follows such a one.
    pub trial: Option<Trial>,
    /// What is wrong.
    pub diagnoses: Vec<Diagnosis>,
    /// What it cost on the simulator, under the usual conditions.
    pub costs: Costs,
}

#[derive(Clone, Copy)]
struct Device<'a> {
    name: &'a str,
    /// Its name in a sentence.
    called: &'a str,
}

impl CaseResult {
    /// A case that ran to its end, with these findings.
    pub fn new(trial: Trial, findings: Vec<Finding>) -> Self {
        let costs = Costs::of(trial.reports(), &[]);
        Self {
            trial: Some(trial),
            diagnoses: findings.into_iter().map(Into::into).collect(),
            costs,
        }
    }
}

impl From<Finding> for CaseResult {
    fn from(finding: Finding) -> Self {
        Self { trial: None, diagnoses: vec![finding.into()], costs: Costs::default() }
    }
}

impl From<Verdict> for Assessment {
    fn from(verdict: Verdict) -> Self {
        let diagnoses: Vec<_> = verdict.findings.iter().cloned().map(Diagnosis::from).collect();
        let cases = vec![None; diagnoses.len()];
        Self {
            verdict,
            file_is_missing: false,
            cases,
            diagnoses,
            wording: None,
            scores: Vec::new(),
            shader: None,
            unjudged: None,
            budgeted: None,
            debugged: Debugged::default(),
        }
    }
}

impl Assessment {
    /// The start of a check. It passes until a diagnosis says otherwise.
    pub fn begin(exercise: &Exercise, file: impl Into<PathBuf>) -> Self {
        Verdict { status: Status::Pass, ..Verdict::new(exercise, file) }.into()
    }

    /// Runs a kernel answer through `cases` on a new simulator.
    pub fn simulate(&mut self, exercise: &Exercise, shader: &Shader, cases: &[Arc<Case>]) {
        self.simulate_on(exercise, shader, cases, &OneCore);
    }

    /// As [`Assessment::simulate`], with these cores for its sweeps.
    pub fn simulate_on(
        &mut self,
        exercise: &Exercise,
        shader: &Shader,
        cases: &[Arc<Case>],
        cores: &'static dyn Cores,
    ) {
        match (faults::beyond_simulator(shader), Gpu::simulator()) {
            (Some(finding), _) => self.add(finding),
            (None, Err(error)) => self.add(Finding::from(error)),
            (None, Ok(simulator)) => self.run_on(exercise, shader, &simulator, cases, cores),
        }
    }

    /// Runs a kernel answer through `cases` on `gpu`.
    pub fn run(&mut self, exercise: &Exercise, shader: &Shader, gpu: &Gpu, cases: &[Arc<Case>]) {
        self.run_on(exercise, shader, gpu, cases, &OneCore);
    }

    fn run_on(
        &mut self,
        exercise: &Exercise,
        shader: &Shader,
        gpu: &Gpu,
        cases: &[Arc<Case>],
        cores: &'static dyn Cores,
    ) {
        if gpu.simulator_handle().is_some() {
            self.shader = Some(shader.clone());
            let budgeted = cases.iter().filter(|case| !case.budgets.is_empty());
            self.budgeted = budgeted.max_by_key(|case| (case.budgets.len(), case.size())).cloned();
        }
        self.wording = shader.kernels.first().map(Wording::of);
        self.add_results(exercise, gpu, cases, kernel::judge(exercise, shader, gpu, cases, cores));
        let mut warnings = Diagnosis::of_kernels(&shader.kernels);
        warnings.retain(|warning| !warning.is_shown_by(&self.diagnoses));
        warnings.into_iter().for_each(|warning| self.add(warning));
    }

    /// Lets `run` judge an answer again on the driver called `device`. If it has passed on the
    /// simulator and only the driver fails, the pass stands, and a note gives the cause.
    pub fn confirm_on(&mut self, device: &str, run: impl FnOnce(&mut Self)) {
        let before = self.clone();
        run(self);
        // The simulator has accepted the same calls for a kernel, within the limits of every GPU.
        let is_the_drivers =
            |code| code == Code::NotJudged || (code == Code::Validation && before.shader.is_some());
        let mut errors = self.diagnoses.iter().filter(|diagnosis| diagnosis.is_error());
        let Some(Diagnosis { finding, .. }) = self.first_error() else { return };
        if before.verdict.status == Status::Pass
            && !before.verdict.devices.is_empty()
            && errors.all(|error| is_the_drivers(error.finding.code))
        {
            let cause = finding.notes.last().filter(|_| finding.code == Code::Validation);
            let cause = cause.unwrap_or(&finding.message).clone();
            *self = before;
            self.did_not_run_on(device, &cause);
        }
    }

    /// Notes that a real device refused the answer, which leaves the simulator's verdict as it is.
    pub fn did_not_run_on(&mut self, device: &str, why: &str) {
        let note = format!("It did not run on {device}, so the simulator's verdict is used: {why}");
        self.verdict.notes.push(note);
    }

    /// Keeps a kernel that gets no verdict, so that [`Assessment::debug`] can run it on `case`.
    pub(crate) fn leave_unjudged(&mut self, shader: Shader, case: Option<Arc<Case>>) {
        (self.shader, self.unjudged) = (Some(shader), case);
    }

    /// Runs a kernel answer again on the case that is shown, to find its prints, its first wrong
    /// step and what `request` asks for. An answer that has not run on the simulator has none, and
    /// a note says so. The only error is a target that does not exist.
    pub fn debug(&mut self, request: &debug::Request) -> Result<(), debug::Error> {
        let found = self.run_again(request).map(|()| &self.debugged.report);
        let until = if self.file_is_missing { "the file exists" } else { "the kernel runs" };
        let note = request.note(found.as_ref().copied(), until)?;
        self.verdict.notes.extend(note);
        Ok(())
    }

    fn run_again(&mut self, request: &debug::Request) -> Result<(), debug::Error> {
        let shown = self.verdict.shown.first().map(|trial| &trial.case);
        // A case that did not end has no trial. If it is the first to fail, it is the one to see.
        let failing = self.failing_case().map(|(case, _)| case);
        let is_wrong = self.verdict.shown.first().is_some_and(|trial| !trial.is_right());
        let case = if is_wrong { shown } else { failing.or(shown).or(self.unjudged.as_ref()) };
        // The target of a trace is an element or an invocation of the case that is shown.
        let is_for_budgets =
            request.profile && request.trace.is_none() && self.first_error().is_none();
        let case = self.budgeted.as_ref().filter(|_| is_for_budgets).or(case);
        if let Some((shader, case)) = self.shader.as_ref().zip(case) {
            let all = self.diagnoses.iter().zip(&self.cases);
            let own = all.filter(|(_, of)| of.as_ref().is_some_and(|of| Arc::ptr_eq(of, case)));
            let own: Vec<_> = own.map(|(diagnosis, _)| diagnosis.clone()).collect();
            self.debugged = crate::debug::debug(shader, case, &own, request)?;
        }
        Ok(())
    }

    /// What [`Assessment::debug`] found.
    pub fn debugged(&self) -> &Debugged {
        &self.debugged
    }

    /// Every error and warning, the most useful first.
    pub fn diagnoses(&self) -> &[Diagnosis] {
        &self.diagnoses
    }

    /// How each case went on the last device that ran, in the order of the cases.
    pub fn scores(&self) -> &[CaseScore] {
        &self.scores
    }

    /// The first diagnosis that is more than a warning.
    pub fn first_error(&self) -> Option<&Diagnosis> {
        self.diagnoses.iter().find(|diagnosis| diagnosis.is_error())
    }

    /// The first case that is wrong, or else the first that costs too much, with its diagnoses
    /// and the warnings about the shader itself.
    pub fn failing_case(&self) -> Option<(&Arc<Case>, Vec<Diagnosis>)> {
        let all = || self.diagnoses.iter().zip(&self.cases);
        let errors = all().filter(|(diagnosis, case)| diagnosis.is_error() && case.is_some());
        let (_, case) = errors.min_by_key(|(error, _)| error.finding.code == Code::OverBudget)?;
        let case = case.as_ref()?;
        let own = all().filter(|(diagnosis, of)| match of {
            Some(of) => Arc::ptr_eq(of, case),
            None => !diagnosis.is_error(),
        });
        Some((case, own.map(|(diagnosis, _)| diagnosis.clone()).collect()))
    }

    /// Adds a diagnosis that belongs to no case, unless one of its kind and line is there already.
    pub fn add(&mut self, diagnosis: impl Into<Diagnosis>) {
        self.push(diagnosis.into(), None);
    }

    /// Takes in what `cases` showed on `gpu`.
    pub fn add_results(
        &mut self,
        exercise: &Exercise,
        gpu: &Gpu,
        cases: &[Arc<Case>],
        results: Vec<CaseResult>,
    ) {
        let name = gpu.name();
        let called = if gpu.simulator_handle().is_some() { "the simulator" } else { &name };
        self.take_in(exercise, Device { name: &name, called }, cases, results);
    }

    /// Takes in a kernel's run of each of `cases`, made [elsewhere](Run::elsewhere) from the
    /// case's [job](kernel::job).
    pub fn add_runs(&mut self, exercise: &Exercise, cases: &[Arc<Case>], runs: Vec<Run>) {
        let Some(name) = runs.first().map(|run| run.device.clone()) else { return };
        let results = cases.iter().zip(runs).map(|(case, run)| kernel::compare(case, run));
        self.take_in(exercise, Device { name: &name, called: &name }, cases, results.collect());
    }

    fn take_in(
        &mut self,
        exercise: &Exercise,
        device: Device,
        cases: &[Arc<Case>],
        mut results: Vec<CaseResult>,
    ) {
        crate::diagnose::weigh_all_cases(&mut results, exercise.kind());
        let verdict = &mut self.verdict;
        verdict.devices.push(device.name.into());
        verdict.cases = results.len();
        verdict.output_right = true;
        verdict.largest_difference = 0.0;
        verdict.shown.clear();
        verdict.pictured = best_picture(&results).cloned();
        let mut values_shown = 0;
        self.scores.clear();
        for (CaseResult { trial, diagnoses, costs }, case) in results.into_iter().zip(cases) {
            let verdict = &mut self.verdict;
            let comparisons = trial.as_ref().map(Trial::comparisons).unwrap_or_default();
            let right = trial.is_some() && comparisons.iter().all(|each| each.is_right());
            self.scores.push(CaseScore::of(trial.as_ref(), costs, &diagnoses, right));
            let outputs = comparisons.iter().filter(|each| each.slot.role != Role::Input);
            let values = outputs.map(|each| each.want.len()).max().unwrap_or(0);
            for comparison in comparisons {
                let largest = &mut verdict.largest_difference;
                *largest = largest.max(comparison.largest_difference);
            }
            // A table of right values says less than one of wrong values, whichever came first.
            let is_clean = verdict.status == Status::Pass;
            let first_failure = is_clean && diagnoses.iter().any(Diagnosis::is_error);
            if first_failure || (!right && trial.is_some() && verdict.output_right) {
                verdict.shown = trial.into_iter().collect();
            } else if is_clean && values_shown < 3 {
                values_shown += values;
                verdict.shown.extend(trial);
            }
            verdict.output_right &= right;
            for diagnosis in diagnoses {
                self.add_from_case(exercise, diagnosis, case, device);
            }
        }
        self.scores.resize(cases.len(), CaseScore::default());
    }

    /// Takes in how the answer did on cases that the student must not see. Only their scores, and
    /// the kind and line of their first error, are kept.
    pub fn add_hidden(&mut self, hidden: &Self, count: usize) {
        let is_news = self.verdict.status == Status::Pass
            || (self.verdict.output_right && !hidden.verdict.output_right);
        self.scores.extend((0..count).map(|at| hidden.scores.get(at).cloned().unwrap_or_default()));
        self.verdict.cases += hidden.verdict.cases;
        self.verdict.output_right &= hidden.verdict.output_right;
        let Some(Diagnosis { finding, kind, .. }) = hidden.first_error().filter(|_| is_news) else {
            return;
        };
        let message = match finding.code.blames_answer() {
            true => "the answer fails a hidden case",
            false => "a hidden case could not be judged",
        };
        let help = "Only grading runs that case, so its values are not shown. Read the task again, \
                    and think of sizes and values that your own cases do not have.";
        let line = finding.labels.first().map(|(at, _)| at.clone());
        self.verdict.shown.retain(|trial| !trial.is_right());
        self.add(Diagnosis::new(*kind, Finding::new(finding.code, message, help).at(line, "")));
    }

    /// Its public JSON form, at one point an exercise.
    pub fn to_wire(&self) -> wire::Exercise {
        let findings = self.diagnoses.iter().map(Diagnosis::to_wire).collect();
        wire::Exercise { findings, ..self.verdict.to_wire() }
    }

    fn add_from_case(
        &mut self,
        exercise: &Exercise,
        mut new: Diagnosis,
        case: &Arc<Case>,
        device: Device,
    ) {
        let finding = &mut new.finding;
        let position = |code| self.diagnoses.iter().position(|old| old.finding.code == code);
        // Later cases repeat these, so the smallest speaks for all.
        let once =
            matches!(finding.code, Code::WrongOutput | Code::OverBudget | Code::OrderDependent);
        let costs_when_wrong = finding.code == Code::OverBudget && !self.verdict.output_right;
        if costs_when_wrong || (once && self.diagnoses.iter().any(|old| old.kind == new.kind)) {
            return;
        }
        if let Some(at) = position(Code::OverBudget).filter(|_| finding.code == Code::WrongOutput) {
            self.verdict.findings.retain(|old| old.code != Code::OverBudget);
            self.diagnoses.remove(at);
            self.cases.remove(at);
        }
        finding.device = Some(device.name.into());
        let advice = exercise.advice.iter().filter(|&&it| it.0 == finding.code && it != BROKEN);
        for (_, text) in advice.filter(|_| finding.mistake.is_none()) {
            // Any mistake gives a wrong result, so this advice must not read as its cause.
            let is_general = finding.code == Code::WrongOutput;
            let lead = if is_general { "A general reminder for this task: " } else { "" };
            finding.help = format!("{} {lead}{text}", finding.help);
        }
        if !matches!(finding.code, Code::Interface | Code::Unsupported | Code::NotJudged) {
            let case = Some(case.describe()).filter(|text| !text.is_empty());
            let case = case.map(|text| format!(", with {text}")).unwrap_or_default();
            finding.notes.insert(0, format!("This happened on {}{case}.", device.called));
        }
        self.push(new, Some(Arc::clone(case)));
    }

    fn push(&mut self, mut new: Diagnosis, case: Option<Arc<Case>>) {
        self.wording.iter().for_each(|wording| new.reword(wording));
        // One line may hold several things that are refused elsewhere, each with its own cure.
        let is_same = |old: &Diagnosis| {
            (old.kind, old.finding.line()) == (new.kind, new.finding.line())
                && (new.kind != DiagnosisKind::NotPortable || old.finding.help == new.finding.help)
        };
        if self.diagnoses.iter().any(is_same) {
            return;
        }
        new.finding.file.get_or_insert_with(|| self.verdict.file.clone());
        if let Some(finding) = new.listed() {
            self.verdict.add(finding.clone());
        }
        let at = new.place_among(&self.diagnoses);
        self.diagnoses.insert(at, new);
        self.cases.insert(at, case);
    }
}

/// Of the trials that make a picture: a wrong one, then the one with most frames, then the
/// largest that is not a thin strip.
fn best_picture(all: &[CaseResult]) -> Option<&Trial> {
    // Comparing again takes time, and with no finding nothing is wrong.
    let faulty = all.iter().any(|result| result.diagnoses.iter().any(Diagnosis::is_error));
    let trials = all.iter().filter_map(|result| result.trial.as_ref());
    let pictured = trials.filter(|trial| trial.case.pictured().is_some());
    let shorter_side = |case: &Case| {
        let slot = &case.slots[case.pictured()?];
        let width = slot.width? as usize;
        // A larger picture is shrunk so far that its pattern is lost.
        Some(width.min(slot.initial.len().checked_div(width)?)).filter(|&side| side <= 256)
    };
    pictured.max_by_key(|trial| {
        let Trial { case, frames, .. } = trial;
        (faulty && !trial.is_right(), frames.len(), shorter_side(case), case.size())
    })
}
