//! The interpreter's loop: runs some lanes in lock-step until they reach a barrier, pause or end.

use std::mem::replace;
use std::ops::Range;

use super::pause::{State, Streak};
use super::{Machine, Stopped};
use crate::program::kernel::Map;
use crate::program::lanes::{Lanes, Mask};
use crate::program::{Move, Op};
use crate::{Schedule, Site};

/// Lanes that run together: a whole workgroup, a subgroup, or one invocation.
#[derive(Clone)]
pub struct Strand {
    pub all: Range<usize>,
    full: Mask,
    pub next: usize,
    pub lanes: Lanes,
    pub parked: Vec<Mask>,
    /// Where the next set of active lanes is put together.
    pub regrouped: Mask,
    /// For each slot, the loop that owns it.
    pub loops: Vec<Loop>,
    /// The operation at which it waits.
    pub barrier: Option<usize>,
    pub state: State,
    pub streak: Streak,
    /// Its work since the last barrier.
    pub work: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Loop {
    pub iterations: u64,
    /// The work done by the end of its first iteration.
    started: u64,
    site: Site,
}

impl Strand {
    pub fn new(all: Range<usize>, slots: usize) -> Self {
        Self {
            full: Mask::of(all.clone()),
            all,
            next: 0,
            lanes: Lanes::default(),
            parked: vec![Mask::default(); slots],
            regrouped: Mask::default(),
            loops: vec![Loop::default(); slots],
            barrier: None,
            state: State::Ready,
            streak: Streak::default(),
            work: 0,
        }
    }

    pub fn restart(&mut self) {
        (self.next, self.state, self.streak, self.work) = (0, State::Ready, Streak::default(), 0);
        if self.lanes.count() != self.all.len() {
            self.lanes.set_words(&self.full, self.words());
        }
    }

    /// The words of a mask that have its lanes.
    pub fn words(&self) -> Range<usize> {
        self.all.start / 64..self.all.end.div_ceil(64)
    }

    /// Whether both wait at one barrier, in the same iteration of every loop around it.
    pub fn waits_with(&self, other: &Self) -> bool {
        let mut loops = self.loops.iter().zip(&other.loops);
        self.barrier == other.barrier && loops.all(|(a, b)| a.iterations == b.iterations)
    }
}

impl Machine<'_> {
    /// `started` is the work done when the workgroup started.
    pub(super) fn run(
        &mut self,
        strand: &mut Strand,
        started: u64,
        deadline: u64,
    ) -> Result<(), Stopped> {
        let is_usual = self.settings.schedule == Schedule::InTurn
            && self.settings.withheld.is_none()
            && !self.is_metered();
        match is_usual {
            true => self.interpret::<false>(strand, started, deadline),
            false => self.interpret::<true>(strand, started, deadline),
        }
    }

