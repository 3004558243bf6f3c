//! Work for a device, as data: named resources, and the passes that read and write them.

use std::ops::Range;
use std::sync::Arc;

use gpu_core::{TextureShape, wgpu};
use gpu_shader::{Kernel, Location, Resource};

use crate::{Diagnosis, DiagnosisKind, Finding, Run, Severity};

/// Resources, and the passes that run on them in order.
///
/// An index into `resources` stands for a name. After a swap, it leads to other memory.
#[non_exhaustive]
pub struct Job<'a> {
    /// The buffers, textures and samplers.
    pub resources: Vec<NamedResource<'a>>,
    /// The dispatches.
    pub passes: Vec<Pass>,
    /// The right results, if they are known.
    pub reference: Option<Box<dyn Reference + 'a>>,
    /// The kinds of finding that are intended. They are warnings, and stop nothing.
    pub allowed: Vec<DiagnosisKind>,
}

/// A buffer, texture or sampler of a [`Job`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedResource<'a> {
    /// What findings call it.
    pub name: &'a str,
    /// What it is to the device.
    pub form: Form,
    /// What it holds before the first pass.
    pub contents: &'a [u8],
    /// Whether its contents are read back at the end.
    pub is_result: bool,
    /// The bytes in one of the elements that are compared. It is 4 unless it is set.
    pub stride: usize,
    /// The elements in a row, if it is a grid.
    pub width: Option<u32>,
}

/// What a [`NamedResource`] is to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A storage buffer.
    Buffer,
    /// A sampled or storage texture.
    Texture(TextureShape),
    /// A sampler.
    Sampler(wgpu::FilterMode, wgpu::AddressMode),
}

/// One dispatch, and what the host does after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pass {
    /// The kernel. Passes that share it share a pipeline.
    pub kernel: Arc<Kernel>,
    /// How many workgroups it starts.
    pub groups: Groups,
    /// What is given to each of the kernel's resources, by its index in `kernel.resources`.
    /// One that the kernel does not use may be left out.
    pub bindings: Vec<(usize, Binding)>,
    /// Pairs of resources that trade names afterwards.
    pub swaps: Vec<(usize, usize)>,
    /// The resource to keep as a frame of an animation, after those swaps.
    pub frame: Option<usize>,
    /// What tells it from the job's other passes, such as its own parameters.
    pub about: String,
}

/// What a [`Pass`] gives to one resource of its kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Binding {
    /// The job's resource with this index.
    Resource(usize),
    /// A block of parameters, which only this pass sees.
    Parameters(Vec<u8>),
}

/// How many workgroups a [`Pass`] starts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Groups {
    /// This many along each axis.
    Direct([u32; 3]),
    /// As many as the first three numbers of this buffer say.
    Indirect(usize),
}

/// The right results of a [`Job`], and the words for a wrong one.
pub trait Reference {
    /// The wrong resource to show, or `None` if all are right. With it comes the wrong element to
    /// show, unless its elements may come in any order.
    fn first_wrong(&self, run: &Run) -> Option<(usize, Option<usize>)>;

    /// The finding for that resource. `writer` is the line that last wrote that element.
    fn describe(&self, run: &Run, writer: Option<Location>) -> Finding;

    /// What one resource should hold, if that is fixed.
    fn goal(&self, run: &Run, resource: usize) -> Option<Goal<'_>>;

    /// Whether it has anything to say of this resource. One that it does not judge is treated as
    /// in a job with no reference.
    fn judges(&self, _resource: usize) -> bool {
        true
    }
}

/// What a resource should hold at the end.
#[non_exhaustive]
pub struct Goal<'a> {
    /// The right bytes. Empty if the elements may come in any order.
    pub expected: &'a [u8],
    /// The elements that are wrong, in rising order.
    pub wrong: Vec<usize>,
}

impl<'a> Job<'a> {
    /// A job whose right results are not known.
    pub fn new(resources: Vec<NamedResource<'a>>, passes: Vec<Pass>) -> Self {
        Self { resources, passes, reference: None, allowed: Vec::new() }
    }

    /// Makes a warning of `diagnosis` if its kind is allowed.
    pub fn excuse(&self, diagnosis: &mut Diagnosis) {
        if self.allowed.contains(&diagnosis.kind) {
            (diagnosis.is_allowed, diagnosis.finding.severity) = (true, Severity::Warning);
        }
    }
}

impl Form {
    /// Whether it blends texels. A job's floats are then good to only [one level](crate::value::LEVEL).
    pub fn filters(self) -> bool {
        matches!(self, Self::Sampler(wgpu::FilterMode::Linear, _))
    }
}

impl<'a> NamedResource<'a> {
    /// A resource that is not read back.
    pub fn new(name: &'a str, form: Form, contents: &'a [u8]) -> Self {
        Self { name, form, contents, is_result: false, stride: 4, width: None }
    }

    /// Where an element lies, in the unit of a trace's [offsets](gpu_sim::Event::offset).
    pub fn offsets(&self, element: usize) -> Range<i64> {
        let stride = if self.form == Form::Buffer { self.stride as i64 } else { 1 };
        element as i64 * stride..(element as i64 + 1) * stride
    }
}

impl Pass {
    /// A pass with nothing bound yet.
    pub fn new(kernel: Arc<Kernel>, groups: Groups) -> Self {
        let (bindings, swaps, about) = Default::default();
        Self { kernel, groups, bindings, swaps, frame: None, about }
    }

    /// Each declaration in the kernel that is bound to one of the job's resources, with that one.
    pub fn bound(&self) -> impl Iterator<Item = (&Resource, usize)> {
        self.bindings.iter().filter_map(|(declared, binding)| match *binding {
            Binding::Resource(index) => Some((&self.kernel.resources[*declared], index)),
            Binding::Parameters(_) => None,
        })
    }

    /// The kernel's declaration of the global variable with this index.
    pub fn declaration(&self, global: u32) -> Option<&Resource> {
        self.kernel.resources.iter().find(|declared| declared.variable.index() == global as usize)
    }

    /// Whether the kernel declares this global as writable.
    pub(crate) fn may_write(&self, global: u32) -> bool {
        self.declaration(global).is_some_and(Resource::is_writable)
    }
}

/// The resource that has the memory of resource `index` after one of a pass's swaps.
pub fn swapped(index: usize, &(a, b): &(usize, usize)) -> usize {
    match index {
        _ if index == a => b,
        _ if index == b => a,
        _ => index,
    }
}

impl<'a> Goal<'a> {
    /// The goal of a resource with these right bytes and wrong elements.
    pub fn new(expected: &'a [u8], wrong: Vec<usize>) -> Self {
        Self { expected, wrong }
    }
}
