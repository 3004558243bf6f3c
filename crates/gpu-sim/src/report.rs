//! What the simulator saw in one dispatch.

use naga::Span;
use serde::{Deserialize, Serialize};

/// A range of bytes in the text (or SPIR-V) that the module was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl From<Span> for Site {
    fn from(span: Span) -> Self {
        let range = span.to_range().unwrap_or_default();
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl From<Site> for Span {
    fn from(site: Site) -> Self {
        Self::new(site.start, site.end)
    }
}

/// One dispatch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The entry point that ran.
    pub entry_point: String,
    /// The pipeline's label.
    pub label: String,
    /// Workgroups along each axis.
    pub groups: [u32; 3],
    /// Invocations along each axis of a workgroup.
    pub workgroup_size: [u32; 3],
    /// The module's global variables. wgpu drops the unused ones from a module that has overrides
    /// or several entry points, so see [`Report::renumber`] before looking one up in your own.
    pub globals: Vec<Declaration>,
    /// What was wrong, in the order found. Repeats at one site are one finding.
    pub findings: Vec<Finding>,
    /// What it cost.
    pub counters: Counters,
    /// Whether it used atomics, so that another [`Order`](crate::Order) may give another result.
    pub order_may_matter: bool,
    /// Its accesses to buffers, textures and workgroup memory, when the options ask for them.
    pub trace: Vec<Event>,
    /// The barriers that the traced workgroups passed, in order.
    pub barriers: Vec<BarrierEvent>,
    /// Whether there were more accesses than `trace` holds.
    pub trace_truncated: bool,
    /// The final value of each storage word that it wrote, and the bytes of each texel in words,
    /// binding by binding in address order. Filled when the options ask for it.
    #[serde(skip)]
    pub written: Vec<u32>,
}

impl Report {
    /// The invocations along each axis. An indirect dispatch can ask for more than a `u32` holds,
    /// and that gives `u32::MAX`.
    pub fn extent(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.groups[axis].saturating_mul(self.workgroup_size[axis]))
    }

    /// Numbers the global variables as they are in `module`, which the pipeline was made from.
    pub fn renumber(&mut self, module: &naga::Module) {
        let all: Vec<_> = Declaration::all(module).collect();
        let mut rest = all.iter().zip(0..);
        let numbers = self.globals.iter().map(|kept| Some(rest.find(|&(d, _)| d == kept)?.1));
        let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else {
            return;
        };
        let variables = self.findings.iter_mut().filter_map(|finding| match &mut finding.fault {
            Fault::OutOfBounds { variable, .. }
            | Fault::DataRace { variable, .. }
            | Fault::UninitializedRead { variable, .. } => variable.global.as_mut(),
            _ => None,
        });
        for global in variables.chain(self.trace.iter_mut().map(|event| &mut event.global)) {
            *global = numbers.get(*global as usize).copied().unwrap_or(*global);
        }
        self.globals = all;
    }
}

/// A global variable, as its module declares it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// Its name, or empty if it has none.
    pub name: String,
    /// Its group and binding number, if it is a resource.
    pub binding: Option<(u32, u32)>,
    /// Where it is declared.
    pub site: Site,
}

impl Declaration {
    pub(crate) fn all(module: &naga::Module) -> impl Iterator<Item = Self> {
        module.global_variables.iter().map(|(handle, variable)| Self {
            name: variable.name.clone().unwrap_or_default(),
            binding: variable.binding.map(|at| (at.group, at.binding)),
            site: module.global_variables.get_span(handle).into(),
        })
    }
}

/// One invocation of a dispatch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Invocation {
    /// Its `workgroup_id`.
    pub group: [u32; 3],
    /// Its `local_invocation_id`.
    pub local: [u32; 3],
    /// Its `global_invocation_id`.
    pub global: [u32; 3],
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// A storage buffer.
    Storage,
    /// A uniform buffer or push constants.
    Uniform,
    /// Memory that one workgroup shares.
    Workgroup,
    /// A texture.
    Texture,
    /// One invocation's own variables and values.
    Private,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessKind {
    /// A plain read.
    Read,
    /// A plain write.
    Write,
    /// An atomic operation.
    Atomic,
}

/// One invocation touching memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    /// Who.
    pub invocation: Invocation,
    /// How.
    pub kind: AccessKind,
    /// Where in the source.
    pub site: Site,
}

