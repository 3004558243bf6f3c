//! Runs a job again under the conditions of a diagnosis, and traces what the page will draw.

use gpu_core::Gpu;
use gpu_probe::debug::{self, Debugger};
use gpu_probe::{Conditions, Diagnosis, Element, Error, Executor, Job, Run};
use gpu_shader::plain_text::ShowPath;
use gpu_shader::{ResourceKind, Source};
use gpu_sim::Traced;

use crate::interest::{Interest, Part, writers};
use crate::leads::Leads;
use crate::listing::Listing;
use crate::page::{self, Contents, Subject};
use crate::recording::{Form, Goal, Recording, Variable};
use crate::{drawing, parameters, visits};

/// Accesses on the page besides those that lead to a mistake: of one dispatch, and of all.
const ROOM: (usize, usize) = (12_000, 48_000);

/// The page for a job, with the diagnoses that a sweep gave. `about` describes its parameters.
pub fn job(
    job: &Job,
    source: &Source,
    about: &str,
    diagnoses: &[Diagnosis],
) -> Result<String, Error> {
    let title = source.path.file_name().unwrap_or_default().shown();
    let clean = match diagnoses {
        [] => "No findings on the simulator.",
        _ => "No errors on the simulator.",
    };
    page(job, Subject { title, about: about.into(), clean, source, diagnoses, budgets: &[] })
}

pub(crate) fn page(job: &Job, mut subject: Subject) -> Result<String, Error> {
    let mut executor = Executor::new(&Gpu::full_simulator()?);
    let first = subject.diagnoses.iter().min_by_key(|diagnosis| !diagnosis.is_error());
    let conditions = first.map(|diagnosis| diagnosis.conditions).unwrap_or_default();

    // What is worth tracing is known only after a run.
    let untraced = executor.run_under(job, conditions)?;
    // Idle steps mean something only in lock-step, so costs are shown as the budgets count them.
    let costs = match conditions == Conditions::default() {
        true => untraced.costs(),
        false => executor.run_under(job, Conditions::default())?.costs(),
    };
    let element = match subject.diagnoses.iter().find_map(|diagnosis| diagnosis.element) {
        None => executor.trace_stray(job, &untraced, conditions)?,
        named => named,
    };
    // Without its variables and prints, the page still shows the accesses, and says why.
    let mut failure = None;
    let mut debugger = Debugger::under(job, subject.diagnoses, conditions)?;
    let prints = or_note(debugger.prints(), &mut failure);
    let offsets = |it: Element| (it.resource, job.resources[it.resource].offsets(it.index));
    let origin = element.map(offsets).map(|(resource, at)| debugger.origin(resource, at));
    let leads = origin.map(|origin| or_note(origin.map(Leads::new), &mut failure));
    let interest = Interest::new(
        job,
        &untraced,
        subject.diagnoses,
        element,
        leads.unwrap_or_default(),
        &prints,
    );
    let mut parts = interest.parts(job, &untraced);
    let (run, options) = loop {
        let mut options = vec![conditions.options(); job.passes.len()];
        parts.iter().for_each(|part| options[part.pass] = part.options(conditions.options()));
        let run = executor.watch(job, &conditions.settings(), |pass| options[pass].clone())?;
        let shrink = |part: &mut Part| part.shrink(&run.dispatches[part.pass].report);
        if run.was_stopped() || parts.iter_mut().map(shrink).filter(|&again| again).count() == 0 {
            break (run, options);
        }
    };

    let about = [subject.about].into_iter().chain(conditions.describe());
    subject.about = about.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ");
    if run.was_stopped() {
        subject.budgets = &[];
    }
    let replay = Replay { job, run: &run, interest: &interest, drawn: parts.len() };
    let mut listing = Listing::new(subject.source);
    let recordings = parts.iter().map(|it| replay.recording(it.pass, &options[it.pass].traced));
    let mut dispatches: Vec<_> = recordings.map(|it| drawing::draw(&it, &mut listing)).collect();
    let recorded = debugger.record(&visits::choose(&dispatches, &run, &interest));
    visits::add(&mut dispatches, &or_note(recorded, &mut failure), &run, &interest, &mut listing);
    let contents = Contents { listing, dispatches, prints, failure, costs };
    Ok(page::render(subject, job, &run, &interest, contents))
}

