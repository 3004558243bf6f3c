//! Runs a workload as a series of short jobs, each of which starts from the last one's results.
//!
//! Each part is an ordinary job, so every check works on it, and the memory that a run needs does
//! not grow with its frames.

use std::iter::Peekable;

use gpu_core::{Device, Gpu, NoDevice};
use gpu_probe::debug::{self, Part, Report, Request};
use gpu_probe::job_file::{Dispatch, JobFile};
use gpu_probe::{
    Code, Conditions, Cores, Diagnosis, DiagnosisKind, Error, Executor, Finding, Job, OneCore,
    Pass, Run, Severity, WhenWrong,
};
use gpu_shader::Source;
use gpu_sim::{Counters, MoreCounters};
use picture::Picture;

use super::expect::Expectations;
use super::{Workload, load, unwritten};
use crate::outcome::{examine_with, total};
use crate::{Contents, Examination};

/// The most dispatches in one part.
const PART: usize = 64;

/// What each resource holds, where that is not what it held at the start.
type State = Vec<Option<Vec<u8>>>;

/// One dispatch of a job file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    /// Its frame, counted from 0.
    pub frame: u32,
    /// The index of its pass.
    pub pass: usize,
    /// Which of that pass's repeats it is, counted from 0.
    pub iteration: u32,
}

/// Where in a workload a diagnosis was made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The index of the first dispatch of its part, from which the diagnosis counts passes.
    start: usize,
    pub moment: Option<Moment>,
}

/// All that a job showed on one device.
#[derive(Default)]
pub(crate) struct Swept {
    /// The run of its last part, unless it stopped before the end.
    pub run: Option<Run>,
    pub diagnoses: Vec<(Diagnosis, Option<Place>)>,
    pub counters: Option<Counters>,
    pub more_counters: MoreCounters,
    pub notes: Vec<String>,
}

/// What running a [`Workload`] showed.
pub struct Results {
    /// The findings, the devices and the notes.
    pub examination: Examination,
    /// What each resource holds at the end, if the job got there and the resource can change.
    pub(crate) contents: Option<Vec<Option<Contents>>>,
    pub(super) animation: Vec<Picture>,
    /// The first dispatch of the part that is most worth looking at, and the state before it.
    shown: (usize, State),
    /// How many dispatches are in the parts that the simulator ran.
    simulated: usize,
}

/// The dispatches that are still to come.
struct Cursor<'a> {
    rest: Peekable<Box<dyn Iterator<Item = (Moment, Pass)> + 'a>>,
    /// The resource to keep as a picture, and in every how many frames.
    animated: Option<(usize, u32)>,
}

impl Moment {
    pub(super) fn of(&Dispatch { frame, pass, iteration, .. }: &Dispatch) -> Self {
        Self { frame, pass, iteration }
    }

    /// Such as "frame 3, pass 2". Passes count from 1, as a reader counts them in the file.
    pub(super) fn describe(self, file: &JobFile) -> String {
        let repeats = file.passes[self.pass].repeat.is_some();
        let iteration = if repeats { format!(", iteration {}", self.iteration) } else { "".into() };
        format!("frame {}, pass {}{iteration}", self.frame, self.pass + 1)
    }
}

impl Cursor<'_> {
    /// The next part: at least one dispatch, and then each for which `goes_on` holds.
    fn take(&mut self, goes_on: impl Fn(Moment) -> bool) -> Option<(Vec<Moment>, Vec<Pass>)> {
        let (mut moments, mut passes) = (Vec::new(), Vec::new());
        while passes.len() < PART
            && let Some((moment, mut pass)) =
                self.rest.next_if(|it| passes.is_empty() || goes_on(it.0))
        {
            let next = self.rest.peek().map(|(next, _)| next.frame);
            let is_kept = |&(_, every): &(usize, u32)| {
                next.is_none_or(|next| next / every != moment.frame / every)
            };
            pass.frame = self.animated.filter(is_kept).map(|(resource, _)| resource);
            moments.push(moment);
            passes.push(pass);
        }
        (!passes.is_empty()).then_some((moments, passes))
    }

    fn is_done(&mut self) -> bool {
        self.rest.peek().is_none()
    }
}

impl Workload {
    /// Runs it on the devices that `device` names.
    pub fn examine(&self, device: Device) -> Result<Results, NoDevice> {
        self.examine_on(device, &OneCore)
    }

