//! Finds data races, exactly, with a constant amount of state for each location.
//!
//! Only barriers order the invocations of a workgroup, and nothing orders workgroups. So one clock
//! for each address space does the work of vector clocks: an earlier access is concurrent with
//! this one if another lane made it since the last barrier, or an earlier workgroup did.

use naga::Barrier;

use crate::Space;
use crate::program::{Class, Op, Program, TouchId};

/// One access: its time, lane and touch, from the high bits down. Zero is no access.
pub type Record = u64;

const LANE_SHIFT: u32 = 17;
const LANE_BITS: u64 = 0x3ff << LANE_SHIFT;
const TICK: u64 = 1 << 27;
// Lowering notices that it has passed the limit a few operations late.
const _: () = assert!(crate::limits::OPERATIONS + 1000 < 1 << LANE_SHIFT);

pub fn lane_of(record: Record) -> u16 {
    ((record & LANE_BITS) >> LANE_SHIFT) as u16
}

pub fn touch_of(record: Record) -> TouchId {
    (record % (1 << LANE_SHIFT)) as TouchId
}

/// The time in one address space, as the records made then would hold it.
#[derive(Clone, Default)]
pub struct Clock {
    now: u64,
    /// This workgroup's accesses before this time are ordered before the present.
    ordered: u64,
    /// What `ordered` becomes at the next barrier of any kind.
    fenced: u64,
    /// Records from 1 to this come from earlier workgroups. Zero in workgroup memory.
    foreign: u64,
    /// The time of each subgroup's last subgroup barrier. Empty if the program has none.
    subgroups: Vec<u64>,
    subgroup_shift: u32,
    /// The start time and ordinal of each workgroup that did not start one tick after the last.
    history: Vec<(u64, u64)>,
}

impl Clock {
    #[inline(always)]
    pub fn record(&self, lane: u16, touch: TouchId) -> Record {
        self.now | u64::from(lane) << LANE_SHIFT | touch as u64
    }

    #[inline(always)]
    fn is_foreign(&self, record: Record) -> bool {
        record.wrapping_sub(1) < self.foreign
    }

    #[inline(always)]
    fn concurrent(&self, earlier: Record, this: Record) -> bool {
        if earlier < self.ordered {
            return self.is_foreign(earlier);
        }
        (earlier ^ this) & LANE_BITS != 0
            && !(self.same_subgroup(earlier, this) && earlier < self.subgroups[self.subgroup(this)])
    }

    fn subgroup(&self, record: Record) -> usize {
        usize::from(lane_of(record) >> self.subgroup_shift)
    }

    /// False if subgroups make no difference.
    #[inline(always)]
    fn same_subgroup(&self, a: Record, b: Record) -> bool {
        !self.subgroups.is_empty() && self.subgroup(a) == self.subgroup(b)
    }

    /// One of a location's two records that is concurrent with this access.
    #[inline(always)]
    fn rival(&self, records: &[[Record; 2]], at: usize, this: Record) -> Option<Record> {
        let &[first, second] = records.get(at)?;
        if self.concurrent(first, this) {
            return Some(first);
        }
        self.concurrent(second, this).then_some(second)
    }

    /// Keeps enough of a location's readers that any later write is concurrent with one of them if
    /// it is with any reader: one from an earlier workgroup, or else two lanes of this one.
    #[inline(always)]
    fn join(&self, [first, second]: &mut [Record; 2], this: Record) {
        if !self.concurrent(*first, this) {
            *first = this;
        } else if !self.is_foreign(*first)
            && (!self.concurrent(*second, this) || self.same_subgroup(*first, *second))
        {
            *second = this;
        }
    }

    /// The ordinal of the workgroup that made a record, or a higher one if it is still running.
    pub fn ordinal(&self, record: Record) -> u64 {
        let next = self.history.partition_point(|&(start, _)| start <= record);
        let (start, first) = self.history[next - 1];
        let last = self.history.get(next).map_or(u64::MAX, |&(_, ordinal)| ordinal - 1);
        (first + (record - start) / TICK).min(last)
    }