fn or_note<T: Default>(result: Result<T, debug::Error>, failure: &mut Option<String>) -> T {
    result.map_err(|error| *failure = Some(error.to_string())).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Replay<'a> {
    job: &'a Job<'a>,
    run: &'a Run,
    interest: &'a Interest,
    /// How many dispatches are drawn.
    drawn: usize,
}

impl<'a> Replay<'a> {
    fn recording(self, pass: usize, traced: &'a Traced) -> Recording<'a> {
        let dispatched = &self.run.dispatches[pass];
        let bound = dispatched.slots.iter().copied().chain(self.forgotten(pass));
        Recording {
            index: pass,
            has_task: self.job.reference.is_some(),
            kernel: &self.job.passes[pass].kernel,
            about: self.job.passes[pass].about.clone(),
            parameters: parameters::of_pass(self.job, pass),
            interest: self.interest,
            room: match self.interest.is_central(pass) {
                true => ROOM.0,
                false => ROOM.0.min(ROOM.1 / self.drawn),
            },
            report: &dispatched.report,
            traced,
            variables: bound.filter_map(|bound| self.variable(pass, bound)).collect(),
        }
    }

    /// In the last pass, the outputs that are declared and that no pass uses.
    fn forgotten(self, pass: usize) -> impl Iterator<Item = (u32, usize)> {
        let dispatches = &self.run.dispatches;
        let is_used = |index| dispatches.iter().flat_map(|d| &d.slots).any(|&(_, to)| to == index);
        let swapped =
            move |index| self.job.passes[pass].swaps.iter().fold(index, gpu_probe::swapped);
        let bound = self.job.passes[pass].bound().map(move |(it, index)| (it, swapped(index)));
        let forgotten = bound.filter(move |&(declared, index)| {
            let is_output = declared.is_writable() && self.job.resources[index].is_result;
            pass + 1 == dispatches.len() && is_output && !declared.used && !is_used(index)
        });
        forgotten.map(|(declared, index)| (declared.variable.index() as u32, index))
    }

    fn variable(self, pass: usize, (global, index): (u32, usize)) -> Option<Variable<'a>> {
        let Self { job, run, interest, .. } = self;
        let (declared, resource) = (job.passes[pass].declaration(global)?, &job.resources[index]);
        let snapshot = |pass: usize, global| run.snapshots[pass].get(&global).map(|(_, it)| &**it);
        let result = run.results[index].as_deref();
        let form = match (&declared.kind, resource.form) {
            (_, gpu_probe::Form::Texture(shape)) => Form::Texture(shape),
            (ResourceKind::Storage { layout, .. }, _) => {
                Form::Buffer(layout, resource.width.map(|width| width as usize * resource.stride))
            }
            _ => return None,
        };
        // A later pass may know the same resource by another name.
        let mut later = (pass + 1..run.dispatches.len()).flat_map(|pass| {
            let same = run.dispatches[pass].slots.iter().filter(move |(_, to)| *to == index);
            same.map(move |&(global, _)| (pass, global))
        });
        let next = later.find_map(|(pass, global)| snapshot(pass, global));
        let writers: Vec<_> = writers(job, run, index).collect();
        let element = interest.element.filter(|element| element.resource == index);
        let is_last = declared.is_writable() && writers.last().is_none_or(|&last| last == pass);
        let has_final_values = is_last || (element.is_some() && interest.home <= Some(pass));
        let reference = job.reference.as_ref().filter(|_| has_final_values && !run.was_stopped());
        let goal = reference.and_then(|reference| reference.goal(run, index)).map(|goal| Goal {
            expected: goal.expected,
            stride: resource.stride,
            wrong: goal.wrong,
            result: result.unwrap_or_default(),
        });
        let bytes = |index: usize| (index * resource.stride) as i64;
        Some(Variable {
            global,
            resource: index,
            is_own: writers.iter().all(|&writer| writer == pass),
            named: element.map(|element| bytes(element.index)..bytes(element.index + 1)),
            name: &declared.name,
            form,
            writable: declared.is_writable(),
            before: snapshot(pass, global).or(result)?,
            after: next.or(result),
            goal,
        })
    }
}
