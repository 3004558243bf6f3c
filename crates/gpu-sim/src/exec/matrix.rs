//! Runs an operation on cooperative matrices, and checks that its whole subgroup makes it alike.

use half::f16;

use super::Machine;
use super::findings::Key;
use super::taint::spell;
use crate::program::Reg;
use crate::program::lanes::Lanes;
use crate::program::matrix::{Matrix, MatrixAction};
use crate::{Cause, Fault, MatrixMisuse, Site, Usage, Withheld};

/// The side of the largest matrix.
pub const LARGEST: usize = 16;

/// A matrix, row after row. A smaller one has the same rows, with zeros after them.
pub type Grid<T> = [[T; LARGEST]; LARGEST];

/// Where the registers of one subgroup hold a matrix.
#[derive(Clone, Copy)]
pub struct Holders {
    /// The subgroup's first lane, and one past its last.
    pub first: u16,
    end: u16,
    size: u16,
    pub side: usize,
}

impl Holders {
    /// The row and column of each element, with the index of its register and its lane. A subgroup
    /// that is short of lanes lacks some.
    pub fn each(self) -> impl Iterator<Item = ([usize; 2], usize, u16)> {
        let (by_side, by_size) = (self.side.ilog2(), self.size.ilog2());
        let all = (0..self.side * self.side).map(move |element| {
            let lane = self.first + (element as u16 & (self.size - 1));
            ([element >> by_side, element & (self.side - 1)], element >> by_size, lane)
        });
        all.filter(move |&(_, _, lane)| lane < self.end)
    }

    pub fn gather<T: Copy>(self, regs: &[Reg], empty: T, get: impl Fn(Reg, u16) -> T) -> Grid<T> {
        let mut grid = [[empty; LARGEST]; LARGEST];
        self.each().for_each(|([row, column], i, lane)| grid[row][column] = get(regs[i], lane));
        grid
    }
}

impl Machine<'_> {
    /// `op` is the operation's index in the program. After a fault, it goes on as if the whole
    /// subgroup had the operands of its first active lane.
    #[inline(never)]
    pub(super) fn matrix(&mut self, op: usize, matrix: &Matrix, lanes: &Lanes) {
        let (size, site) = (self.options.subgroup_size as u16, self.program.sites[op]);
        let mut subgroups = Vec::new();
        for members in lanes.subgroups(size) {
            let first = members[0] & !(size - 1);
            let end = (first + size).min(self.regs.lanes as u16);
            let holders = Holders { first, end, size, side: matrix.side as usize };
            self.check_members(site, holders, members);
            self.check_operands(site, matrix, members);
            subgroups.push((holders, members[0]));
        }
        for reg in matrix.outputs() {
            self.regs.part(reg, lanes.span()).iter().for_each(|cell| cell.set(0));
        }
        self.work += 20 + (lanes.list().len() * (1 + matrix.uniform.len())) as u64;
        match &matrix.action {
            MatrixAction::Check => return,
            MatrixAction::Load(tile, _) => {
                self.move_tiles(tile, &Vec::from_iter(matrix.outputs()), &subgroups);
            }
            MatrixAction::Store(tile, values) => self.move_tiles(tile, values, &subgroups),
            &MatrixAction::MultiplyAdd { ref operands, out, is_half } => {
                for &(holders, _) in &subgroups {
                    self.multiply_add(op, holders, operands, out, is_half);
                }
            }
        }
        self.tally.steps += matrix.share as u64;
    }

    pub(super) fn misuse(&mut self, site: Site, lane: u16, misuse: MatrixMisuse) {
        self.note_bad_value(site, lane, false, (Usage::Index, site), |_| Cause::Matrix(misuse));
    }

    fn check_members(&mut self, site: Site, holders: Holders, members: &[u16]) {
        let Holders { first, end, size, .. } = holders;
        if end - first < size {
            self.misuse(site, members[0], MatrixMisuse::ShortSubgroup(size.into()));
        } else if members.len() < size.into() {
            let missing = (first..end).find(|lane| !members.contains(lane)).unwrap_or(first);
            self.note(Key::Barrier(site), |this| Fault::DivergentBarrier {
                site,
                arrived: members.len() as u32,
                missing: this.invocation(this.ordinal, missing),
                returned_at: this.returned_at(missing.into()),
            });
        }
    }

    fn check_operands(&mut self, site: Site, matrix: &Matrix, members: &[u16]) {
        for (name, operand) in &matrix.uniform {
            let (regs, reg) = (self.regs, operand.scalars[0]);
            let differs = |&&lane: &&u16| regs.get(reg, lane) != regs.get(reg, members[0]);
            if let Some(&other) = members.iter().find(differs) {
                let misuse = MatrixMisuse::NotUniform {
                    operand: (*name).into(),
                    other: self.invocation(self.ordinal, other),
                    values: [members[0], other].map(|it| spell(operand.kind, regs.get(reg, it))),
                };
                return self.misuse(site, members[0], misuse);
            }
        }
    }

    /// Each sum starts from its element of the third operand, and takes the products in order.
    fn multiply_add(
        &mut self,
        op: usize,
        holders: Holders,
        operands: &[Box<[Reg]>; 3],
        out: Reg,
        is_half: bool,
    ) {
        let (regs, side) = (self.regs, holders.side);
        let get = |reg, lane| f32::from_bits(regs.get(reg, lane));
        let grids = operands.each_ref().map(|operand| holders.gather(operand, 0.0, get));
        let ([a, b, _], mut sums) = (&grids, grids[2]);
        let terms = if self.settings.withheld == Some(Withheld::MatrixProducts) { 0 } else { side };
        for (sums, a) in sums.iter_mut().zip(a).take(side) {
            for (a, b) in a.iter().zip(b).take(terms) {
                sums.iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
                if is_half {
                    sums.iter_mut().for_each(|sum| *sum = f16::from_f32(*sum).to_f32());
                }
            }
        }
        for ([row, column], i, lane) in holders.each() {
            regs.set(out + i as Reg, lane, sums[row][column].to_bits());
        }
        self.details.counters.flops += 2 * (side * side * side) as u64;
        self.work += (side * side * if is_half { 5 + 3 * side } else { 5 + side / 8 }) as u64;
        if self.taints.any() || self.settings.trace_non_finite {
            self.propagate_product(op, holders, operands, &grids, out);
        }
    }
}
