//! Follows the values of bad reads until they are used or discarded.
//!
//! HLSL evaluates both sides of `?:`, `&&` and `||`, so a correct kernel may read out of bounds and
//! throw the value away. Under its rules such a read only marks its result. Marks spread to what
//! is computed from it, and the read is reported when a marked value is stored or steers a branch.
//! The same goes for undefined memory in any language: copying a half-filled struct does no harm.

use std::collections::HashMap;
use std::ops::Range;

use super::Machine;
use super::findings::Flaw;
use crate::program::kernel::{Map, Uses};
use crate::program::lanes::Lanes;
use crate::program::{Action, Atomic, Collective, Op, Reg, Root, TexelAction, TouchId};

/// One more than an index into [`Doubts::reads`], or 0 for a sound value.
type Mark = u32;

#[derive(Default)]
pub struct Doubts {
    /// A mark for each cell of the registers. Empty until this workgroup makes a bad read.
    marks: Vec<Mark>,
    /// The latest bad read by a touch, lane and register, unless it has been reported.
    reads: Vec<Option<(TouchId, u16, Flaw)>>,
    by_reader: HashMap<(TouchId, u16, Reg), Mark>,
}

impl Doubts {
    #[inline]
    pub fn any(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn clear(&mut self) {
        if self.any() {
            *self = Self::default();
        }
    }
}

impl Machine<'_> {
    /// Reports a bad access, or marks the registers that it was to fill.
    pub(super) fn bad_access(&mut self, id: TouchId, lane: u16, flaw: Flaw, out: Range<Reg>) {
        let undefined = matches!(flaw, Flaw::Uninitialized(_));
        if out.is_empty() || !(undefined || self.options.rules.discarded_reads_allowed) {
            return self.note_flaw(id, lane, flaw);
        }
        let doubts = &mut self.doubts;
        if !doubts.any() {
            doubts.marks = vec![0; self.regs.cells.len()];
            self.work += self.regs.cells.len() as u64 / 8;
        }
        let mark = *doubts.by_reader.entry((id, lane, out.start)).or_insert_with(|| {
            doubts.reads.push(None);
            doubts.reads.len() as Mark
        });
        doubts.reads[mark as usize - 1] = Some((id, lane, flaw));
        self.work += 30;
        for reg in out {
            // A bad index that was itself read badly leaves the first mistake as the cause.
            if self.mark(reg, lane) == 0 {
                self.set_mark(reg, lane, mark);
            }
        }
    }

    pub(super) fn mark(&self, reg: Reg, lane: u16) -> Mark {
        self.doubts.marks[self.regs.start(reg) + usize::from(lane)]
    }

    pub(super) fn set_mark(&mut self, reg: Reg, lane: u16, mark: Mark) {
        self.doubts.marks[self.regs.start(reg) + usize::from(lane)] = mark;
    }

    /// Called before each operation, once there are marks.
    #[inline(never)]
    pub(super) fn follow_doubts(&mut self, op: &Op, lanes: &Lanes) {
        let touch = |id: TouchId| &self.program.touches[id];
        let indices = |id| touch(id).place.indices.iter().map(|index| index.value.reg);
        let operands = |atomic: &Atomic| [atomic.operand].into_iter().chain(atomic.expected);
        // The marks of `inputs` pass to `out`, or are reported if the operation has an effect.
        let (inputs, out, effect): (Vec<Reg>, _, _) = match *op {
            Op::Map(ref map) => return self.follow_map(map, lanes),
            Op::Copy(copy) => {
                for i in 0..copy.count {
                    for &lane in lanes.list() {
                        self.set_mark(
                            copy.to + i,
                            lane,
                            self.mark(copy.from + i * copy.step, lane),
                        );
                    }
                }
                self.work += copy.count as u64 * lanes.list().len() as u64 * 2;
                return;
            }
            Op::Control { action: Action::Split { condition, .. }, .. } => {
                (vec![condition], 0..0, true)
            }
            Op::Load(id, out) => {
                (indices(id).collect(), out..out + touch(id).scalars.len() as Reg, false)
            }
            Op::Store(id, ref values) => match touch(id).place.root {
                Root::Registers(_) => (indices(id).collect(), 0..0, true),
                Root::Global(_) => {
                    (indices(id).chain(values.iter().copied()).collect(), 0..0, true)
                }
            },
            Op::Atomic(id, ref atomic) => {
                (indices(id).chain(operands(atomic)).collect(), atomic.out..atomic.out + 1, true)
            }
            Op::Texel(ref texel) => {
                let at = texel.coordinates.iter().map(|(at, _)| at.reg);
                match texel.action {
                    TexelAction::Load(out) => (at.collect(), out..out + 4, false),
                    TexelAction::Store(values) => (at.chain(values).collect(), 0..0, true),
                    TexelAction::Atomic(ref atomic) => {
                        (at.chain(operands(atomic)).collect(), 0..0, true)
                    }
                }
            }
            Op::Sample(ref sample) => {
                (sample.coordinates.clone(), sample.out..sample.out + 4, false)
            }
            Op::Measure { level, out, .. } => (vec![level], out..out + 4, false),
            Op::Subgroup { what: Collective::Ballot, value, out } => {
                (vec![value], out..out + 4, true)
            }
            Op::Subgroup { value, out, .. } => (vec![value], out..out + 1, true),
            _ => return,
        };
        self.work += 30 + (lanes.list().len() * (inputs.len() + out.len())) as u64 * 2;
        for &lane in lanes.list() {
            let mut passed = 0;
            for &input in &inputs {
                match self.mark(input, lane) {
                    0 => {}
                    mark if effect => {
                        if let Some((id, lane, flaw)) = self.doubts.reads[mark as usize - 1].take()
                        {
                            self.note_flaw(id, lane, flaw);
                        }
                    }
                    mark => passed = mark,
                }
            }
            out.clone().for_each(|reg| self.set_mark(reg, lane, passed));
        }
    }

    fn follow_map(&mut self, map: &Map, lanes: &Lanes) {
        self.work += lanes.list().len() as u64 * 3;
        for &lane in lanes.list() {
            let marks = map.args.map(|arg| self.mark(arg, lane));
            let holds = |i: usize| self.regs.get(map.args[i], lane) != 0;
            let mark = match map.kernel.uses {
                Uses::Select if marks[0] == 0 => marks[if holds(0) { 1 } else { 2 }],
                Uses::Decided(by) if (0..2).any(|i| marks[i] == 0 && holds(i) == by) => 0,
                _ => marks.into_iter().find(|&mark| mark != 0).unwrap_or(0),
            };
            self.set_mark(map.out, lane, mark);
        }
    }
}