    /// Without `WATCHED`, nothing pauses, meters or withholds between two operations.
    #[inline(never)]
    fn interpret<const WATCHED: bool>(
        &mut self,
        strand: &mut Strand,
        started: u64,
        deadline: u64,
    ) -> Result<(), Stopped> {
        let (ops, resumed) = (&self.program.ops[..], self.work);
        if strand.next == 0 && self.program.has_barriers {
            self.returns[strand.all.clone()].fill(0);
        }
        strand.barrier = None;
        self.work += 20;
        let can_pause = self.settings.schedule != Schedule::InTurn;
        let mut has_paused = replace(&mut strand.state, State::Waiting).paused_for().is_some();
        while let Some(op) = ops.get(strand.next) {
            if self.work > deadline {
                let alone = strand.all.len() < self.regs.lanes;
                self.give_up(strand, if alone { resumed } else { started });
                return Err(Stopped);
            }
            if WATCHED {
                if can_pause
                    && !replace(&mut has_paused, false)
                    && let Some(state) = self.pause_before(op, &strand.lanes, &mut strand.streak)
                {
                    strand.state = state;
                    break;
                }
                if self.is_metered() {
                    self.meter(Some(strand.next), &strand.lanes);
                }
            }
            strand.next += 1;
            let lanes = &strand.lanes;
            if self.taints.any() {
                self.propagate(strand.next - 1, lanes);
            }
            match *op {
                Op::Map(ref map) => {
                    (map.kernel.run)(map, &self.regs, lanes);
                    self.tally.steps += 1;
                    self.tally.flops += u64::from(map.kernel.flops);
                    self.work += 7 + lanes.width() * u64::from(map.kernel.cost) / 8;
                }
                Op::Round(ref map) => self.round(map, lanes),
                Op::Copy(ref copy) => self.copy(copy, lanes),
                Op::Control { action, slot, skip } => {
                    self.control(strand, action, slot);
                    if strand.lanes.is_empty() {
                        strand.next = skip;
                    }
                }
                Op::Repeat { top, slot, site } => {
                    let this = &mut strand.loops[slot];
                    if this.iterations == 0 {
                        (this.started, this.site) = (self.work, site);
                        self.last_loop = Some(site);
                    }
                    this.iterations += 1;
                    self.tally.steps += 1;
                    self.work += 6;
                    strand.next = top;
                }
                Op::Barrier(..) => {
                    self.tally.steps += 1;
                    strand.barrier = Some(strand.next - 1);
                    break;
                }
                Op::Fence(spaces) => {
                    self.clocks.fence(spaces);
                    self.work += 6;
                }
                Op::SubgroupBarrier => {
                    self.clocks.subgroup_barrier(lanes.list());
                    self.work += 10 + lanes.list().len() as u64 * 2;
                }
                Op::Load(touch, out) => {
                    if !self.load_adjacent(touch, out, lanes) {
                        self.load(touch, out, lanes);
                    }
                }
                Op::Store(touch, ref values) => {
                    if !self.store_adjacent(touch, values, lanes) {
                        self.store(touch, values, lanes);
                    }
                }
                Op::Atomic(touch, ref atomic) => self.atomic(touch, atomic, lanes),
                Op::Texel(ref texel) => self.texel(texel, lanes),
                Op::Sample(ref sample) => self.sample(sample, lanes),
                Op::Measure { global, level, out } => self.measure(global, level, out, lanes),
                Op::Subgroup { what, value, out } => self.collective(what, value, out, lanes),
                Op::Matrix(ref matrix) => self.matrix(strand.next - 1, matrix, lanes),
                Op::Check(ref check) => self.check(strand.next - 1, check, lanes),
                Op::Probe(ref probe) => self.probe(probe, lanes),
            }
            if WATCHED && let Some(withheld) = self.settings.withheld {
                self.withhold(withheld, op, &strand.lanes);
            }
        }
        if WATCHED && self.is_metered() {
            self.meter(None, &strand.lanes);
        }
        self.work += self.tally.settle(&strand.lanes, &mut self.details.counters);
        Ok(())
    }

    /// Blames the innermost loop that has been running for most of the time, since a short loop
    /// inside an endless one is innocent.
    #[cold]
    fn give_up(&mut self, strand: &Strand, since: u64) {
        let running = || strand.loops.iter().enumerate().filter(|(_, this)| this.iterations > 0);
        let guilty =
            running().rfind(|(_, this)| self.work - this.started >= (self.work - since) / 2);
        let (slot, site) =
            guilty.or(running().next()).map(|(slot, this)| (slot, this.site)).unzip();
        // If no lane is active at this moment, some are parked further inside the loop.
        let parked = |lane: &usize| {
            strand.parked[slot.map_or(0, |slot| slot + 1)..].iter().any(|mask| mask.contains(*lane))
        };
        let inside =
            strand.all.clone().find(|lane| strand.lanes.mask().contains(*lane) || parked(lane));
        let lane = inside.unwrap_or(strand.all.start) as u16;
        self.tally.settle(&strand.lanes, &mut self.details.counters);
        self.out_of_work(site, lane, self.tally.steps_of(lane));
    }

    #[inline(never)]
    fn round(&mut self, map: &Map, lanes: &Lanes) {
        (map.kernel.run)(map, &self.regs, lanes);
        self.work += 7 + lanes.width() * u64::from(map.kernel.cost) / 8;
    }

    #[inline(never)]
    fn copy(&mut self, copy: &Move, lanes: &Lanes) {
        let (regs, span) = (self.regs, lanes.span());
        let one_by_one = span.len() == 1 || lanes.is_sparse() || copy.masked && lanes.has_gaps();
        for i in 0..copy.count {
            let (to, from) = (copy.to + i, copy.from + i * copy.step);
            if one_by_one {
                let (to, from) = (regs.row(to), regs.row(from));
                for &lane in lanes.list() {
                    to[usize::from(lane)].set(from[usize::from(lane)].get());
                }
            } else {
                let pairs = regs.part(to, span).iter().zip(regs.part(from, span));
                pairs.for_each(|(to, from)| to.set(from.get()));
            }
        }
        let each = if one_by_one { lanes.list().len() / 2 } else { span.len() / 8 };
        self.work += 5 + copy.count as u64 * (3 + each as u64);
    }
}
