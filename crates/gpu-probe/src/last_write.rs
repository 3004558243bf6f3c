//! Finds the write that gave an element its final value.

use std::ops::Range;

use gpu_sim::{Options, Traced};

use crate::{Conditions, Element, Error, Executor, Job, Run, Write};

/// The most writes to one element that are recorded in one pass.
const WRITES: usize = 1 << 16;

impl Executor {
    /// Repeats `run`, which had these conditions, and traces the writes to one element.
    pub fn trace_element(
        &mut self,
        job: &Job,
        run: &Run,
        conditions: Conditions,
        (resource, index): (usize, usize),
    ) -> Result<Element, Error> {
        let offsets = job.resources[resource].offsets(index);
        let last_write = match run.dispatches.is_empty() {
            true => None,
            false => self.trace_writes(job, run, conditions, (resource, offsets))?.0,
        };
        Ok(Element { resource, index, last_write })
    }

    /// Where elements may come in any order, a finding names none. This traces the first element
    /// of a wrong result that is not wanted.
    pub fn trace_stray(
        &mut self,
        job: &Job,
        run: &Run,
        conditions: Conditions,
    ) -> Result<Option<Element>, Error> {
        let stray = || {
            let reference = job.reference.as_ref().filter(|_| !run.was_stopped())?;
            let (resource, _) = reference.first_wrong(run)?;
            Some((resource, *reference.goal(run, resource)?.wrong.first()?))
        };
        stray().map(|stray| self.trace_element(job, run, conditions, stray)).transpose()
    }

    /// The last write to these [offsets](gpu_sim::Event::offset) of a resource, with the traced run.
    pub(crate) fn trace_writes(
        &mut self,
        job: &Job,
        run: &Run,
        conditions: Conditions,
        (resource, offsets): (usize, Range<i64>),
    ) -> Result<(Option<Write>, Run), Error> {
        let traced = self.run_tracing(job, run, conditions, (resource, offsets), WRITES)?;
        let mut last_write = None;
        for (pass, dispatched) in traced.dispatches.iter().enumerate().rev() {
            let write = dispatched.report.trace.iter().rfind(|event| !event.out_of_bounds);
            if let Some(write) = write {
                let is_last = !dispatched.report.trace_truncated;
                last_write = is_last.then_some(Write { pass, access: write.access });
                break;
            }
        }
        Ok((last_write, traced))
    }

    /// Repeats `run`, and traces in each pass the first `trace_limit` writes to these
    /// [offsets](gpu_sim::Event::offset) of a resource.
    pub fn run_tracing(
        &mut self,
        job: &Job,
        run: &Run,
        conditions: Conditions,
        (resource, offsets): (usize, Range<i64>),
        trace_limit: usize,
    ) -> Result<Run, Error> {
        self.run_with(job, &conditions.settings(), |pass| {
            let (options, dispatched) = (conditions.options(), run.dispatches.get(pass));
            match dispatched.and_then(|it| it.writable_global(&job.passes[pass], resource)) {
                Some(global) => {
                    let traced = Traced::Writes(global, offsets.clone());
                    Options { traced, trace_limit, ..options }
                }
                None => options,
            }
        })
    }
}
