//! A kernel in the form that the executor runs: a flat list of operations on scalar registers.
//!
//! Every function is inlined. Each register holds one 32-bit word for every lane (invocation) of
//! the workgroup, and an operation acts on all the active lanes before the next one starts.

pub mod check;
mod flow;
pub mod kernel;
pub mod lanes;
pub mod matrix;
pub mod probe;
pub mod shape;

use std::sync::Arc;

use crate::{Site, Space, Variable};
use check::Check;
use kernel::Map;
use shape::{Encoding, Shape};

/// A register. Those from 0 up hold variables and results, and those below 0 are [`Fixed`].
pub type Reg = i32;

/// An index into [`Program::touches`].
pub type TouchId = usize;

#[derive(Debug, Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// The source of each of them.
    pub sites: Vec<Site>,
    pub workgroup_size: [u32; 3],
    /// How many registers there are from 0 up.
    pub registers: usize,
    /// What registers -1, -2 and so on hold.
    pub fixed: Vec<Fixed>,
    /// How many sets of parked lanes the control flow needs at once.
    pub slots: usize,
    pub globals: Vec<Global>,
    pub touches: Vec<Touch>,
    pub notes: Arc<[crate::Note]>,
    pub has_barriers: bool,
    pub has_subgroup_ops: bool,
    /// Whether some operation can make a NaN or an infinity from finite numbers.
    pub can_overflow: bool,
}

impl Program {
    pub fn lanes(&self) -> usize {
        self.workgroup_size.iter().product::<u32>() as usize
    }
}

/// A value that no operation writes, because it is known before the workgroup starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixed {
    Constant(u32),
    /// One component of a built-in input.
    Input(naga::BuiltIn, usize),
    /// One scalar of a uniform buffer or of the immediates.
    Uniform {
        global: usize,
        offset: u32,
        encoding: Encoding,
    },
    /// The length of the runtime-sized array that ends a buffer.
    Length {
        global: usize,
        offset: u32,
        stride: u32,
    },
}

/// A variable that lives outside the registers.
#[derive(Debug)]
pub struct Global {
    pub variable: Variable,
    pub source: Source,
    /// The bytes in one of its locations.
    pub unit: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// A group and a binding number.
    Bound(u32, u32),
    Immediates {
        words: u32,
    },
    Workgroup {
        words: u32,
    },
}

/// A place in the kernel that reads or writes memory, or that indexes a variable at run time.
#[derive(Debug)]
pub struct Touch {
    pub site: Site,
    pub class: Class,
    pub place: Place,
    /// The offset of each scalar that it moves, from the start of the place.
    pub scalars: Vec<u32>,
    pub encodings: Vec<Encoding>,
    /// The words that it moves, and those that it spans. A part of a word counts as one.
    pub words: u32,
    pub span: u32,
    /// The offset of each location that its scalars cover.
    pub locations: Vec<u32>,
    /// Those of them that the kernel does not throw away at once.
    pub used: Vec<u32>,
    /// It throws all away in a lane where one of these conditions has the other value.
    pub guards: Vec<(Reg, bool)>,
}

/// The kinds of access that the race detector tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

/// A pointer. Offsets and strides are in the locations of its shapes.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub variable: Arc<Variable>,
    /// The shape of the whole variable.
    pub whole: Arc<Shape>,
    /// The shape of what is pointed to, `depth` members and indices inside it.
    pub shape: Arc<Shape>,
    pub depth: usize,
    /// The part of the offset that is known in advance.
    pub offset: u32,
    pub indices: Vec<Index>,
    /// If this is one component of a vector: which, and of how many.
    pub component: Option<(Reg, u32)>,
}

impl Place {
    pub fn space(&self) -> Space {
        self.variable.space
    }

