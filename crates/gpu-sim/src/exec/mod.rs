//! Runs one dispatch of a [`Program`].

mod adjacent;
mod atomics;
mod bind;
mod conflict;
mod control;
mod counters;
mod findings;
mod log;
mod matrix;
mod memory;
mod meter;
mod pause;
mod race;
mod schedule;
mod shadow;
mod strand;
mod subgroup;
mod taint;
mod texel;
mod tile;
mod trace;
mod withhold;

use std::cell::Cell;
use std::collections::{HashSet, VecDeque};

use naga::{Barrier, BuiltIn};

use crate::lower::Refusal;
use crate::program::lanes::{Mask, Registers};
use crate::program::{Action, Class, Fixed, Op, Program, Reg, TouchId};
use crate::resource::Bindings;
use crate::{
    Details, Fault, Invocation, Options, Order, Record, Report, Schedule, Settings, Site, Space,
    limits,
};
use atomics::Atomics;
use bind::{Bound, Store};
use counters::Tally;
use findings::Findings;
use race::Clocks;
use strand::Strand;
use taint::Taints;

/// The state of a dispatch.
struct Machine<'a> {
    program: &'a Program,
    options: &'a Options,
    settings: &'a Settings,
    report: &'a mut Report,
    details: &'a mut Details,
    regs: Registers<'a>,
    /// Each distinct buffer, texture and workgroup variable.
    stores: Vec<Store<'a>>,
    /// What each of the program's globals refers to.
    bound: Vec<Bound<'a>>,
    /// The class of each of the program's touches, under the rules of its language.
    classes: Vec<Class>,
    /// For each touch, whether its lanes may be served in one piece.
    simple: Vec<Option<adjacent::Simple>>,
    clocks: Clocks,
    findings: Findings,
    taints: Taints,
    tally: Tally,
    hits: memory::Hits,
    /// How many workgroups ran before this one.
    ordinal: u64,
    /// Barriers that this workgroup has passed.
    phase: u32,
    /// For each lane that has left the running function, the operation after its `return`, or else 0.
    returns: Vec<u32>,
    /// Work done, in the units of [`Options::work_limit`].
    work: u64,
    last_loop: Option<Site>,
    atomics: Atomics,
    /// The other resident workgroups, in the order of their next turns.
    suspended: VecDeque<schedule::Suspended<'a>>,
    last_words: pause::LastWords,
    /// Whether the first workgroup has made an atomic operation that the others can see.
    straggles: bool,
    /// The barrier that the running strand has gone past, with the spaces that it orders.
    ahead_of: Option<(Barrier, Site)>,
    /// The lanes in which the weak compare-exchange has failed once already.
    has_failed: HashSet<(TouchId, u16)>,
    /// It is seeded, so every run draws the same numbers.
    chance: fastrand::Rng,
    conflicts: conflict::Conflicts,
    history: withhold::History,
    /// The ordinal and phase of the workgroup that an inspection last looked at, and its chosen lanes.
    chosen: (Option<(u64, u32)>, Mask),
    meter: meter::Meter,
}

/// The dispatch ran out of work, and has been given its finding.
struct Stopped;