    fn start_group(&mut self, ordinal: u64, shared: bool) {
        self.now += TICK;
        (self.ordered, self.fenced) = (self.now, self.now);
        if shared {
            self.foreign = self.now - 1;
            let expected =
                self.history.last().map(|(start, first)| start + (ordinal - first) * TICK);
            if expected != Some(self.now) {
                self.history.push((self.now, ordinal));
            }
        }
    }
}

pub struct Clocks([Clock; 3]);

const SPACES: [Barrier; 3] = [Barrier::WORK_GROUP, Barrier::STORAGE, Barrier::TEXTURE];

impl Clocks {
    pub fn new(program: &Program, subgroup_size: u32) -> Self {
        let mut clock = Clock { subgroup_shift: subgroup_size.ilog2(), ..Clock::default() };
        if program.ops.iter().any(|op| matches!(op, Op::SubgroupBarrier)) {
            clock.subgroups = vec![0; program.lanes().div_ceil(subgroup_size as usize)];
        }
        Self([clock.clone(), clock.clone(), clock])
    }

    pub fn of(&self, space: Space) -> &Clock {
        match space {
            Space::Workgroup => &self.0[0],
            Space::Texture => &self.0[2],
            _ => &self.0[1],
        }
    }

    pub fn start_group(&mut self, ordinal: u64) {
        for (clock, space) in self.0.iter_mut().zip(SPACES) {
            clock.start_group(ordinal, space != Barrier::WORK_GROUP);
        }
    }

    pub fn fence(&mut self, spaces: Barrier) {
        for (clock, space) in self.0.iter_mut().zip(SPACES) {
            if spaces.contains(space) {
                clock.now += TICK;
                clock.fenced = clock.now;
            }
        }
    }

    pub fn barrier(&mut self, spaces: Barrier) {
        self.fence(spaces);
        self.0.iter_mut().for_each(|clock| clock.ordered = clock.fenced);
    }

    pub fn subgroup_barrier(&mut self, lanes: &[u16]) {
        for clock in &mut self.0 {
            clock.now += TICK;
            for lane in lanes {
                clock.subgroups[usize::from(lane >> clock.subgroup_shift)] = clock.now;
            }
        }
    }
}

/// The accesses that matter to each location of a store. A list is empty if the program has no
/// access that could conflict with its entries.
#[derive(Default)]
pub struct Shadow {
    writers: Vec<Record>,
    readers: Vec<[Record; 2]>,
    atomic_writers: Vec<[Record; 2]>,
    atomic_readers: Vec<[Record; 2]>,
}

impl Shadow {
    pub fn new(locations: usize, has: impl Fn(Class) -> bool) -> Self {
        let [read, write] = [Class::Read, Class::Write].map(&has);
        let size = |needed| if needed { locations } else { 0 };
        // Zeroed pages cost nothing until they are touched.
        Self {
            writers: vec![0; size(write)],
            readers: vec![[0; 2]; size(read && (write || has(Class::AtomicWrite)))],
            atomic_writers: vec![[0; 2]; size(has(Class::AtomicWrite) && (read || write))],
            atomic_readers: vec![[0; 2]; size(has(Class::AtomicRead) && write)],
        }
    }

    pub fn is_needed(&self) -> bool {
        !self.writers.is_empty() || !self.readers.is_empty()
    }

    /// Records an access, and returns an earlier one that it races with. A read is preferred.
    #[inline(always)]
    pub fn access(
        &mut self,
        clock: &Clock,
        class: Class,
        at: usize,
        this: Record,
    ) -> Option<Record> {
        let writer = self.writers.get(at).copied().filter(|&w| clock.concurrent(w, this));
        let (rival, peers) = match class {
            Class::Read => {
                (writer.or(clock.rival(&self.atomic_writers, at, this)), &mut self.readers)
            }
            Class::AtomicRead => (writer, &mut self.atomic_readers),
            Class::AtomicWrite => {
                (clock.rival(&self.readers, at, this).or(writer), &mut self.atomic_writers)
            }
            Class::Write => {
                self.writers[at] = this;
                let reader = clock.rival(&self.readers, at, this);
                let reader = reader.or(clock.rival(&self.atomic_readers, at, this));
                return reader.or(writer).or(clock.rival(&self.atomic_writers, at, this));
            }
        };
        if let Some(peers) = peers.get_mut(at) {
            clock.join(peers, this);
        }
        rival
    }
}
