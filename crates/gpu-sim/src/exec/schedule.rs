//! Decides which workgroup runs next, and which strand of it.
//!
//! A GPU keeps several workgroups resident, and switches between them. Each resident here has its
//! own registers and workgroup memory. It runs until its strands have all [paused](super::pause) or
//! ended, and then the next has its turn. The usual schedule has one resident, and never pauses.

use std::collections::VecDeque;

use super::bind::Store;
use super::counters::Tally;
use super::pause::{LastWords, Scope, State};
use super::race::{self, Clocks};
use super::strand::Strand;
use super::taint::Taints;
use super::{Machine, Stopped};
use crate::program::lanes::Registers;
use crate::program::{Op, Program};
use crate::{Order, Schedule, Space, limits};

/// Up to this size, a dispatch can afford to run each invocation alone.
const SMALL_DISPATCH: u64 = 1 << 14;

/// After this many rounds of its strands, a workgroup gives way even if some could go on.
const ROUNDS: u32 = 256;

/// The strands of a resident workgroup.
struct Resident {
    strands: Vec<Strand>,
    is_running: bool,
    /// The work of its earlier turns.
    work: u64,
}

/// The fields of [`Machine`] that belong to one resident, while another has its turn.
pub struct Suspended<'a> {
    regs: Registers<'a>,
    workgroup_memory: Vec<Store<'a>>,
    pub clocks: Clocks,
    taints: Taints,
    tally: Tally,
    last_words: LastWords,
    ordinal: u64,
    phase: u32,
    returns: Vec<u32>,
}

#[derive(PartialEq)]
enum Turn {
    Paused,
    Ended,
}

/// How many workgroups are under way at a time.
pub fn residents(program: &Program, schedule: Schedule, groups: u64) -> usize {
    let bytes = ((program.fixed.len() + program.registers) * program.lanes() * 4).max(1) as u64;
    let room = (2 * limits::REGISTER_BYTES / bytes).min(race::RESIDENTS);
    match schedule {
        Schedule::InTurn | Schedule::PastBarriers => 1,
        _ => groups.min(room).max(1) as usize,
    }
}

impl<'a> Machine<'a> {
    /// Makes room for further residents. `memory` has the words of their workgroup variables.
    pub(super) fn add_residents(
        &mut self,
        registers: impl Iterator<Item = Registers<'a>>,
        memory: &'a mut [Vec<u32>],
    ) {
        let mut memory = memory.iter_mut();
        let suspended = registers.zip(1..).map(|(regs, resident)| {
            let variables = self.stores.iter().filter(|store| store.space == Space::Workgroup);
            let variables = variables.zip(&mut memory).map(|(store, words)| store.twin(words));
            Suspended {
                regs,
                workgroup_memory: variables.collect(),
                clocks: Clocks::new(self.program, self.options.subgroup_size, resident),
                taints: Taints::default(),
                tally: Tally::new(regs.lanes),
                last_words: LastWords::default(),
                ordinal: 0,
                phase: 0,
                returns: vec![0; regs.lanes],
            }
        });
        self.suspended = suspended.collect::<VecDeque<_>>();
    }

    /// Suspends the running resident, and takes up the one that has waited longest.
    fn switch(&mut self) {
        use std::mem::swap;
        let Some(mut other) = self.suspended.pop_front() else { return };
        let variables = self.stores.iter_mut().filter(|store| store.space == Space::Workgroup);
        variables.zip(&mut other.workgroup_memory).for_each(|(own, other)| swap(own, other));
        swap(&mut self.regs, &mut other.regs);
        swap(&mut self.clocks, &mut other.clocks);
        swap(&mut self.taints, &mut other.taints);
        swap(&mut self.tally, &mut other.tally);
        swap(&mut self.last_words, &mut other.last_words);
        swap(&mut self.ordinal, &mut other.ordinal);
        swap(&mut self.phase, &mut other.phase);
        swap(&mut self.returns, &mut other.returns);
        self.suspended.push_back(other);
    }