    /// As [`Workload::examine`], with these cores for its sweeps.
    pub fn examine_on(
        &self,
        device: Device,
        cores: &'static dyn Cores,
    ) -> Result<Results, NoDevice> {
        let examination = Examination::default();
        let (contents, animation, shown) = Default::default();
        let mut results = Results { examination, contents, animation, shown, simulated: 0 };
        let outline = self.job(&[], self.passes.iter().map(|it| it.pass.clone()).collect());
        results.examination = examine_with(&outline, device, |gpu| {
            self.sweep(Executor::new(gpu).with_cores(cores), &mut results)
        })?;
        results.contents = results.examination.run.take().map(|run| {
            let all = self.held.iter().zip(run.results);
            all.map(|(held, bytes)| Some(held.contents.with_bytes(bytes?))).collect()
        });
        let notes = self.notes.iter().cloned().chain(self.thinned()).chain(self.matched(&results));
        let notes: Vec<_> = notes.collect();
        results.examination.outcome.notes.splice(..0, notes);
        Ok(results)
    }

    /// Calls `look` with the part in which the first finding happened, or else with the first
    /// part. It also gets that part's shader, a description and the diagnoses.
    pub fn with_part<T>(
        &self,
        results: &Results,
        look: impl FnOnce(&Job, &Source, &str, &[Diagnosis]) -> T,
    ) -> T {
        let (start, state) = &results.shown;
        let mut cursor = self.cursor(*start, None);
        let (moments, passes) = cursor.take(|_| true).expect("a workload has a dispatch");
        let job = self.part(state, passes, cursor.is_done());
        let diagnoses = results.diagnoses_of(*start);
        let pass = diagnoses.iter().find_map(|diagnosis| diagnosis.pass).unwrap_or(0);
        let about = match self.file {
            Some(_) => frames_of(&moments),
            None => self.about.clone(),
        };
        look(&job, &self.passes[moments[pass].pass].source, &about, &diagnoses)
    }

    /// Runs again what the simulator ran, to find its prints, its first wrong step and what
    /// `request` asks for.
    pub fn debug(&self, results: &Results, request: &Request) -> Result<Report, debug::Error> {
        let mut request = request.clone();
        request.elements_as_declared = true;
        let mut report = Report::new(&request);
        if request.asks_for_more() || self.passes.iter().any(|it| it.pass.kernel.has_prints()) {
            let gpu = Gpu::full_simulator().map_err(Error::from)?;
            let (mut executor, mut cursor) = (Executor::new(&gpu), self.cursor(0, None));
            let (mut state, mut start) = (State::new(), 0);
            while start < results.simulated
                && let Some((_, passes)) = cursor.take(|_| true)
            {
                let (end, job) = (start + passes.len(), self.job(&state, passes));
                let is_last = end == results.simulated;
                report.add(&job, Part::new(start, is_last), &results.diagnoses_of(start))?;
                if !is_last {
                    let run = executor.run_under(&job, Conditions::default())?;
                    drop(job);
                    state = run.results;
                }
                start = end;
            }
        }
        let (start, is_wrong) =
            (results.shown.0, |it: &Diagnosis| it.finding.code == Code::WrongOutput);
        let wrong = results.diagnoses_of(start).into_iter().find(is_wrong);
        if let Some(wrong) = wrong.filter(|_| results.simulated > 0 && request.trace.is_none()) {
            // The findings stand without this, so a kernel that cannot be traced only goes without.
            let part = Part::new(start, true);
            self.with_part(results, |job, _, _, _| report.add_wrong_step(job, part, &wrong, None))
                .ok();
        }
        Ok(report)
    }

    /// Runs it on `gpu`, and gives `look` the first dispatch of each pass, as a job of its own
    /// whose resources hold what the dispatches before it left.
    pub fn each_pass<T>(
        &self,
        gpu: &Gpu,
        mut look: impl FnMut(&mut Executor, &Job) -> Result<T, Error>,
    ) -> Result<Vec<(usize, T)>, Error> {
        let (mut executor, mut cursor) = (Executor::new(gpu), self.cursor(0, None));
        let (mut seen, mut state) = (Vec::new(), State::new());
        while let Some(&(next, _)) = cursor.rest.peek().filter(|_| seen.len() < self.passes.len()) {
            let is_seen = |moment: Moment| seen.iter().any(|(pass, _)| *pass == moment.pass);
            let is_new = !is_seen(next);
            let Some((_, passes)) = cursor.take(|moment| !is_new && is_seen(moment)) else { break };
            let job = self.job(&state, passes);
            if is_new {
                seen.push((next.pass, look(&mut executor, &job)?));
            }
            let run = executor.run_under(&job, Conditions::default())?;
            drop(job);
            state = run.results;
        }
        seen.sort_by_key(|(pass, _)| *pass);
        Ok(seen)
    }