/// A variable of the module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name in the module, or empty for a value that has none.
    pub name: String,
    /// Its index in [`Report::globals`], if it is one.
    pub global: Option<u32>,
    /// Where it lives.
    pub space: Space,
}

/// A mistake, as first seen, with how often it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What happened.
    pub fault: Fault,
    /// How many times.
    pub count: u64,
}

/// The kinds of mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// An index outside its array, or a texel outside its texture.
    OutOfBounds {
        /// The first such access.
        access: Access,
        /// What was indexed.
        variable: Variable,
        /// The path from the variable to the array, such as `[3]` or `.items`. Often empty.
        path: String,
        /// The index, or the texel's coordinates.
        index: Vec<i64>,
        /// The array's length, or the texture's size.
        length: Vec<u32>,
    },
    /// Two invocations touch one location, one writes, and nothing orders them.
    DataRace {
        /// The read, or else the later write.
        access: Access,
        /// The other access.
        other: Access,
        /// What they touch.
        variable: Variable,
        /// The path from the variable to the location, such as `[5]`, `[2].mass` or `(3, 4)`.
        path: String,
    },
    /// Only some of a workgroup's invocations reach a barrier, or only some of a subgroup's reach
    /// an operation on cooperative matrices.
    DivergentBarrier {
        /// The barrier or the operation.
        site: Site,
        /// How many of those invocations reach it.
        arrived: u32,
        /// One that does not.
        missing: Invocation,
        /// The `return` that it left by, if it left by one.
        returned_at: Option<Site>,
    },
    /// Workgroup memory read before it is written.
    UninitializedRead {
        /// The read.
        access: Access,
        /// What it reads.
        variable: Variable,
        /// The path from the variable to the location.
        path: String,
    },
    /// The kernel did not end. The rest of the dispatch was skipped.
    StepLimit {
        /// The running loop.
        site: Site,
        /// One invocation that was still in it.
        invocation: Invocation,
        /// How many steps it had taken.
        steps: u64,
    },
    /// The kernel is valid, but beyond the simulator or past one of its limits. It did not run.
    Unsupported {
        /// The construct or limit, by name.
        what: String,
        /// Where, if it has a place.
        site: Option<Site>,
    },
}

/// What a dispatch cost on a model GPU: warps of 32, 32-byte sectors, 32 banks of 4 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    /// Invocations started.
    pub invocations: u64,
    /// Operations done by the busiest invocation.
    pub steps: u64,
    /// 32-bit words read from storage buffers, and texels read from textures.
    pub storage_reads: u64,
    /// 32-bit words written to storage buffers, and texels written to textures.
    pub storage_writes: u64,
    /// The most storage reads, writes and atomics done by one invocation.
    pub busiest_accesses: u64,
    /// Sectors of storage moved: each warp's access counts the distinct sectors that it touches.
    pub transactions: u64,
    /// Extra turns that warps took because different words of workgroup memory shared a bank.
    pub bank_conflicts: u64,
    /// Atomic operations on storage buffers.
    pub storage_atomics: u64,
    /// The most atomic operations on one word of a storage buffer.
    pub atomic_contention: u64,
}

/// One workgroup passing one barrier, in a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarrierEvent {
    /// The workgroup's id.
    pub group: [u32; 3],
    /// The barrier.
    pub site: Site,
    /// The `local_invocation_index` of each invocation that did not reach it.
    pub absent: Vec<u16>,
}

/// The earlier name of [`BarrierEvent`].
pub type Passage = BarrierEvent;

/// One access in a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Who, how and where in the source.
    pub access: Access,
    /// The variable's index in [`Report::globals`].
    pub global: u32,
    /// Bytes from the start of the variable, or for a texture the texel's row-major index.
    /// Past either end when the access was out of bounds.
    pub offset: i64,
    /// The words read or written. An atomic gives the value that it left, and an `f16` is given as
    /// the `f32` of the same value.
    pub words: Vec<u32>,
    /// How many barriers the workgroup had passed.
    pub phase: u32,
    /// Whether the access was out of bounds.
    pub out_of_bounds: bool,
    /// If it was: the indices that it computed, outermost first, or the texel's coordinates.
    pub indices: Vec<i64>,
    /// Whether the race detector found it to race with an earlier access.
    pub races: bool,
}
