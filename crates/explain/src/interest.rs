//! Chooses the dispatches and workgroups of a job that may be far too large for a page.

use gpu_probe::debug::Prints;
use gpu_probe::{Diagnosis, Element, Job, Run, position};
use gpu_sim::{Fault, Invocation, Options, Report, Traced};

use crate::leads::Leads;

/// The most dispatches drawn: in general, and if they lead to the wrong element.
const DISPATCHES: (usize, usize) = (12, 64);
/// The most invocations and workgroups of a dispatch that is drawn whole.
const WHOLE: (u64, u64) = (1024, 64);
/// Workgroups drawn of a larger one.
const GROUPS: usize = 4;
/// The most invocations and workgroups drawn of a dispatch, if they lead to a mistake.
const LEADING: (u64, u64) = (8192, 64);
/// Invocations that are preferred to others because they print.
const PRINTERS: usize = 8;
/// Accesses traced in a dispatch that has a mistake, and in all the others together.
const ACCESSES: usize = 300_000;

/// What the findings are about, which the page must hold.
pub(crate) struct Interest {
    /// The wrong element.
    pub element: Option<Element>,
    /// The pass that wrote it last, or else the last that could have.
    pub home: Option<usize>,
    /// The invocations in a mistake, each with its pass, the most important first.
    pub culprits: Vec<(usize, Invocation)>,
    pub leads: Leads,
    /// The first invocations that print.
    pub printers: Vec<(usize, Invocation)>,
}

/// The part of one dispatch to trace.
pub(crate) struct Part {
    pub pass: usize,
    /// The most important first.
    groups: Vec<[u32; 3]>,
    is_all: bool,
    limit: usize,
}

impl Interest {
    pub fn new(
        job: &Job,
        run: &Run,
        diagnoses: &[Diagnosis],
        element: Option<Element>,
        leads: Leads,
        prints: &Prints,
    ) -> Self {
        let faulty = run.reports().enumerate().find(|(_, report)| !report.findings.is_empty());
        let faults = faulty
            .into_iter()
            .flat_map(|(pass, report)| at_fault(report).map(move |one| (pass, one)));
        let origins =
            diagnoses.iter().filter_map(|it| it.origin).map(|it| (it.pass, it.invocation));
        let write = element.and_then(|element| element.last_write);
        let writer = write.map(|write| (write.pass, write.access.invocation));
        let home = write.map(|write| write.pass).or_else(|| {
            let resource = element?.resource;
            let last = run.dispatches.len().checked_sub(1);
            writers(job, run, resource).last().or(last)
        });
        let mut printers = Vec::new();
        extend(&mut printers, prints.lines.iter().map(|it| (it.pass, it.invocation)), PRINTERS);
        Self {
            element,
            home,
            culprits: faults.chain(origins).chain(writer).collect(),
            leads,
            printers,
        }
    }

    /// Whether a finding opens on this pass.
    pub fn is_central(&self, pass: usize) -> bool {
        self.home == Some(pass) || self.culprits.iter().any(|&(at, _)| at == pass)
    }

    /// What to trace, in the order of the passes.
    pub fn parts(&self, job: &Job, run: &Run) -> Vec<Part> {
        let count = run.dispatches.len();
        let central = self.culprits.iter().map(|&(pass, _)| pass).chain(self.home);
        let leading = self.leads.invocations.iter().map(|&(pass, _)| pass);
        let mut passes = Vec::new();
        extend(&mut passes, central.chain(count.checked_sub(1)).chain(leading), DISPATCHES.1);
        extend(
            &mut passes,
            self.printers.iter().map(|&(pass, _)| pass).chain(0..count),
            DISPATCHES.0,
        );
        passes.sort_unstable();
        let part = |&pass: &usize| {
            let report = &run.dispatches[pass].report;
            let groups = self.groups(job, pass, report);
            let limit = if self.is_central(pass) { ACCESSES } else { ACCESSES / passes.len() };
            Part { pass, is_all: groups.len() as u64 == product(report.groups), groups, limit }
        };
        passes.iter().map(part).collect()
    }

