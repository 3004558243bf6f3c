//! Every measure of what a run costs on the simulator, and their values.

use std::ops::Index;

use gpu_sim::{Counters, Details, MoreCounters, Report};

use crate::{Counter, Run};

/// One of the simulator's measures of cost. Programs match on every [`Counter`], so further
/// measures are added here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// One that a report holds.
    Counter(Counter),
    /// For each step of a warp, those of its 32 lanes that take no part. It measures divergence.
    IdleSteps,
    /// Load instructions on storage. One moves up to 16 bytes, such as a `vec4f`.
    StorageLoads,
    /// Words read from workgroup memory.
    WorkgroupReads,
    /// Words written to workgroup memory.
    WorkgroupWrites,
    /// Floating-point operations. A multiply-add is two.
    Flops,
}

/// The value of every [`Measure`], for any number of dispatches. Index it with a measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs([u64; Measure::ALL.len()]);

impl From<Counter> for Measure {
    fn from(counter: Counter) -> Self {
        Self::Counter(counter)
    }
}

impl Measure {
    /// Every measure. New ones are added at the end.
    pub const ALL: &[Self] = &[
        Self::Counter(Counter::Dispatches),
        Self::Counter(Counter::Invocations),
        Self::Counter(Counter::Steps),
        Self::Counter(Counter::BusiestAccesses),
        Self::Counter(Counter::StorageReads),
        Self::Counter(Counter::StorageWrites),
        Self::Counter(Counter::Transactions),
        Self::Counter(Counter::BankConflicts),
        Self::Counter(Counter::StorageAtomics),
        Self::Counter(Counter::AtomicContention),
        Self::IdleSteps,
        Self::StorageLoads,
        Self::WorkgroupReads,
        Self::WorkgroupWrites,
        Self::Flops,
    ];

    /// What it counts, in words that follow a number.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counter(counter) => counter.name(),
            Self::IdleSteps => "idle steps",
            Self::StorageLoads => "storage loads",
            Self::WorkgroupReads => "reads of workgroup memory",
            Self::WorkgroupWrites => "writes to workgroup memory",
            Self::Flops => "floating-point operations",
        }
    }

    /// Its position in [`Measure::ALL`].
    pub fn index(self) -> usize {
        Self::ALL.iter().position(|&it| it == self).expect("the list has every measure")
    }

    /// Whether it is the cost of the busiest invocation or word, and not a sum.
    pub(crate) fn is_of_busiest(self) -> bool {
        matches!(self, Self::Counter(counter) if counter.is_of_busiest())
    }

    /// Its value for one dispatch or one operation.
    pub fn of(self, counters: &Counters, more: &MoreCounters) -> u64 {
        match self {
            Self::Counter(counter) => counter.over([counters]),
            Self::IdleSteps => more.idle_steps,
            Self::StorageLoads => more.storage_loads,
            Self::WorkgroupReads => more.workgroup_reads,
            Self::WorkgroupWrites => more.workgroup_writes,
            Self::Flops => more.flops,
        }
    }
}

impl Costs {
    /// The costs of some dispatches: the largest for a "busiest" measure, else the sum. A report
    /// that has no details adds only to the [`Counter`]s.
    pub fn of<'a>(reports: impl IntoIterator<Item = &'a Report>, details: &[Details]) -> Self {
        let mut costs = Self::default();
        for (index, report) in reports.into_iter().enumerate() {
            let more = details.get(index).map(|details| details.counters).unwrap_or_default();
            for (total, measure) in costs.0.iter_mut().zip(Measure::ALL) {
                let cost = measure.of(&report.counters, &more);
                *total = match measure.is_of_busiest() {
                    true => cost.max(*total),
                    false => total.saturating_add(cost),
                };
            }
        }
        costs
    }

    /// The costs of one operation, which is no dispatch.
    pub(crate) fn of_operation(counters: &Counters, more: &MoreCounters) -> Self {
        let mut costs = Self(std::array::from_fn(|at| Measure::ALL[at].of(counters, more)));
        costs.0[Measure::from(Counter::Dispatches).index()] = 0;
        costs
    }

    /// The sum by every measure, as a line's costs are the sums of its operations'.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].saturating_add(other.0[at])))
    }
}

impl<M: Into<Measure>> Index<M> for Costs {
    type Output = u64;

    fn index(&self, measure: M) -> &u64 {
        &self.0[measure.into().index()]
    }
}

impl Run {
    /// What all its dispatches cost. Nothing is counted on a GPU.
    pub fn costs(&self) -> Costs {
        Costs::of(self.reports(), &self.details)
    }
}
