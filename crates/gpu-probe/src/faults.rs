//! Puts the simulator's faults into words: the student's line, names and language.

mod matrices;
mod values;

use gpu_shader::{Kernel, Language, Location, Shader, Wording};
use gpu_sim::{
    Access, AccessKind, Details, Fault, Invocation, Order, Report, Rules, Site, Space, Variable,
};

use crate::{Code, Diagnosis, Finding};
pub use values::bad_values;
pub(crate) use values::undefined_in;

/// The rules by which the simulator runs a kernel of `shader`.
pub fn rules(_shader: &Shader, kernel: &Kernel) -> Rules {
    rules_of(kernel)
}

pub(crate) fn rules_of(kernel: &Kernel) -> Rules {
    let language = kernel.language();
    Rules {
        undefined_workgroup_memory: language != Language::Wgsl,
        discarded_reads_allowed: language == Language::Hlsl,
        separate_components: language != Language::Wgsl,
        plain_accesses: kernel.plain_accesses.iter().map(|&span| span.into()).collect(),
    }
}

/// The findings in some dispatches of `shader`: one for each code and line, with a count.
pub fn findings<'a>(shader: &Shader, reports: impl Iterator<Item = &'a Report>) -> Vec<Finding> {
    let kernel = |report: &Report| shader.kernel(&report.label).unwrap_or(&shader.kernels[0]);
    let details = Details::default();
    let all = in_dispatches(reports.map(|report| (kernel(report), report, &details)));
    all.into_iter().map(|diagnosis| diagnosis.finding).collect()
}

/// As [`findings`], where each dispatch may be of another shader.
pub(crate) fn in_dispatches<'a, 'b, 'c>(
    dispatches: impl Iterator<Item = (&'a Kernel, &'b Report, &'c Details)>,
) -> Vec<Diagnosis> {
    let mut all = Tally::default();
    let faulty = dispatches.enumerate().filter(|(_, (_, report, _))| !report.findings.is_empty());
    for (pass, (kernel, report, details)) in faulty {
        let report = &mut report.clone();
        report.renumber(&kernel.module);
        let words = Words { kernel, language: kernel.language(), report, details };
        for found in &report.findings {
            let new = Diagnosis { pass: Some(pass), ..words.describe(&found.fault).into() };
            all.add(new, found.count);
        }
    }
    // A lost barrier is the cause of the races that follow it.
    let mut all = all.counted();
    all.sort_by_key(|it| it.finding.code != Code::DivergentBarrier);
    all
}

/// Diagnoses of several dispatches: the first of each kind on each line, and how often it happened.
#[derive(Default)]
struct Tally(Vec<(Diagnosis, u64)>);

impl Tally {
    fn add(&mut self, new: Diagnosis, times: u64) {
        match self.0.iter_mut().find(|(old, _)| old.repeats(&new)) {
            Some((_, count)) => *count += times,
            None => self.0.push((new, times)),
        }
    }

    fn counted(self) -> Vec<Diagnosis> {
        let counted = |(mut it, count): (Diagnosis, u64)| {
            let note = || format!("It happened {count} times on this line; this is the first.");
            it.finding.notes.extend((count > 1).then(note));
            it
        };
        self.0.into_iter().map(counted).collect()
    }
}

/// The finding for a shader that needs a feature which the simulator lacks.
pub fn beyond_simulator(shader: &Shader) -> Option<Finding> {
    shader.kernels.iter().find_map(lacking)
}

/// As [`beyond_simulator`], for one kernel.
pub fn lacking(kernel: &Kernel) -> Option<Finding> {
    let (report, details) = (&Report::default(), &Details::default());
    let words = Words { kernel, language: kernel.language(), report, details };
    Some(words.describe(&gpu_sim::missing_feature(&kernel.module)?))
}

/// Whether the dispatch was cut short, so that its output means nothing.
pub fn stops_dispatch(finding: &Finding) -> bool {
    matches!(finding.code, Code::StepLimit | Code::Unsupported)
}

/// The finding for a resource whose contents change with the order, and differ in `order`.
pub fn order_dependent(name: &str, order: Option<Order>) -> Finding {
    let finding = Finding::new(
        Code::OrderDependent,
        format!("`{name}` depends on the order in which invocations run"),
        "An atomic update cannot be interrupted, but updates may happen in any order. Use the \
         value that the atomic operation returns, and do not read it again. Put a barrier between \
         two phases of one workgroup. Between phases of several workgroups, use a second dispatch.",
    );
    let when = match order {
        Some(Order::GroupsReversed) => "the invocations run from last to first",
        Some(Order::SubgroupsForward) => {
            "each subgroup runs alone until the next barrier, from \
                                          first to last"
        }
        Some(Order::SubgroupsReversed) => {
            "each subgroup runs alone until the next barrier, from \
                                           last to first"
        }
        Some(Order::LockStep) | None => "the invocations run in another order",
    };
    finding.note(format!("The result changes when {when}, which a GPU is allowed to do."))
}

#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub kernel: &'a Kernel,
    pub language: Language,
    pub report: &'a Report,
    pub details: &'a Details,
}

