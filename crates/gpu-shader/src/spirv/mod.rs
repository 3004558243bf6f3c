//! glslang's SPIR-V to a naga module.
//!
//! naga has a SPIR-V reader, but it cannot express Unity's packing, takes no buffer or combined
//! sampler as an argument, forgets which accesses were plain, and computes a signed remainder in
//! floating point. This one reads only the structured, unoptimised code that glslang writes, and
//! makes only what WGSL could have said, so that the simulator and every backend can run it.

mod atomics;
mod bindings;
mod builder;
mod calls;
mod control;
mod formats;
mod globals;
mod images;
mod intrinsics;
mod memory;
mod operators;
mod packing;
mod print;
mod program;
mod scopes;
mod stored;
mod subgroups;
mod ty;
mod types;
mod undefined;
mod value;
mod varying;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use naga::{Handle, Module, Span};

use crate::error::ANOTHER_WAY;
use crate::glslang::Dialect;
use crate::kernel::Kept;
use crate::listing::{Code, Listing};
use crate::source_map::{Site, SourceMap};
use crate::strip_prints::without_prints;
use crate::{Error, Kernel, Language, Warning, reflect, validate};
use builder::Body;
use globals::Global;
use program::Program;
use ty::Id;
use value::Value;

/// The source from which some SPIR-V was made.
pub(crate) struct Origin<'a> {
    pub name: String,
    pub entry: String,
    pub dialect: Dialect,
    pub goes_to_fxc: bool,
    pub code: Code<'a>,
    pub listing: Arc<Listing>,
}

/// How the code uses its globals, on which their naga types depend.
#[derive(Clone, Default, PartialEq)]
struct Usage {
    /// A global, and the struct members that lead to a number that an atomic touches.
    atomics: HashSet<(Id, Vec<u32>)>,
    image_access: HashMap<Id, naga::StorageAccess>,
    /// Textures and samplers that compare depths.
    comparisons: HashSet<Id>,
    /// The [tables](Program::table) that turn out to be written to.
    changed: HashSet<Id>,
}

/// One pass over a program.
struct Lowering<'a> {
    program: &'a Program,
    origin: &'a Origin<'a>,
    usage: Usage,
    module: Module,
    layouter: naga::proc::Layouter,
    structs: HashMap<Id, Handle<naga::Type>>,
    constants: HashMap<Id, Option<Handle<naga::Constant>>>,
    functions: HashMap<calls::Instance, Handle<naga::Function>>,
    globals: Vec<Global>,
    /// What each global variable's id stands for, or why it cannot be used.
    global_values: HashMap<Id, Result<Value, Error>>,
    /// What each [`Value::Slot`] holds.
    slots: HashMap<Id, Value>,
    built_ins: Vec<(naga::BuiltIn, Handle<naga::GlobalVariable>)>,
    body: Body,
    /// A span is an index into this list. The last is the instruction being lowered.
    sites: Vec<Site>,
    plain_accesses: Vec<Span>,
    undefined: undefined::Undefined<'a>,
    open_formats: Vec<Handle<naga::GlobalVariable>>,
    byte_buffers: Vec<Handle<naga::GlobalVariable>>,
    warnings: Vec<Warning>,
    kept: Kept,
    /// Whether the code being lowered is a helper's, inlined in the student's.
    in_helper: bool,
    /// How many expressions have been made.
    size: usize,
}

pub(crate) fn kernel(binary: &[u8], origin: &Origin<'_>) -> Result<Kernel, Error> {
    let program = Program::read(binary);
    // Types must be made before the code that shows what they should be, so go round again.
    let mut usage = Usage::default();
    loop {
        let mut lowering = Lowering::new(&program, origin, usage.clone());
        lowering.declare_globals()?;
        lowering.entry_point()?;
        if lowering.usage == usage {
            return lowering.finish();
        }
        usage = lowering.usage;
    }
}

impl<'a> Lowering<'a> {
    fn new(program: &'a Program, origin: &'a Origin<'a>, usage: Usage) -> Self {
        Self {
            program,
            origin,
            usage,
            module: Module::default(),
            layouter: Default::default(),
            structs: HashMap::new(),
            constants: HashMap::new(),
            functions: HashMap::new(),
            globals: Vec::new(),
            global_values: HashMap::new(),

            slots: HashMap::new(),
            built_ins: Vec::new(),
            body: Body::default(),
            sites: vec![Site::default()],
            plain_accesses: Vec::new(),
            undefined: undefined::Undefined::new(program, &origin.code),
            open_formats: Vec::new(),
            byte_buffers: Vec::new(),
            warnings: Vec::new(),
            kept: Kept::default(),
            in_helper: false,
            size: 0,
        }
    }

    fn finish(mut self) -> Result<Kernel, Error> {
        if self.origin.goes_to_fxc {
            self.warnings
                .extend(varying::barrier_in_varying_flow(self.program, &self.origin.listing));
        }
        let code = &self.origin.code;
        let size = code.find("numthreads").chain(code.find("local_size_x"));
        let entry =
            code.declaration(&self.origin.entry).filter(|_| self.is_hlsl()).unwrap_or(usize::MAX);
        let location = size
            .filter(|&at| at < entry)
            .last()
            .and_then(|at| self.origin.listing.locate(code.line(at), &[]));
        let language = if self.is_hlsl() { Language::Hlsl } else { Language::Glsl };
        let map = SourceMap::Lines { listing: self.origin.listing.clone(), sites: self.sites };
        let info = validate::validate(&self.module, &map)?;
        let resources = self
            .globals
            .iter()
            .filter_map(|global| global.resource(&self.module, info.get_entry_point(0), &map));
        let resources = resources.collect();
        let is_added = |function: &naga::Function, local| {
            !self.kept.declared.contains(&function.local_variables.get_span(local))
        };
        if let Some(silent) = without_prints(&self.module, &map, is_added)? {
            self.kept.with_prints = Some(Arc::new(std::mem::replace(&mut self.module, silent)));
        }
        Ok(Kernel {
            kept: self.kept,
            warnings: self.warnings,
            byte_buffers: self.byte_buffers,
            name: self.origin.name.clone(),
            entry_point: self.origin.entry.clone(),
            language,
            workgroup_size: self.program.workgroup_size,
            location,
            resources,
            overrides: Vec::new(),
            plain_accesses: self.plain_accesses,
            unset_variables: self.undefined.variables,
            partial_operations: self.undefined.operations,
            needs: crate::Needs::default(),
            open_formats: self.open_formats,
            subgroups: reflect::uses_subgroups(&self.module),
            module: Arc::new(self.module),
            map: Arc::new(map),
        })
    }

    fn is_hlsl(&self) -> bool {
        self.origin.dialect == Dialect::Hlsl
    }

    /// Gives what is made from now on a span of its own, on this line of the listing.
    fn move_to(&mut self, line: usize) {
        self.sites.push(Site { line, word: None });
    }

    fn line(&self) -> usize {
        self.sites.last().map_or(0, |site| site.line)
    }

    fn span(&self) -> Span {
        Span::new(self.sites.len() as u32 - 1, self.sites.len() as u32)
    }

    /// Puts `error` on the present line.
    fn here(&self, error: Error) -> Error {
        error.at(self.sites.last().and_then(|site| site.locate(&self.origin.listing)), "")
    }

    /// Adds a warning on the present line, once.
    fn warn(&mut self, warning: Warning) {
        let warning =
            warning.at(self.sites.last().and_then(|site| site.locate(&self.origin.listing)), "");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn unsupported(&self, what: impl std::fmt::Display) -> Error {
        self.here(Error::not_supported(what, ANOTHER_WAY))
    }
}
