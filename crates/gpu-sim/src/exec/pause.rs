//! Decides where a strand gives way to others, under each [`Schedule`].
//!
//! In a kernel without races, only atomics can observe the order of execution. So a strand pauses
//! only before one of those.

use std::collections::HashMap;
use std::mem::replace;

use super::Machine;
use super::atomics::Effect;
use super::race::barrier_for;
use crate::program::lanes::Lanes;
use crate::program::{Op, Root, TouchId};
use crate::{Schedule, Space};

/// A strand gives way after this many atomics in a row, since it may be waiting for another.
const TIME_SLICE: u32 = 1024;

/// The atomics that a strand may repeat without a pause after a compare-exchange. If every retry
/// paused, all but one of the invocations would fail each time.
const RETRIES: u8 = 4;

/// Who gets to run during a pause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// The workgroup's other strands.
    Workgroup,
    /// The other workgroups too.
    Dispatch,
}

#[derive(Clone, Copy)]
pub enum State {
    Ready,
    /// It is about to do an atomic operation, and first lets others have this many more turns.
    Paused {
        scope: Scope,
        turns: u8,
    },
    /// It has ended, or needs a barrier to complete.
    Waiting,
}

impl State {
    /// Whether the strand runs, now that all others in `scope` have had a turn.
    pub fn wakes(&mut self, scope: Scope) -> bool {
        match self {
            Self::Ready => true,
            Self::Paused { scope: own, turns } if *own <= scope => {
                replace(turns, turns.saturating_sub(1)) == 0
            }
            _ => false,
        }
    }

    pub fn paused_for(self) -> Option<Scope> {
        if let Self::Paused { scope, .. } = self { Some(scope) } else { None }
    }
}

/// For each global and lane of a workgroup, the offset of its last atomic operation.
pub type LastWords = HashMap<(usize, u16), i64>;

/// What a strand has done since it last gave way.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    atomics: u32,
    /// The compare-exchange at which it gave way, and how many more retries it may make.
    exchange: (TouchId, u8),
}

impl Machine<'_> {
    /// The state in which the strand stops before `op`, if it is to stop.
    #[inline(never)]
    pub(super) fn pause_before(
        &mut self,
        op: &Op,
        lanes: &Lanes,
        streak: &mut Streak,
    ) -> Option<State> {
        if self.settings.schedule == Schedule::PastBarriers {
            return self.must_wait(op, streak).then_some(State::Waiting);
        }
        let id = op.touch()?;
        let effect = self.atomics.effect(id)?;
        let mut scope = match self.program.touches[id].place.space() {
            Space::Workgroup => Scope::Workgroup,
            _ => Scope::Dispatch,
        };
        let mut turns = match self.settings.schedule {
            // Most pauses are short, and a few let the others get far ahead.
            Schedule::Shuffled(_) if self.chance.u8(..4) == 0 => Some(self.chance.u8(..16)),
            Schedule::Shuffled(_) => Some(self.chance.u8(..2)),
            Schedule::Straggler => {
                let is_seen = self.ordinal == 0 && scope == Scope::Dispatch;
                (is_seen && replace(&mut self.straggles, true)).then_some(0)
            }
            _ => self.returns_to_word(id, lanes.list()).then_some(0),
        };
        let Streak { atomics, exchange: (exchange, retries) } = streak;
        *atomics += 1;
        if *retries > 0 && id <= *exchange {
            *retries -= 1;
            return None;
        }
        if *atomics > TIME_SLICE {
            (scope, turns) = (Scope::Dispatch, Some(0));
        }
        let turns = turns?;
        let retries = if effect == Effect::CompareExchange { RETRIES } else { 0 };
        *streak = Streak { atomics: 0, exchange: (id, retries) };
        Some(State::Paused { scope, turns })
    }

    /// Whether some lane's last atomic operation on this variable was on the same word.
    fn returns_to_word(&mut self, id: TouchId, lanes: &[u16]) -> bool {
        let Root::Global(global) = self.program.touches[id].place.root else { return false };
        let mut returns = false;
        for &lane in lanes {
            let offset = self.byte_offset(id, lane);
            returns |= self.last_words.insert((global, lane), offset) == Some(offset);
        }
        returns
    }

    /// Whether a strand that has gone past a barrier must now wait for the others to reach it.
    fn must_wait(&self, op: &Op, streak: &mut Streak) -> bool {
        let Some((ordered, _)) = self.ahead_of else {
            streak.atomics = 0;
            return false;
        };
        let Some(id) = op.touch() else {
            return matches!(op, Op::Barrier(..) | Op::Fence(_) | Op::SubgroupBarrier);
        };
        let place = &self.program.touches[id].place;
        let Root::Global(global) = place.root else { return false };
        streak.atomics += u32::from(self.atomics.effect(id).is_some());
        let is_ordered = ordered.contains(barrier_for(place.space()));
        is_ordered && self.stores[self.bound[global].store].can_change
            || streak.atomics > TIME_SLICE
    }
}
