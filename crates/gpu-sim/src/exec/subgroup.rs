//! Operations across the active lanes of each subgroup.

use naga::CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};

use super::Machine;
use crate::program::lanes::Lanes;
use crate::program::{Collective, Reg, Shuffle};

impl Machine<'_> {
    /// The lane that `lane` reads, or if that is not active, its number in the subgroup.
    pub(super) fn shuffle_source(
        &self,
        shuffle: Shuffle,
        lane: u16,
        lanes: &Lanes,
    ) -> Result<u16, i64> {
        let size = self.options.subgroup_size as u16;
        let own = lane & (size - 1);
        let number = (shuffle.source)(own.into(), self.regs.get(shuffle.operand, lane).into());
        let source = (0..size.into()).contains(&number).then(|| lane - own + number as u16);
        source.filter(|&source| lanes.mask().contains(source.into())).ok_or(number)
    }

    pub(super) fn collective(&mut self, what: Collective, value: Reg, out: Reg, lanes: &Lanes) {
        let (regs, size) = (self.regs, self.options.subgroup_size as u16);
        self.tally.steps += 1;
        self.work += 15 + lanes.list().len() as u64 * 5;
        for members in lanes.subgroups(size) {
            let give_all = |reg, word| members.iter().for_each(|&lane| regs.set(reg, lane, word));
            let first = members[0] & !(size - 1);
            match what {
                Collective::Ballot => {
                    let voters = members.iter().filter(|&&lane| regs.get(value, lane) != 0);
                    let ballot = voters.fold(0u128, |ballot, lane| ballot | 1 << (lane - first));
                    (0..4).for_each(|i| give_all(out + i, (ballot >> (32 * i)) as u32));
                }
                Collective::First => give_all(out, regs.get(value, members[0])),
                Collective::Shuffle(shuffle) => {
                    for &lane in members {
                        let source = self.shuffle_source(shuffle, lane, lanes);
                        regs.set(out, lane, source.map_or(0, |source| regs.get(value, source)));
                        if let Err(number) = source {
                            self.bad_shuffle(shuffle.site, lane, number, out);
                        }
                    }
                }
                Collective::Fold(kind, combine, mut total) => {
                    for &lane in members {
                        let before = total;
                        total = combine(total, regs.get(value, lane));
                        match kind {
                            ExclusiveScan => regs.set(out, lane, before),
                            InclusiveScan => regs.set(out, lane, total),
                            Reduce => {}
                        }
                    }
                    if kind == Reduce {
                        give_all(out, total);
                    }
                }
            }
        }
    }
}
