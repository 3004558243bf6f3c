//! Erases the data that invocations pass to one another, as [`Withheld`] describes.

use super::Machine;
use super::tile::Element;
use crate::program::lanes::Lanes;
use crate::program::{Class, Op, Reg, Root, TouchId};
use crate::{Space, Withheld};

/// What has happened to each word of each workgroup variable, by the index of its global.
#[derive(Default)]
pub struct History(Vec<Vec<Word>>);

impl History {
    fn of(&mut self, global: usize, locations: usize) -> &mut [Word] {
        self.0.resize(self.0.len().max(global + 1), Vec::new());
        self.0[global].resize(locations, Word::default());
        &mut self.0[global]
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    author: Author,
    /// What the dispatch's first read of it gave.
    first_read: Option<u32>,
    /// The first lane, other than its author, to read it since the last write.
    first_reader: Option<usize>,
}

/// The lanes that a word's value comes from.
#[derive(Clone, Copy, Default, PartialEq)]
enum Author {
    #[default]
    Nobody,
    Lane(usize),
    Several,
}

impl Machine<'_> {
    /// Erases what `op` has just given to `lanes`, if it is of the kind that is withheld.
    #[cold]
    pub(super) fn withhold(&mut self, withheld: Withheld, op: &Op, lanes: &Lanes) {
        use Withheld::{OtherLanes, SubgroupResults, WorkgroupMemory, WorkgroupSharing};
        let spares_first = withheld == WorkgroupSharing;
        match (withheld, op) {
            (WorkgroupMemory | WorkgroupSharing, &Op::Load(id, out)) => {
                self.withhold_words(id, Some(out), spares_first);
            }
            (WorkgroupMemory | WorkgroupSharing, &Op::Store(id, _)) => {
                self.withhold_words(id, None, spares_first);
            }
            (WorkgroupMemory | WorkgroupSharing, Op::Atomic(id, atomic)) => {
                self.withhold_words(*id, Some(atomic.out), spares_first);
            }
            (SubgroupResults | OtherLanes, &Op::Subgroup { what, value, out }) => {
                let words = what.words();
                let (regs, size) = (self.regs, self.options.subgroup_size as u16);
                let gives_own = withheld == OtherLanes && words == 1;
                let left = |lane| if gives_own { regs.get(value, lane) } else { 0 };
                for members in lanes.subgroups(size) {
                    let first = regs.get(value, members[0]);
                    if members.iter().any(|&lane| regs.get(value, lane) != first) {
                        for reg in out..out + words {
                            members.iter().for_each(|&lane| regs.set(reg, lane, left(lane)));
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// Follows the access that has just been made. `out` is the first register that it read into.
    fn withhold_words(&mut self, id: TouchId, out: Option<Reg>, spares_first: bool) {
        let touch = &self.program.touches[id];
        let (Root::Global(global), Space::Workgroup) = (touch.place.root, touch.place.space())
        else {
            return;
        };
        let words = self.history.of(global, self.stores[self.bound[global].store].locations());
        for (lane, at) in self.hits.iter() {
            for (&scalar, index) in touch.scalars.iter().zip(0..) {
                let (word, own) = (&mut words[at + scalar as usize], Author::Lane(lane));
                let Some(out) = out else {
                    (word.author, word.first_reader) = (own, None);
                    continue;
                };
                let value = self.regs.get(out + index, lane as u16);
                let is_foreign = word.author != own;
                let is_first = is_foreign && *word.first_reader.get_or_insert(lane) == lane;
                let is_constant = *word.first_read.get_or_insert(value) == value;
                if is_foreign && !(is_constant || spares_first && is_first) {
                    self.regs.set(out + index, lane as u16, 0);
                }
                if touch.class == Class::AtomicWrite {
                    let is_alone = [Author::Nobody, own].contains(&word.author);
                    word.author = if is_alone { own } else { Author::Several };
                }
            }
        }
    }

    /// Follows the load or store of a cooperative matrix, which every lane of its subgroup shares.
    pub(super) fn withhold_elements(&mut self, id: TouchId, global: usize, elements: &[Element]) {
        let touch = &self.program.touches[id];
        let takes_memory = matches!(
            self.settings.withheld,
            Some(Withheld::WorkgroupMemory | Withheld::WorkgroupSharing)
        );
        if !takes_memory || touch.place.space() != Space::Workgroup {
            return;
        }
        let words = self.history.of(global, self.stores[self.bound[global].store].locations());
        for &Element { reg, lane, at } in elements {
            let (word, value) = (&mut words[at as usize], self.regs.get(reg, lane));
            if touch.class == Class::Write {
                (word.author, word.first_reader) = (Author::Several, None);
            } else if *word.first_read.get_or_insert(value) != value {
                self.regs.set(reg, lane, 0);
            }
        }
    }
}
