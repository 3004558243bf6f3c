//! How taint passes from operands to results, between lanes and through memory, and what uses it.

use std::ops::Range;

use naga::CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};

use super::{Event, Taint};
use crate::exec::Machine;
use crate::exec::findings::Flaw;
use crate::exec::memory::Hits;
use crate::program::check::Check;
use crate::program::kernel::{Map, Uses};
use crate::program::lanes::Lanes;
use crate::program::matrix::MatrixAction;
use crate::program::{Action, Atomic, Collective, Lod, Op, Reg, Root, Texel, TexelAction, TouchId};
use crate::{Site, Space, Usage};

fn operands(atomic: &Atomic) -> impl Iterator<Item = Reg> + Clone {
    [atomic.operand].into_iter().chain(atomic.expected)
}

impl Machine<'_> {
    /// Called before the operation with this index, while any value is tainted.
    #[inline(never)]
    pub(in crate::exec) fn propagate(&mut self, op: usize, lanes: &Lanes) {
        let (program, site) = (self.program, self.program.sites[op]);
        let indices = |id: TouchId| program.touches[id].place.indices.iter().map(|it| it.value.reg);
        let space = |id: TouchId| program.touches[id].place.space();
        self.work += 4;
        match program.ops[op] {
            Op::Map(ref map) => self.propagate_map(map, lanes),
            Op::Copy(copy) => {
                for i in 0..copy.count {
                    let (to, from) = (copy.to + i, copy.from + i * copy.step);
                    if self.taints.has_taint(from) || self.taints.has_taint(to) {
                        for &lane in lanes.list() {
                            self.taints.set(to, lane, self.taints.get(from, lane));
                        }
                        self.work += lanes.list().len() as u64 * 2;
                    }
                }
                self.work += copy.count as u64;
            }
            Op::Control { action: Action::Split { condition, .. }, .. }
            | Op::Check(Check::Selector(condition)) => {
                self.use_all([condition], Usage::Branch, site, lanes);
            }
            Op::Load(id, out) => {
                let out = out..out + program.touches[id].scalars.len() as Reg;
                self.propagate_read(space(id), indices(id), out, site, lanes);
            }
            Op::Store(id, ref values) => {
                self.use_all(indices(id), Usage::Index, site, lanes);
                if space(id) == Space::Storage {
                    self.use_all(values.iter().copied(), Usage::Stored, site, lanes);
                } else if space(id) == Space::Workgroup {
                    self.keep_stray_reads(values, site, lanes);
                }
            }
            Op::Atomic(id, ref atomic) => {
                self.use_all(indices(id), Usage::Index, site, lanes);
                if space(id) == Space::Storage {
                    self.use_all(operands(atomic), Usage::Stored, site, lanes);
                }
                self.derive([], atomic.outputs(), lanes);
            }
            Op::Texel(ref texel) => self.propagate_texel(texel, site, lanes),
            Op::Sample(ref sample) => {
                let level = match &sample.level {
                    Lod::Exact(level) => vec![*level],
                    Lod::Gradient(changes) => changes.concat(),
                };
                let rest = sample.layer.map(|it| it.reg).into_iter().chain(sample.depth_reference);
                let at = sample.coordinates.iter().copied().chain(level).chain(rest);
                self.propagate_read(Space::Texture, at, sample.out..sample.out + 4, site, lanes);
            }
            Op::Measure { level, out, .. } => self.derive([level], out..out + 4, lanes),
            Op::Subgroup { what, value, out } => self.propagate_collective(what, value, out, lanes),
            Op::Matrix(ref matrix) => {
                if let Some(tile) = matrix.tile() {
                    self.use_all(
                        indices(tile.touch).chain([tile.stride]),
                        Usage::Index,
                        site,
                        lanes,
                    );
                }
                if let MatrixAction::Store(tile, values) = &matrix.action
                    && space(tile.touch) == Space::Storage
                {
                    self.use_all(values.iter().copied(), Usage::Stored, site, lanes);
                }
                self.derive([], matrix.outputs(), lanes);
            }
            Op::Control { .. } | Op::Repeat { .. } | Op::Check(_) | Op::Probe(_) => {}
            Op::Barrier(..) | Op::Fence(_) | Op::SubgroupBarrier | Op::Round(_) => {}
        }
    }

    fn use_all(
        &mut self,
        regs: impl IntoIterator<Item = Reg>,
        usage: Usage,
        site: Site,
        lanes: &Lanes,
    ) {
        for reg in regs {
            if self.taints.has_taint(reg) {
                for &lane in lanes.list() {
                    self.report_use(self.taints.get(reg, lane), usage, site);
                }
                self.work += lanes.list().len() as u64 * 3;
            }
        }
    }

    /// A tile may hold undefined values that nobody takes. But a read out of bounds whose value
    /// goes there was not discarded, so it lacks its guard.
    fn keep_stray_reads(&mut self, regs: &[Reg], site: Site, lanes: &Lanes) {
        for &reg in regs {
            if !self.taints.has_taint(reg) {
                continue;
            }
            for &lane in lanes.list() {
                let taint = self.taints.get(reg, lane);
                let event = self.taints.origin(taint).and_then(|origin| origin.event.as_ref());
                if let Some(Event::Access(_, flaw)) = event
                    && !matches!(flaw, Flaw::Uninitialized(_))
                {
                    self.report_use(taint, Usage::Stored, site);
                }
            }
        }
    }

    /// Each of `out` depends on every bit of `inputs`.
    fn derive(&mut self, inputs: impl IntoIterator<Item = Reg>, out: Range<Reg>, lanes: &Lanes) {
        let tainted: Vec<_> =
            inputs.into_iter().filter(|&reg| self.taints.has_taint(reg)).collect();
        for reg in out {
            if !tainted.is_empty() || self.taints.has_taint(reg) {
                for &lane in lanes.list() {
                    let all = tainted.iter().map(|&input| self.taints.get(input, lane));
                    self.taints.set(reg, lane, all.fold(Taint::CLEAN, Taint::merge).spread());
                }
                self.work += lanes.list().len() as u64 * 2;
            }
        }
    }

    /// An index into a buffer or texture is used at once, unless the rules allow the read to be
    /// discarded. Any other index passes its taint to what is read.
    fn propagate_read(
        &mut self,
        space: Space,
        at: impl Iterator<Item = Reg>,
        out: Range<Reg>,
        site: Site,
        lanes: &Lanes,
    ) {
        if matches!(space, Space::Private | Space::Workgroup)
            || self.options.rules.discarded_reads_allowed
        {
            self.derive(at, out, lanes);
        } else {
            self.use_all(at, Usage::Index, site, lanes);
            self.derive([], out, lanes);
        }
    }

    fn propagate_texel(&mut self, texel: &Texel, site: Site, lanes: &Lanes) {
        let at = texel.coordinates.iter().map(|(at, _)| at.reg).chain([texel.level.reg]);
        match texel.action {
            TexelAction::Load(out) => {
                self.propagate_read(Space::Texture, at, out..out + 4, site, lanes)
            }
            TexelAction::Store(values) => {
                self.use_all(at, Usage::Index, site, lanes);
                // The channels that the format lacks are thrown away.
                let channels =
                    self.texture(texel.touch).map_or(4, |(_, view, _)| view.format.components());
                self.use_all(values.into_iter().take(channels.into()), Usage::Stored, site, lanes);
            }
            TexelAction::Atomic(ref atomic) => {
                self.use_all(at, Usage::Index, site, lanes);
                self.use_all(operands(atomic), Usage::Stored, site, lanes);
            }
        }
    }

    fn propagate_map(&mut self, map: &Map, lanes: &Lanes) {
        if !map.args.iter().any(|&arg| self.taints.has_taint(arg)) {
            return self.derive([], map.out..map.out + 1, lanes);
        }
        self.work += lanes.list().len() as u64 * 4;
        for &lane in lanes.list() {
            let taints = map.args.map(|arg| self.taints.get(arg, lane));
            let any = taints[0].merge(taints[1]).merge(taints[2]);
            let words = map.args.map(|arg| self.regs.get(arg, lane));
            let taint = match map.kernel.uses {
                _ if any.is_clean() => any,
                Uses::Select if taints[0].is_clean() => taints[if words[0] != 0 { 1 } else { 2 }],
                Uses::Decided(by) if (0..2).any(|i| taints[i].is_clean() && words[i] == by) => {
                    Taint::CLEAN
                }
                Uses::Bits(count)
                    if (count.into()..map.kernel.arity.into())
                        .all(|i: usize| taints[i].is_clean()) =>
                {
                    let [cleared, set] =
                        [|word: u32, bits: u32| word & !bits, |word, bits| word | bits].map(
                            |force| {
                                map.kernel.fold([0, 1, 2].map(|i| force(words[i], taints[i].bits)))
                            },
                        );
                    self.work += 40;
                    any.on_bits(cleared ^ set)
                }
                Uses::FiniteTest if !any.is_undefined() => Taint::CLEAN,
                _ => any.spread(),
            };
            self.taints.set(map.out, lane, taint);
        }
    }

    fn propagate_collective(&mut self, what: Collective, value: Reg, out: Reg, lanes: &Lanes) {
        let count = what.words();
        let operand =
            if let Collective::Shuffle(shuffle) = what { Some(shuffle.operand) } else { None };
        self.derive(operand, out..out + count, lanes);
        if !self.taints.has_taint(value) {
            return;
        }
        self.work += lanes.list().len() as u64 * 6;
        let size = self.options.subgroup_size as u16;
        for members in lanes.subgroups(size) {
            // What every member receives.
            let mut shared = [Taint::CLEAN; 4];
            for &lane in members {
                let (own, number) = (self.taints.get(value, lane), usize::from(lane % size));
                match what {
                    Collective::Ballot => {
                        shared[number / 32] =
                            shared[number / 32].merge(own.on_bits(1 << (number % 32)));
                    }
                    Collective::First => shared[0] = self.taints.get(value, members[0]),
                    Collective::Shuffle(shuffle) => {
                        if let Ok(source) = self.shuffle_source(shuffle, lane, lanes) {
                            self.taints.add(out, lane, self.taints.get(value, source));
                        }
                    }
                    Collective::Fold(kind, ..) => {
                        let before = shared[0];
                        shared[0] = before.merge(own).spread();
                        match kind {
                            ExclusiveScan => self.taints.set(out, lane, before),
                            InclusiveScan => self.taints.set(out, lane, shared[0]),
                            Reduce => {}
                        }
                    }
                }
            }
            if matches!(what, Collective::Ballot | Collective::First | Collective::Fold(Reduce, ..))
            {
                for (reg, taint) in (out..out + count).zip(shared) {
                    members.iter().for_each(|&lane| self.taints.set(reg, lane, taint));
                }
            }
        }
    }

    /// The store of a workgroup variable. No other memory can hold a tainted value.
    fn workgroup_store(&self, id: TouchId) -> Option<usize> {
        let place = &self.program.touches[id].place;
        match place.root {
            Root::Global(global) if place.space() == Space::Workgroup => {
                Some(self.bound[global].store)
            }
            _ => None,
        }
    }

    /// Called after a load into the registers from `out` up, while any value is tainted.
    #[inline(never)]
    pub(in crate::exec) fn propagate_load(&mut self, id: TouchId, hits: &Hits, out: Reg) {
        let (touch, store) = (&self.program.touches[id], self.workgroup_store(id));
        for (reg, &scalar) in (out..).zip(&touch.scalars) {
            for (lane, at) in hits.iter() {
                let (lane, at) = (lane as u16, at + scalar as usize);
                let taint = match (touch.place.root, store) {
                    (Root::Registers(first), _) => self.taints.get(first + at as Reg, lane),
                    (_, Some(store)) if self.taints.memory.has_taint(store) => {
                        self.taints.memory.get(store, at)
                    }
                    _ => return,
                };
                self.taints.add(reg, lane, taint);
            }
            self.work += hits.lanes.len() as u64 * 2;
        }
    }

    /// Called after a store, while any value is tainted.
    #[inline(never)]
    pub(in crate::exec) fn propagate_store(&mut self, id: TouchId, hits: &Hits, values: &[Reg]) {
        let (touch, store) = (&self.program.touches[id], self.workgroup_store(id));
        for (&reg, &scalar) in values.iter().zip(&touch.scalars) {
            for (lane, at) in hits.iter() {
                let (lane, at) = (lane as u16, at + scalar as usize);
                let taint = self.taints.get(reg, lane);
                match (touch.place.root, store) {
                    (Root::Registers(first), _) => self.taints.set(first + at as Reg, lane, taint),
                    (_, Some(store)) => self.taints.memory.set(store, at, taint),
                    _ => return,
                }
            }
            self.work += hits.lanes.len() as u64 * 2;
        }
    }

    /// Called after an atomic operation, while any value is tainted.
    #[inline(never)]
    pub(in crate::exec) fn propagate_atomic(&mut self, id: TouchId, hits: &Hits, atomic: &Atomic) {
        let Some(store) = self.workgroup_store(id) else { return };
        for (lane, at) in hits.iter() {
            let (lane, old) = (lane as u16, self.taints.memory.get(store, at));
            let kept = if atomic.reads { old } else { Taint::CLEAN };
            let new =
                operands(atomic).map(|reg| self.taints.get(reg, lane)).fold(kept, Taint::merge);
            self.taints.memory.set(store, at, new.spread());
            atomic.outputs().for_each(|reg| self.taints.set(reg, lane, old));
        }
        self.work += hits.lanes.len() as u64 * 4;
    }
}
