//! The CPU's results for a case, as the reference of its job.

use std::collections::HashMap;
use std::sync::Arc;

use gpu_probe::{Goal, Reference, Run};
use gpu_shader::Location;

use crate::case::Data;
use crate::compare::Comparison;
use crate::{Case, Finding, Kind, Trial, diagnose};

pub(super) struct CpuResults<'a>(pub &'a Arc<Case>);

impl Reference for CpuResults<'_> {
    fn first_wrong(&self, run: &Run) -> Option<(usize, Option<usize>)> {
        let trial = Trial::of(self.0, run.clone());
        let wrong = trial.first_wrong()?;
        Some((wrong.index, wrong.wrong.first().copied().filter(|_| !wrong.slot.any_order)))
    }

    fn describe(&self, run: &Run, writer: Option<Location>) -> Finding {
        let trial = Trial::of(self.0, run.clone());
        let wrong = trial.first_wrong().expect("only a wrong run is described");
        let finding = diagnose::describe(&trial, &wrong, Kind::Kernel, writer.is_some(), &[]);
        let Some(&item) = wrong.wrong.first().filter(|_| writer.is_some()) else { return finding };
        finding.at(writer, wrong.slot.difference(item, &wrong.got, &wrong.want))
    }

    fn goal(&self, run: &Run, resource: usize) -> Option<Goal<'_>> {
        let slot = &self.0.slots[resource];
        let (wanted, got) =
            (slot.wanted()?, slot.initial.with_bytes(run.results[resource].clone()?));
        Some(match slot.any_order {
            true => Goal::new(&[], strays(&got, wanted)),
            false => Goal::new(&wanted.bytes, Comparison::new(self.0, resource, &got)?.wrong),
        })
    }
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
