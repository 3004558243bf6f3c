//! One traced dispatch, with the contents of its variables.

use gpu_core::TextureShape;
use gpu_shader::{Kernel, Layout};
use gpu_sim::{Fault, Report, Traced};

use crate::interest::{Interest, ids};

pub(crate) struct Recording<'a> {
    /// Its place among all the dispatches, from 0.
    pub index: usize,
    pub kernel: &'a Kernel,
    /// Whether an exercise says what its outputs should be.
    pub has_task: bool,
    /// Its own parameters.
    pub about: String,
    pub parameters: Vec<(String, String)>,
    pub interest: &'a Interest,
    /// How many accesses the page has room for, besides those that lead to a mistake.
    pub room: usize,
    pub report: &'a Report,
    pub traced: &'a Traced,
    /// Its storage buffers and textures.
    pub variables: Vec<Variable<'a>>,
}

pub(crate) struct Variable<'a> {
    /// Its index among the module's globals.
    pub global: u32,
    /// Its index among the job's resources at the end.
    pub resource: usize,
    pub name: &'a str,
    pub form: Form<'a>,
    pub writable: bool,
    /// Whether no other dispatch may write it.
    pub is_own: bool,
    /// The bytes of the wrong element that the findings name, if it is in this variable.
    pub named: Option<std::ops::Range<i64>>,
    pub before: &'a [u8],
    /// Unknown for a scratch buffer that nothing reads again.
    pub after: Option<&'a [u8]>,
    /// What the task says of it, if this dispatch gives some of it a final value.
    pub goal: Option<Goal<'a>>,
}

pub(crate) enum Form<'a> {
    /// A buffer, with the bytes in a row if it is a grid.
    Buffer(&'a Layout, Option<usize>),
    Texture(TextureShape),
}

pub(crate) struct Goal<'a> {
    pub expected: &'a [u8],
    /// The bytes in one of the task's items.
    pub stride: usize,
    /// The items that differ, in rising order.
    pub wrong: Vec<usize>,
    /// What it holds after the last dispatch.
    pub result: &'a [u8],
}

impl Recording<'_> {
    /// Whether the trace holds every access of the whole dispatch.
    pub fn is_whole(&self) -> bool {
        *self.traced == Traced::All && self.ran_to_the_end()
    }

    /// Whether it holds every access of the workgroups that were traced.
    pub fn ran_to_the_end(&self) -> bool {
        let mut faults = self.report.findings.iter().map(|finding| &finding.fault);
        !self.report.trace_truncated && !faults.any(|f| matches!(f, Fault::StepLimit { .. }))
    }

    /// The ids of the workgroups that were traced.
    pub fn groups(&self) -> Vec<[u32; 3]> {
        match self.traced {
            Traced::Groups(groups) => groups.clone(),
            _ => ids(self.report.groups).collect(),
        }
    }
}