    /// The name of the kernel that the pass with this index runs.
    pub fn kernel_name(&self, pass: usize) -> &str {
        &self.passes[pass].pass.kernel.name
    }

    fn cursor(&self, start: usize, animated: Option<(usize, u32)>) -> Cursor<'_> {
        const CHECKED: &str = "every dispatch was made once when the job was loaded";
        let rest: Box<dyn Iterator<Item = _>> = match &self.file {
            None => Box::new([(Moment::default(), self.passes[0].pass.clone())].into_iter()),
            Some(file) => Box::new(file.dispatches().expect(CHECKED).skip(start).map(|dispatch| {
                let dispatch = dispatch.expect(CHECKED);
                let pass = self.passes[dispatch.pass].dispatch(file, &dispatch).expect(CHECKED);
                (Moment::of(&dispatch), pass)
            })),
        };
        Cursor { rest: rest.peekable(), animated }
    }

    /// Only the last part has results to compare with those that are expected.
    fn part<'a>(&'a self, state: &'a State, passes: Vec<Pass>, is_last: bool) -> Job<'a> {
        let mut job = self.job(state, passes);
        if is_last && !self.expected.is_empty() {
            job.reference = Some(Box::new(Expectations(self)));
        }
        job
    }

    /// Sweeps part after part on one device, until the end or the first error.
    fn sweep(&self, mut executor: Executor, results: &mut Results) -> Result<Swept, Error> {
        let (mut cursor, mut swept) = (self.cursor(0, self.animated()), Swept::default());
        let (mut state, mut start, mut animation) = (State::new(), 0, Vec::new());
        while let Some((moments, passes)) = cursor.take(|_| true) {
            let job = self.part(&state, passes, cursor.is_done());
            let sweep = executor.sweep(&job, WhenWrong::Diagnose)?;
            let (mut run, fails) = (sweep.usual, sweep.diagnoses.iter().any(Diagnosis::is_error));
            let is_simulated = !run.dispatches.is_empty();
            if is_simulated {
                results.simulated = start + moments.len();
            }
            let is_first = swept.diagnoses.is_empty() && !sweep.diagnoses.is_empty();
            if is_simulated && (fails || is_first) {
                results.shown = (start, state.clone());
            }
            for diagnosis in sweep.diagnoses {
                self.record(&mut swept, &job, diagnosis, (start, &moments));
            }
            if run.was_stopped() {
                break;
            }
            swept.counters =
                total(swept.counters.iter().chain(run.reports().map(|it| &it.counters)));
            swept.more_counters = crate::outcome::plus(swept.more_counters, &run);
            if is_simulated && start == 0 {
                let when = (!cursor.is_done()).then(|| frames_of(&moments));
                swept.notes = unwritten::notes(self, &mut executor, &job, &run, when)?;
            }
            drop(job);
            for (resource, bytes) in std::mem::take(&mut run.frames) {
                if let Contents::Texture(texture) = self.held[resource].contents.with_bytes(bytes) {
                    animation.push(texture.picture());
                }
            }
            start += moments.len();
            if cursor.is_done() {
                (swept.run, results.animation) = (Some(run), animation);
                break;
            }
            if swept.counters.is_some_and(|counters| counters.invocations > load::INVOCATIONS) {
                swept.diagnoses.push((too_much_work().into(), None));
            } else if !fails {
                state = run.results;
                continue;
            }
            let frame = moments[moments.len() - 1].frame;
            swept.notes.push(format!("The job stopped in frame {frame}, so it has no results."));
            break;
        }
        if start > PART && swept.diagnoses.iter().all(|(it, _)| !it.is_error()) {
            self.follow_to_the_end(&mut executor, &mut swept)?;
        }
        Ok(swept)
    }

    /// Keeps the first diagnosis of each kind and line, and says where it happened.
    fn record(&self, swept: &mut Swept, job: &Job, mut new: Diagnosis, part: (usize, &[Moment])) {
        const AGAIN: &str = "It happened again later in the job.";
        let (start, moments) = part;
        let earlier = swept.diagnoses.iter_mut().find(|(old, place)| {
            let is_earlier = place.is_some_and(|place| place.start < start);
            // One line may make several results depend on the order.
            let is_alike = old.conditions == Conditions::default()
                || old.finding.message == new.finding.message;
            is_earlier && old.repeats(&new) && is_alike && !new.is_error()
        });
        if let Some((Diagnosis { finding: Finding { notes, .. }, .. }, _)) = earlier {
            notes.extend(notes.iter().all(|note| note != AGAIN).then(|| AGAIN.into()));
            return;
        }
        crate::outcome::reword(&mut new, job);
        let line = new.finding.labels.first().map(|(at, _)| &at.file);
        let could_be =
            |it: &&Moment| line.is_some_and(|it2| *it2 == self.passes[it.pass].source.path);
        let only = moments.iter().filter(could_be).collect::<Vec<_>>();
        let moment = new.pass.map(|pass| moments[pass]).or(match only[..] {
            [only] => Some(*only),
            _ => None,
        });
        if let Some(file) = &self.file {
            let note = match moment {
                Some(at) => {
                    Some(format!("In {} (`{}`).", at.describe(file), self.kernel_name(at.pass)))
                }
                None if new.finding.code == Code::WrongOutput => None,
                None => Some(format!("In {}.", frames_of(moments))),
            };
            new.finding.notes.splice(..0, note);
        }
        swept.diagnoses.push((new, Some(Place { start, moment })));
    }

    /// A result that changes with the conditions is only a warning before the last part, since
    /// nothing says what is right there. It is an error if the expected results are then missed.
    fn follow_to_the_end(&self, executor: &mut Executor, swept: &mut Swept) -> Result<(), Error> {
        let mut tried = vec![Conditions::default()];
        for (diagnosis, _) in swept.diagnoses.iter_mut().filter(|(it, _)| !it.is_allowed) {
            if self.expected.is_empty() || tried.contains(&diagnosis.conditions) {
                continue;
            }
            tried.push(diagnosis.conditions);
            let (mut cursor, mut state) = (self.cursor(0, None), State::new());
            while let Some((_, passes)) = cursor.take(|_| true) {
                let run = executor.run_under(&self.job(&state, passes), diagnosis.conditions)?;
                state = run.results;
            }
            if let Some(name) = self.first_unexpected(&state) {
                let note = format!("`{name}` then differs from the expected values at the end.");
                diagnosis.finding.severity = Severity::Error;
                diagnosis.finding.notes.retain(|note| note != Diagnosis::MAY_BE_HARMLESS);
                diagnosis.finding.notes.push(note);
                if diagnosis.kind == DiagnosisKind::NotPortable {
                    diagnosis.finding.code = Code::WrongOutput;
                    diagnosis.kind = DiagnosisKind::Code(Code::WrongOutput);
                }
                break;
            }
        }
        Ok(())
    }
}