    pub(super) fn run_groups(&mut self, groups: u64) {
        let (mut residents, mut moving) = (Vec::new(), Vec::new());
        for _ in 0..=self.suspended.len() {
            residents.push(Resident { strands: self.strands(groups), is_running: false, work: 0 });
            moving = self.fill_fixed();
            self.switch();
        }
        let mut started = 0;
        while started < groups || residents.iter().any(|resident| resident.is_running) {
            for resident in &mut residents {
                while resident.is_running || started < groups {
                    if !resident.is_running {
                        if self.is_hopeless(started, groups) {
                            return self.out_of_work(None, 0, self.report.counters.steps);
                        }
                        self.start_group(started, &moving);
                        resident.strands.iter_mut().for_each(Strand::restart);
                        (resident.is_running, resident.work, started) = (true, 0, started + 1);
                    }
                    let turn = self.take_turn(resident);
                    if let Ok(Turn::Paused) = turn {
                        break;
                    }
                    if self.is_metered() {
                        self.meter_group();
                    }
                    self.tally.end_group(&mut self.report.counters);
                    resident.is_running = false;
                    if turn.is_err() {
                        return;
                    }
                }
                self.switch();
            }
        }
    }

    /// Divides a workgroup into strands, in the order in which they run.
    fn strands(&self, groups: u64) -> Vec<Strand> {
        let lanes = self.regs.lanes;
        let width = match self.options.order {
            Order::LockStep | Order::GroupsReversed => lanes,
            // Nothing but a subgroup operation lets a kernel rely on its neighbours keeping pace.
            _ if !self.program.has_subgroup_ops && groups * lanes as u64 <= SMALL_DISPATCH => 1,
            _ => self.options.subgroup_size as usize,
        };
        let starts = (0..lanes).step_by(width);
        let strands = starts.map(|at| Strand::new(at..lanes.min(at + width), self.program.slots));
        let mut strands: Vec<_> = strands.collect();
        if self.options.order == Order::SubgroupsReversed {
            strands.reverse();
        }
        strands
    }

    /// Whether the dispatch is past its limit, or so plainly going to be that nobody should wait.
    fn is_hopeless(&self, started: u64, groups: u64) -> bool {
        let limit = self.options.work_limit;
        let total = limit.saturating_mul(limits::WORK_PER_DISPATCH);
        self.work > total || self.work / 2 > limit && self.work / started > total / groups * 4
    }

    fn take_turn(&mut self, resident: &mut Resident) -> Result<Turn, Stopped> {
        let Resident { strands, work, .. } = resident;
        // Narrow strands take longer over the same kernel, so together they are allowed more.
        let (limit, started) = (self.options.work_limit, self.work - *work);
        let deadline = started.saturating_add(limit.saturating_mul(strands.len().min(16) as u64));
        let runs_ahead = self.settings.schedule == Schedule::PastBarriers;
        // If strands go on past a barrier, these are copies of them as they reached it.
        let mut arrivals = Vec::new();
        let (mut scope, mut rounds) = (Scope::Dispatch, 0);
        loop {
            for strand in strands.iter_mut() {
                if strand.state.wakes(scope) {
                    self.resume(strand, started, deadline)?;
                }
                if runs_ahead {
                    arrivals.push(strand.clone());
                    self.run_ahead(strand, started, deadline)?;
                }
            }
            (scope, rounds) = (Scope::Workgroup, rounds + 1);
            match strands.iter().filter_map(|strand| strand.state.paused_for()).min() {
                Some(Scope::Workgroup) if rounds < ROUNDS => continue,
                Some(_) => {
                    *work = self.work - started;
                    return Ok(Turn::Paused);
                }
                None => rounds = 0,
            }
            let waiting = if runs_ahead { &arrivals[..] } else { &strands[..] };
            let Some(first) = waiting.iter().find(|strand| strand.barrier.is_some()) else {
                return Ok(Turn::Ended);
            };
            if let Some(&Op::Barrier(spaces, site)) = first.barrier.map(|at| &self.program.ops[at])
            {
                self.barrier(spaces, site, first, waiting);
            }
            arrivals.clear();
            strands.iter_mut().for_each(|strand| (strand.state, strand.work) = (State::Ready, 0));
        }
    }

    /// Runs a strand, which has one workgroup's limit of work between two barriers.
    fn resume(&mut self, strand: &mut Strand, started: u64, deadline: u64) -> Result<(), Stopped> {
        let (before, left) = (self.work, self.options.work_limit.saturating_sub(strand.work));
        self.run(strand, started, deadline.min(before.saturating_add(left)))?;
        strand.work += self.work - before;
        Ok(())
    }

    /// Lets a strand go on from its barrier, up to the first operation that the barrier orders.
    fn run_ahead(
        &mut self,
        strand: &mut Strand,
        started: u64,
        deadline: u64,
    ) -> Result<(), Stopped> {
        if let Some(&Op::Barrier(spaces, site)) = strand.barrier.map(|at| &self.program.ops[at]) {
            self.ahead_of = Some((spaces | self.atomics.fenced, site));
            self.resume(strand, started, deadline)?;
            self.ahead_of = None;
        }
        Ok(())
    }
}
