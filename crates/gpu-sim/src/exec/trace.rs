//! Records accesses one by one, for those who want to see them.

use super::Machine;
use super::memory::Hits;
use crate::Event;
use crate::program::lanes::Lanes;
use crate::program::{Reg, TouchId};

impl Machine<'_> {
    pub(super) fn is_tracing(&self) -> bool {
        self.options.trace_limit > 0 && !self.report.trace_truncated
    }

    pub(super) fn trace(
        &mut self,
        id: TouchId,
        hits: &Hits,
        lanes: &Lanes,
        values: &[Reg],
        offset: impl Fn(&Self, u16) -> i64,
    ) {
        for &lane in lanes.list() {
            if self.report.trace.len() == self.options.trace_limit {
                self.report.trace_truncated = true;
                return;
            }
            let hit = hits.lanes.binary_search(&lane).ok();
            let event = Event {
                access: self.access(id, self.ordinal, lane),
                global: self.program.touches[id].place.variable.global.unwrap_or_default(),
                offset: offset(self, lane),
                words: match hit.and_then(|i| hits.left.get(i)) {
                    Some(&left) => vec![left],
                    None => values.iter().map(|&reg| self.regs.get(reg, lane)).collect(),
                },
                phase: self.phase,
                out_of_bounds: hit.is_none(),
                races: hits.races.iter().any(|&(i, _)| Some(i) == hit),
            };
            self.report.trace.push(event);
        }
    }

    /// Where in its variable a lane's access falls, whether or not that is inside it.
    pub(super) fn byte_offset(&self, id: TouchId, lane: u16) -> i64 {
        let place = &self.program.touches[id].place;
        let steps = place.indices.iter().map(|index| {
            let value = index.value.widen(self.regs.get(index.value.reg, lane));
            value.saturating_mul(index.stride.into())
        });
        steps.fold(place.offset.into(), i64::saturating_add).saturating_mul(4)
    }
}