/// Only indirect passes can go past this limit once a job has started.
fn too_much_work() -> Finding {
    let message = format!("the job went past the limit of {} invocations", load::INVOCATIONS);
    Finding::new(
        Code::Unsupported,
        message,
        "Check the counts of each indirect pass, or run fewer frames.",
    )
}

fn frames_of(moments: &[Moment]) -> String {
    match (moments[0].frame, moments[moments.len() - 1].frame) {
        (first, last) if first == last => format!("frame {first}"),
        (first, last) => format!("frames {first} to {last}"),
    }
}

impl Results {
    /// Those of the part that starts with this dispatch, and those that belong to no part.
    fn diagnoses_of(&self, start: usize) -> Vec<Diagnosis> {
        let all = self.examination.diagnoses().iter().zip(&self.examination.places);
        let own = all.filter(|(_, place)| place.is_none_or(|place| place.start == start));
        own.map(|(diagnosis, _)| diagnosis.clone()).collect()
    }

    /// What a resource holds at the end, if the job got there.
    pub(crate) fn contents<'a>(
        &'a self,
        workload: &'a Workload,
        index: usize,
    ) -> Option<&'a Contents> {
        let changed = self.contents.as_ref()?.get(index).and_then(Option::as_ref);
        Some(changed.unwrap_or(&workload.held[index].contents))
    }
}
