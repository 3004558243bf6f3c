//! One dispatch of a case.

use super::{Data, Item, Items};

/// One dispatch, and what the host does after it.
#[derive(Clone, Debug)]
pub struct Step {
    /// How many workgroups.
    pub grid: Grid,
    /// The entry point, where the task names one.
    pub entry: Option<&'static str>,
    /// Parameters that add to the case's own, or replace them.
    pub params: Vec<(&'static str, Data)>,
    /// Names that stand for another resource in this dispatch, each with that resource.
    pub binds: Vec<(&'static str, &'static str)>,
    /// Pairs of resources that trade names afterwards.
    pub swaps: Vec<(&'static str, &'static str)>,
    /// The resource to keep as a frame of an animation, after those swaps.
    pub frame: Option<&'static str>,
}

/// How many workgroups a [`Step`] starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    /// Enough for `size` invocations along each axis, and `spare` groups more.
    Cover {
        /// The invocations needed.
        size: [u32; 3],
        /// The groups too many.
        spare: [u32; 3],
    },
    /// This many, whatever the workgroup size.
    Groups([u32; 3]),
    /// As many as the first three numbers of this buffer say.
    Indirect(&'static str),
}

impl Grid {
    /// Its workgroups along each axis, for a kernel whose workgroups have this size. Only the device
    /// knows those of an indirect dispatch, which gives zeros.
    pub fn groups(&self, workgroup_size: [u32; 3]) -> [u32; 3] {
        match *self {
            Self::Cover { size, spare } => {
                std::array::from_fn(|axis| size[axis].div_ceil(workgroup_size[axis]) + spare[axis])
            }
            Self::Groups(groups) => groups,
            Self::Indirect(_) => [0; 3],
        }
    }
}

impl Step {
    /// Enough groups for `[n]`, `[width, height]` or `[width, height, depth]` invocations.
    pub fn cover<const N: usize>(size: [u32; N]) -> Self {
        Self::new(Grid::Cover { size: widen(size, 1), spare: [0; 3] })
    }

    /// As [`Step::cover`], with a group too many along each given axis, so that even a workgroup
    /// size of 1 needs a guard.
    pub fn overshoot<const N: usize>(size: [u32; N]) -> Self {
        Self::new(Grid::Cover { size: widen(size, 1), spare: widen([1; N], 0) })
    }

    /// Exactly these groups.
    pub fn groups<const N: usize>(groups: [u32; N]) -> Self {
        Self::new(Grid::Groups(widen(groups, 1)))
    }

    /// The groups that an earlier step left in `buffer`.
    pub fn indirect(buffer: &'static str) -> Self {
        Self::new(Grid::Indirect(buffer))
    }

    fn new(grid: Grid) -> Self {
        let (params, binds, swaps) = Default::default();
        Self { grid, entry: None, params, binds, swaps, frame: None }
    }

    /// Runs the entry point called `name`.
    pub fn entry(self, name: &'static str) -> Self {
        Self { entry: Some(name), ..self }
    }

    /// Gives a parameter to this dispatch alone.
    pub fn param<T: Item>(self, name: &'static str, value: T) -> Self {
        self.add_param(name, Items::of(&[value]))
    }

    fn add_param(mut self, name: &'static str, value: Items) -> Self {
        self.params.push((name, value.into()));
        self
    }

    /// In this dispatch alone, what the kernel calls `name` is `resource`: so one kernel can work
    /// on each level of a tree. Scratch that has a space in its name is kept out of messages.
    pub fn bind(mut self, name: &'static str, resource: &'static str) -> Self {
        self.binds.push((name, resource));
        self
    }

    /// Afterwards, and for good, `a` names what `b` named, and the other way round: ping-pong.
    pub fn swap(mut self, a: &'static str, b: &'static str) -> Self {
        self.swaps.push((a, b));
        self
    }

    /// Afterwards, keeps the contents of `name` as a frame.
    pub fn frame(self, name: &'static str) -> Self {
        Self { frame: Some(name), ..self }
    }
}

fn widen<const N: usize>(given: [u32; N], rest: u32) -> [u32; 3] {
    const { assert!(N >= 1 && N <= 3, "a dispatch has one to three axes") };
    std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(rest))
}