impl Words<'_> {
    fn describe(&self, fault: &Fault) -> Finding {
        if let Some(finding) = self.of_matrices(fault) {
            return finding;
        }
        match fault {
            Fault::OutOfBounds { access, variable, path, index, length } => {
                self.out_of_bounds(access, variable, path, index, length)
            }
            Fault::DataRace { access, other, variable, path } => {
                self.race(access, other, variable, path)
            }
            &Fault::DivergentBarrier { site, arrived, missing, returned_at } => {
                let size: u32 = self.report.workgroup_size.iter().product();
                let missing = self.who(missing);
                Finding::new(
                    Code::DivergentBarrier,
                    format!(
                        "only {arrived} of a workgroup's {size} invocations reach this barrier"
                    ),
                    "Every invocation of the group must reach the same barrier. Put the `if` \
                     around the work and leave the barrier outside it, do not return before a \
                     barrier, and give a loop that contains a barrier the same bounds in every \
                     invocation.",
                )
                .at(self.line(site), format!("{missing} never gets here"))
                .at(returned_at.and_then(|site| self.line(site)), "it returned here")
                .note("It may work on one GPU, and hang or give wrong results on another.")
            }
            Fault::UninitializedRead { access, variable, path } => Finding::new(
                Code::UninitializedRead,
                format!("{} is read before anything has written it", self.name(variable, path)),
                format!(
                    "Write each element first, zeros included, and call {} before reading.",
                    self.barrier(Space::Workgroup)
                ),
            )
            .at(self.line(access.site), format!("{} reads it", self.who(access.invocation)))
            .note(format!(
                "{} does not clear workgroup memory. It may hold zeros, or values from an earlier \
                 workgroup.",
                self.language
            )),
            &Fault::StepLimit { site, invocation, steps } => Finding::new(
                Code::StepLimit,
                format!("the kernel had not ended after {steps} steps"),
                "Check that the loop's counter moves towards its end. An unsigned counter is never \
                 below 0, and doubling 0 gives 0. A loop also cannot wait for another invocation, \
                 because that invocation may not have started.",
            )
            .at(self.line(site), format!("{} was still in this loop", self.who(invocation)))
            .note("On a real GPU this freezes the screen until the driver stops the kernel."),
            Fault::Unsupported { what, site } => Finding::new(
                Code::Unsupported,
                format!("the simulator cannot run this kernel: {what}"),
                "Write it another way, or use `--device gpu-only` to skip the simulator.",
            )
            .at(site.and_then(|site| self.line(site)), ""),
        }
    }

    fn out_of_bounds(
        &self,
        access: &Access,
        variable: &Variable,
        path: &str,
        index: &[i64],
        length: &[u32],
    ) -> Finding {
        let name = self.name(variable, path);
        let (message, at) = match (index, length) {
            ([i], [len]) if variable.space != Space::Texture => (
                format!("index {i} is outside {name}, whose length is {len}"),
                format!("index {i}"),
            ),
            _ => {
                let (at, size) = (format!("texel ({})", join(index, ", ")), join(length, " x "));
                (format!("{at} is outside {name}, whose size is {size}"), at)
            }
        };
        let (mistake, help) = self.bounds_advice(access, variable.space, index, length);
        let label = format!("{} {} {at}", self.who(access.invocation), verb(access.kind));
        let finding = Finding::new(Code::OutOfBounds, message, help);
        let note = if variable.space == Space::Texture && access.kind != AccessKind::Read {
            "It may seem to work, because a GPU drops a write outside a texture."
        } else {
            "It may seem to work: one GPU ignores such an access, while another moves it to some \
             other element."
        };
        Finding { mistake: mistake.map(Into::into), ..finding }
            .at(self.line(access.site), label)
            .note(note)
    }

    fn race(&self, access: &Access, other: &Access, variable: &Variable, path: &str) -> Finding {
        let (name, help) =
            (self.name(variable, path), self.race_advice(access, other, variable, path));
        let label = |of: &Access| self.deed(of, *access, *other, "it");
        let message = format!(
            "two invocations access {name} without synchronisation, and one \
                               writes"
        );
        Finding::new(Code::DataRace, message, help)
            .at(self.line(access.site), label(access))
            .at(self.line(other.site), label(other))
            .note("Either access may happen first. It may work on one GPU and fail on another.")
    }

    /// What one of the accesses `a` and `b` does. It names the workgroup if theirs differ.
    pub(crate) fn deed(&self, access: &Access, a: Access, b: Access, what: &str) -> String {
        let group = match a.invocation.group == b.invocation.group {
            true => String::new(),
            false => format!(" of workgroup {}", self.id(access.invocation.group)),
        };
        format!("{}{group} {} {what}", self.who(access.invocation), verb(access.kind))
    }

    pub(crate) fn barrier(&self, space: Space) -> String {
        let call = Wording::new(self.language).code(match space {
            Space::Workgroup => "workgroupBarrier()",
            Space::Texture => "textureBarrier()",
            _ => "storageBarrier()",
        });
        match (self.language, space) {
            (Language::Glsl, Space::Workgroup) => {
                format!("`{call}` (a memory barrier does not wait)")
            }
            // These are two statements.
            (Language::Glsl, _) => format!("`{call};`"),
            _ => format!("`{call}`"),
        }
    }

    pub(crate) fn line(&self, site: Site) -> Option<Location> {
        self.kernel.locate(site.into())
    }

    pub(crate) fn name(&self, variable: &Variable, path: &str) -> String {
        match crate::names::part(self.kernel, variable, path) {
            name if name == path => "an array".into(),
            name => format!("`{name}`"),
        }
    }

    fn who(&self, invocation: Invocation) -> String {
        format!("invocation {}", self.id(invocation.global))
    }

    /// An id with as many axes as the dispatch has.
    fn id(&self, id: [u32; 3]) -> String {
        crate::names::id(id, self.report.extent())
    }
}

fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Atomic => "atomically updates",
    }
}

fn join(numbers: &[impl ToString], between: &str) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(between)
}
