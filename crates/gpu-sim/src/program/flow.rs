//! Follows values through a program's operations, to tell which one a value came from.

use std::collections::HashMap;

use super::{Op, Program, Reg, Root, TexelAction, TouchId};

/// Where a value can be kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Register(Reg),
    Global(usize),
}

impl Op {
    /// The access to memory that it makes, if any.
    pub fn touch(&self) -> Option<TouchId> {
        match self {
            Self::Load(id, _) | Self::Store(id, _) | Self::Atomic(id, _) => Some(*id),
            Self::Texel(texel) => Some(texel.touch),
            Self::Sample(sample) => Some(sample.touch),
            Self::Matrix(matrix) => matrix.tile().map(|tile| tile.touch),
            _ => None,
        }
    }
}

impl Program {
    /// Each write to memory whose value is computed from the result of a source, with the
    /// position of the last such source. Values that a loop carries backwards are not followed.
    pub fn flows(&self, is_source: impl Fn(&Op) -> bool) -> Vec<(TouchId, usize)> {
        // The position of the last source that each holder's value comes from.
        let mut origins: HashMap<Holder, Option<usize>> = HashMap::new();
        let mut flows = Vec::new();
        for (at, op) in self.ops.iter().enumerate() {
            let origin = |holder| origins.get(&holder).copied().flatten();
            let of = |regs: &[Reg]| regs.iter().filter_map(|&r| origin(Holder::Register(r))).max();
            let memory = op.touch().map(|id| match self.touches[id].place.root {
                Root::Global(global) => Holder::Global(global),
                Root::Registers(first) => Holder::Register(first),
            });
            let held = memory.and_then(origin);
            let (written, result) = match op {
                Op::Copy(copy) => {
                    for i in 0..copy.count {
                        let from = Holder::Register(copy.from + i * copy.step);
                        let from = origins.get(&from).copied().flatten();
                        let to = origins.entry(Holder::Register(copy.to + i)).or_default();
                        // Lanes that do not take this branch keep the old value.
                        *to = if copy.masked { from.max(*to) } else { from };
                    }
                    continue;
                }
                Op::Map(map) => (None, of(&map.args)),
                Op::Subgroup { value, .. } => (None, of(&[*value])),
                Op::Store(_, values) => (of(values), None),
                Op::Atomic(_, atomic) => (of(&[atomic.operand]), held),
                Op::Texel(texel) => match &texel.action {
                    TexelAction::Store(values) => (of(values), None),
                    TexelAction::Atomic(atomic) => (of(&[atomic.operand]), None),
                    TexelAction::Load(_) => (None, held),
                },
                _ => (None, held),
            };
            if let (Some(source), Some(memory)) = (written, memory) {
                origins.insert(memory, written.max(held));
                flows.extend(op.touch().map(|id| (id, source)));
            }
            let result = if is_source(op) { Some(at) } else { result };
            origins.extend(self.outputs(op).map(|reg| (Holder::Register(reg), result)));
        }
        flows
    }

    /// Whether one of a touch's indices is a word of memory, with no arithmetic done on it.
    pub fn is_indexed_by_data(&self, id: TouchId) -> bool {
        let before = self.ops.iter().position(|op| op.touch() == Some(id)).unwrap_or(0);
        let is_data = |mut reg: Reg| {
            for op in self.ops[..before].iter().rev() {
                match *op {
                    _ if !self.outputs(op).contains(&reg) => {}
                    Op::Copy(copy) => reg = copy.from + (reg - copy.to) * copy.step,
                    Op::Load(id, _) => {
                        return matches!(self.touches[id].place.root, Root::Global(_));
                    }
                    _ => return false,
                }
            }
            false
        };
        self.touches[id].place.indices.iter().any(|index| is_data(index.value.reg))
    }

    /// The registers in which an operation leaves its result.
    fn outputs(&self, op: &Op) -> std::ops::Range<Reg> {
        let (first, count) = match *op {
            Op::Map(ref map) => (map.out, 1),
            Op::Copy(copy) => (copy.to, copy.count),
            Op::Load(id, out) => (out, self.touches[id].scalars.len() as Reg),
            Op::Atomic(_, ref atomic) => return atomic.outputs(),
            Op::Texel(ref texel) => match texel.action {
                TexelAction::Load(out) => (out, 4),
                _ => (0, 0),
            },
            Op::Sample(ref sample) => (sample.out, 4),
            Op::Matrix(ref matrix) => return matrix.outputs(),
            Op::Measure { out, .. } => (out, 4),
            Op::Subgroup { what, out, .. } => (out, what.words()),
            _ => (0, 0),
        };
        first..first + count
    }
}