    /// Whether its locations are halves of words.
    pub fn is_halved(&self) -> bool {
        self.whole.unit == 2
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Root {
    /// An index into [`Program::globals`].
    Global(usize),
    /// Consecutive registers, from this one up.
    Registers(Reg),
}

/// An index that is checked at run time against its own array's length.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    pub value: Integer,
    pub length: Reg,
    pub stride: u32,
    /// The [`Place::offset`] and [`Place::depth`] of the array.
    pub offset: u32,
    pub depth: usize,
}

/// A register that holds an `i32` or a `u32`.
#[derive(Clone, Copy, Debug)]
pub struct Integer {
    pub reg: Reg,
    pub signed: bool,
}

impl Integer {
    pub fn widen(self, word: u32) -> i64 {
        match self.signed {
            true => i64::from(word as i32),
            false => i64::from(word),
        }
    }
}

/// A tag of its own is quicker to branch on than one that shares a field's bits.
#[derive(Debug)]
#[repr(u8)]
pub enum Op {
    Map(Map),
    /// Rounds a result to half precision in place. It is a part of the step that made the result.
    Round(Map),
    Copy(Move),
    /// Changes which lanes are active. If none is left, execution goes on at `skip`.
    Control {
        action: Action,
        slot: usize,
        skip: usize,
    },
    /// Goes back to the top of the loop that owns `slot`.
    Repeat {
        top: usize,
        slot: usize,
        site: Site,
    },
    /// Waits for the whole workgroup, and orders these spaces.
    Barrier(naga::Barrier, Site),
    /// Lets the next barrier order the accesses made so far to these spaces.
    Fence(naga::Barrier),
    SubgroupBarrier,
    /// Loads into consecutive registers.
    Load(TouchId, Reg),
    Store(TouchId, Box<[Reg]>),
    Atomic(TouchId, Atomic),
    Texel(Box<Texel>),
    Sample(Box<Sample>),
    /// Gives a texture's width, height, depth or layers, and levels, in consecutive registers.
    Measure {
        global: usize,
        level: Reg,
        out: Reg,
    },
    Subgroup {
        what: Collective,
        value: Reg,
        out: Reg,
    },
    Matrix(Box<matrix::Matrix>),
    Check(Check),
    Probe(Box<probe::Probe>),
}

/// Copies `count` registers.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Reg,
    pub from: Reg,
    pub count: i32,
    /// 1 to copy consecutive registers, or 0 to repeat one.
    pub step: i32,
    /// Whether inactive lanes must keep their values, as they must in a variable.
    pub masked: bool,
}

/// Lanes that leave the active set are parked in a slot, until a later action takes them back.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Parks the lanes whose condition is not `keep`.
    Split { condition: Reg, keep: bool },
    /// Parks all the lanes.
    Leave,
    /// Parks all the lanes, and remembers where they returned.
    Return(Site),
    /// Exchanges the active lanes with the parked ones.
    Swap,
    /// Takes back the parked lanes whose condition holds.
    Admit(Reg),
    /// Takes back all the parked lanes.
    Join,
    /// Takes back the lanes that returned from a function.
    EndCall,
}

/// Combines two words.
pub type Combine = fn(u32, u32) -> u32;

#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    pub function: naga::AtomicFunction,
    /// Gives the new value from the old one and the operand.
    pub combine: Combine,
    pub operand: Reg,
    /// The value that the old one must have, for a compare-exchange.
    pub expected: Option<Reg>,
    /// Whether the new value depends on the old one.
    pub reads: bool,
    /// Receives the old value. For a compare-exchange, the next receives whether it exchanged.
    pub out: Reg,
    /// Whether the kernel uses those.
    pub is_read: bool,
}

impl Atomic {
    pub fn outputs(&self) -> std::ops::Range<Reg> {
        self.out..self.out + 1 + Reg::from(self.expected.is_some())
    }
}

/// An access to one texel by its coordinates.
#[derive(Debug)]
pub struct Texel {
    pub touch: TouchId,
    /// Each coordinate or layer, and the axis that it runs along.
    pub coordinates: Vec<(Integer, usize)>,
    pub level: Integer,
    pub action: TexelAction,
}

#[derive(Debug)]
pub enum TexelAction {
    /// Loads into four consecutive registers.
    Load(Reg),
    Store([Reg; 4]),
    Atomic(Atomic),
}

/// A read through a sampler, into four consecutive registers.
#[derive(Debug)]
pub struct Sample {
    pub touch: TouchId,
    pub sampler: usize,
    pub dimension: naga::ImageDimension,
    pub coordinates: Vec<Reg>,
    pub layer: Option<Integer>,
    pub offset: Vec<Reg>,
    pub level: Lod,
    pub gather: Option<usize>,
    pub depth_reference: Option<Reg>,
    pub clamp_to_edge: bool,
    pub out: Reg,
}

#[derive(Debug)]
pub enum Lod {
    Exact(Reg),
    /// The change of the coordinates along each axis of the screen.
    Gradient([Vec<Reg>; 2]),
}

/// A read of another lane of the subgroup.
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    /// Gives that lane's number from a lane's own number and its operand.
    pub source: fn(i64, i64) -> i64,
    pub operand: Reg,
    pub site: Site,
}

/// An operation across the active lanes of each subgroup.
#[derive(Clone, Copy, Debug)]
pub enum Collective {
    /// Fills four consecutive registers.
    Ballot,
    First,
    Shuffle(Shuffle),
    /// Combines values, starting from the identity given.
    Fold(naga::CollectiveOperation, Combine, u32),
}

impl Collective {
    /// The number of registers that it writes.
    pub fn words(self) -> Reg {
        if matches!(self, Self::Ballot) { 4 } else { 1 }
    }
}