/// Fills in `report`, which already has the dispatch's size.
pub fn dispatch(
    program: &Program,
    bindings: &Bindings,
    options: &Options,
    settings: &Settings,
    Record { report, details }: &mut Record,
) -> Result<(), Refusal> {
    let lanes = program.lanes();
    let groups = check_size(report.groups, lanes, options)?;
    let residents = schedule::residents(program, settings.schedule, groups);
    let count = (program.fixed.len() + program.registers) * lanes;
    let mut cells: Vec<_> = (0..residents).map(|_| vec![0; count]).collect();
    let mut registers = cells.iter_mut().map(|cells| Registers {
        cells: Cell::from_mut(&mut cells[..]).as_slice_of_cells(),
        lanes,
        fixed: program.fixed.len() as i32,
    });
    let mut workgroup_memory = bind::workgroup_memory(program, residents - 1);
    let seed = if let Schedule::Shuffled(seed) = settings.schedule { seed } else { 0 };
    let classes = bind::classes(program, &options.rules);
    let memories = bind::memories(program, bindings);
    let mut locked = bind::lock(program, bindings, &memories);
    let (stores, bound) = bind::bind(program, bindings, &classes, options, &memories, &mut locked)?;
    let mut machine = Machine {
        program,
        options,
        settings,
        report,
        details,
        regs: registers.next().expect("a dispatch has at least one resident"),
        atomics: Atomics::new(program, &classes),
        simple: adjacent::simple_touches(program, &bound, settings),
        stores,
        bound,
        classes,
        clocks: Clocks::new(program, options.subgroup_size, 0),
        findings: Findings::new(program),
        taints: Taints::default(),
        tally: Tally::new(lanes),
        hits: memory::Hits::default(),
        ordinal: 0,
        phase: 0,
        returns: vec![0; lanes],
        work: 0,
        last_loop: None,
        suspended: VecDeque::new(),
        last_words: pause::LastWords::default(),
        straggles: false,
        ahead_of: None,
        has_failed: HashSet::new(),
        chance: fastrand::Rng::with_seed(seed.into()),
        conflicts: conflict::Conflicts::default(),
        history: withhold::History::default(),
        chosen: Default::default(),
        meter: meter::Meter::default(),
    };
    machine.add_residents(registers, &mut workgroup_memory);
    if settings.find_conflicts {
        machine.prepare_conflicts();
    }
    machine.run_groups(groups);
    machine.finish();
    Ok(())
}

/// Returns the number of workgroups.
fn check_size(groups: [u32; 3], lanes: usize, options: &Options) -> Result<u64, String> {
    let size = options.subgroup_size;
    if !size.is_power_of_two() || !limits::SUBGROUP_SIZES.contains(&size) {
        let (least, most) = limits::SUBGROUP_SIZES.into_inner();
        return Err(format!(
            "a subgroup size of {size} (use a power of two from {least} to {most})"
        ));
    }
    let most = limits::GROUPS_PER_AXIS;
    if let Some(count) = groups.into_iter().find(|&count| count > most) {
        return Err(format!("{count} workgroups along one axis (the limit is {most})"));
    }
    let groups: u64 = groups.map(u64::from).iter().product();
    let (invocations, most) = (groups * lanes as u64, limits::DISPATCH_INVOCATIONS);
    if invocations > most {
        return Err(format!("a dispatch of {invocations} invocations (the limit is {most})"));
    }
    Ok(groups)
}

/// The position of an index in a grid.
fn unflatten(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u64::from);
    [index % x, index / x % y, index / (x * y)].map(|n| n as u32)
}