    fn groups(&self, job: &Job, pass: usize, report: &Report) -> Vec<[u32; 3]> {
        let (count, size) = (product(report.groups), product(report.workgroup_size));
        let here = |&(at, one): &(usize, Invocation)| (at == pass).then_some(one.group);
        let culprits = self.culprits.iter().filter_map(here);
        let faulty = at_fault(report).map(|one| one.group);
        // A workgroup that should have written the element, and did not, leads nowhere.
        let beside = self.element.into_iter().flat_map(|it| groups_at(job, it, report));
        let leading = self.leads.invocations.iter().filter_map(here);
        let exists = |id: &[u32; 3]| (0..3).all(|axis| id[axis] < report.groups[axis]);
        let most = (LEADING.0 / size.max(1)).min(LEADING.1) as usize;
        let mut groups = Vec::new();
        extend(
            &mut groups,
            culprits.chain(faulty).chain(beside).chain(leading).filter(exists),
            most,
        );
        if count * size <= WHOLE.0 && count <= WHOLE.1 {
            extend(&mut groups, ids(report.groups), usize::MAX);
        } else {
            extend(&mut groups, self.printers.iter().filter_map(here), GROUPS);
            extend(&mut groups, [[0; 3], report.groups.map(|count| count - 1)].into_iter(), GROUPS);
        }
        groups
    }
}

impl Part {
    pub fn options(&self, usual: Options) -> Options {
        let mut groups = self.groups.clone();
        groups.sort_by_key(|&[x, y, z]| [z, y, x]);
        let traced = if self.is_all { Traced::All } else { Traced::Groups(groups) };
        Options { traced, trace_limit: self.limit, ..usual }
    }

    /// Gives up workgroups if its trace was too long, since a few whole ones say more than the
    /// start of many. Returns whether it is worth tracing again.
    pub fn shrink(&mut self, report: &Report) -> bool {
        if !report.trace_truncated || self.groups.len() == 1 {
            return false;
        }
        let mut begun = Vec::new();
        extend(&mut begun, report.trace.iter().map(|it| it.access.invocation.group), usize::MAX);
        // Leave a margin, since these are other workgroups than those that were measured.
        self.groups.truncate((begun.len().saturating_sub(1) * 3 / 4).max(1));
        self.is_all = false;
        true
    }
}

/// The passes that may write a resource.
pub(crate) fn writers(job: &Job, run: &Run, resource: usize) -> impl Iterator<Item = usize> {
    (0..run.dispatches.len()).filter(move |&pass| {
        run.dispatches[pass].writable_global(&job.passes[pass], resource).is_some()
    })
}

fn at_fault(report: &Report) -> impl Iterator<Item = Invocation> {
    report.findings.iter().flat_map(|finding| match finding.fault {
        Fault::DataRace { access, other, .. } => vec![access.invocation, other.invocation],
        Fault::OutOfBounds { access, .. } | Fault::UninitializedRead { access, .. } => {
            vec![access.invocation]
        }
        Fault::DivergentBarrier { missing: one, .. } | Fault::StepLimit { invocation: one, .. } => {
            vec![one]
        }
        Fault::Unsupported { .. } => Vec::new(),
    })
}

/// The workgroups that lie where an element does: if each invocation has one element, and if the
/// workgroups share them all equally.
fn groups_at(job: &Job, element: Element, report: &Report) -> [[u32; 3]; 2] {
    let resource = &job.resources[element.resource];
    let length = resource.contents.len() / resource.stride;
    let width = resource.width.map_or(length, |width| width as usize).max(1);
    let at = [element.index % width, element.index / width, 0];
    let size = [width, length.div_ceil(width).max(1), 1];
    [
        std::array::from_fn(|axis| at[axis] as u32 / report.workgroup_size[axis].max(1)),
        std::array::from_fn(|axis| {
            (at[axis] as u64 * u64::from(report.groups[axis]) / size[axis] as u64) as u32
        }),
    ]
}

fn product(sides: [u32; 3]) -> u64 {
    sides.into_iter().map(u64::from).product()
}

/// Adds the items that are new, while the list is shorter than `most`.
fn extend<T: PartialEq>(list: &mut Vec<T>, items: impl Iterator<Item = T>, most: usize) {
    for item in items {
        if list.len() >= most {
            break;
        }
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// Every id below `size`, with x counting fastest.
pub(crate) fn ids(size: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..size.iter().product()).map(move |index| position(index, size))
}