impl Machine<'_> {
    /// Fills the fixed registers, and returns those that follow the workgroup: each with its
    /// axis, what one workgroup along it adds, and its value in the first.
    fn fill_fixed(&self) -> Vec<(Reg, usize, u32, Vec<u32>)> {
        let mut moving = Vec::new();
        for (&fixed, i) in self.program.fixed.iter().zip(1..) {
            let row = self.regs.row(-i);
            let word = match fixed {
                Fixed::Constant(word) => word,
                Fixed::Uniform { global, offset, encoding } => {
                    let Bound { store, start, .. } = self.bound[global];
                    let (words, at) = (&self.stores[store].words, (start + offset) as usize);
                    if encoding.word(at) < words.len() { encoding.read(words, at) } else { 0 }
                }
                Fixed::Length { global, offset, stride } => {
                    self.bound[global].size.saturating_sub(offset) / stride
                }
                Fixed::Input(input, axis) => {
                    row.iter()
                        .zip(0..)
                        .for_each(|(cell, lane)| cell.set(self.input(input, axis, lane)));
                    let stride = match input {
                        BuiltIn::GlobalInvocationId => self.program.workgroup_size[axis],
                        BuiltIn::WorkGroupId => 1,
                        _ => continue,
                    };
                    if self.report.groups[axis] > 1 {
                        moving.push((-i, axis, stride, row.iter().map(Cell::get).collect()));
                    }
                    continue;
                }
            };
            row.iter().for_each(|cell| cell.set(word));
        }
        moving
    }

    /// The value of a built-in input in the first workgroup.
    fn input(&self, input: BuiltIn, axis: usize, lane: u32) -> u32 {
        let (size, subgroup) = (self.program.workgroup_size, self.options.subgroup_size);
        match input {
            BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId => {
                unflatten(lane.into(), size)[axis]
            }
            BuiltIn::LocalInvocationIndex => lane,
            BuiltIn::WorkGroupSize => size[axis],
            BuiltIn::NumWorkGroups => self.report.groups[axis],
            BuiltIn::NumSubgroups => (self.regs.lanes as u32).div_ceil(subgroup),
            BuiltIn::SubgroupId => lane / subgroup,
            BuiltIn::SubgroupSize => subgroup,
            BuiltIn::SubgroupInvocationId => lane % subgroup,
            _ => 0,
        }
    }

    fn start_group(&mut self, ordinal: u64, moving: &[(Reg, usize, u32, Vec<u32>)]) {
        self.ordinal = ordinal;
        self.phase = 0;
        let group = self.group(ordinal);
        for (reg, axis, stride, first) in moving {
            let cells = self.regs.row(*reg).iter().zip(first);
            let offset = group[*axis] * stride;
            cells.for_each(|(cell, first)| cell.set(first + offset));
        }
        for store in self.stores.iter_mut().filter(|s| s.space == Space::Workgroup) {
            store.words.fill(0);
            store.written.fill(false);
            self.work += store.words.len() as u64 / 8;
        }
        self.clocks.start_group(ordinal);
        self.taints.clear();
        self.last_words.clear();
        self.has_failed.clear();
        self.report.counters.invocations += self.regs.lanes as u64;
        self.work += 50 + self.regs.lanes as u64 * 2;
    }

    /// Checks that every lane waits where `first` does. If not, the barrier still orders memory,
    /// so that one mistake is not reported again as a race.
    fn barrier(&mut self, spaces: Barrier, site: Site, first: &Strand, strands: &[Strand]) {
        let here = || strands.iter().filter(|strand| strand.waits_with(first));
        let arrived: usize = match strands {
            [only] => only.lanes.count(),
            _ => here().map(|strand| strand.lanes.count()).sum(),
        };
        let present = |lane| here().any(|strand| strand.lanes.mask().contains(lane));
        if self.is_tracing() {
            self.trace_barrier(site, present);
        }
        if arrived != self.regs.lanes {
            self.note(findings::Key::Barrier(site), |this| {
                let missing = (0..this.regs.lanes).find(|&lane| !present(lane)).unwrap_or(0);
                Fault::DivergentBarrier {
                    site,
                    arrived: arrived as u32,
                    missing: this.invocation(this.ordinal, missing as u16),
                    returned_at: this.returned_at(missing),
                }
            });
            self.work += 40;
        }
        self.clocks.barrier(spaces);
        self.phase = self.phase.saturating_add(1);
    }

    fn returned_at(&self, lane: usize) -> Option<Site> {
        match self.program.ops[(self.returns[lane] as usize).checked_sub(1)?] {
            Op::Control { action: Action::Return(site), .. } => Some(site),
            _ => None,
        }
    }

    /// `site` is the running loop, if there is one.
    fn out_of_work(&mut self, site: Option<Site>, lane: u16, steps: u64) {
        self.note(findings::Key::StepLimit, |this| match site.or(this.last_loop) {
            Some(site) => {
                Fault::StepLimit { site, invocation: this.invocation(this.ordinal, lane), steps }
            }
            None => Fault::Unsupported {
                what: format!("a dispatch of more than {} units of work", this.work),
                site: None,
            },
        });
    }

    /// The id of the workgroup that runs after this many others.
    fn group(&self, ordinal: u64) -> [u32; 3] {
        let groups = self.report.groups;
        let id = unflatten(ordinal, groups);
        match self.options.order {
            Order::GroupsReversed => [0, 1, 2].map(|axis| groups[axis] - 1 - id[axis]),
            _ => id,
        }
    }

    fn invocation(&self, ordinal: u64, lane: u16) -> Invocation {
        let size = self.program.workgroup_size;
        let (group, local) = (self.group(ordinal), unflatten(lane.into(), size));
        let global = [0, 1, 2].map(|axis| group[axis] * size[axis] + local[axis]);
        Invocation { group, local, global }
    }

    fn finish(mut self) {
        self.report.order_may_matter = self.atomics.any();
        if self.atomics.any() {
            self.suggest_schedules();
        }
        self.note_origins();
        self.details.log.notes = self.program.notes.clone();
        if self.options.keep_written {
            let outputs = self.stores.iter().filter(|store| store.space != Space::Workgroup);
            outputs.for_each(|store| store.append_written(&mut self.report.written));
        }
    }
}
