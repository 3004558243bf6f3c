//! Finds and words the two atomic operations whose order changes a result.

use gpu_shader::Wording;
use gpu_sim::{Access, Conflict, ConflictKind, Order, Schedule, Space};

use crate::faults::{self, Words};
use crate::{Conditions, Diagnosis, Error, Executor, Finding, Job};

impl Executor {
    /// The finding for the resource `name`, whose contents change with the order. The lines come
    /// from reruns under each of `runs`, of which the first is the one to describe.
    pub(crate) fn order_dependent(
        &mut self,
        job: &Job,
        name: &str,
        runs: &[Conditions],
    ) -> Result<Diagnosis, Error> {
        let mut reruns = Vec::new();
        for conditions in runs {
            let mut settings = conditions.settings();
            settings.find_conflicts = true;
            reruns.push(self.run_with(job, &settings, |_| conditions.options())?);
        }
        let mut all = Vec::new();
        let records = reruns.iter().flat_map(|run| run.records(job).enumerate());
        for (pass, (kernel, report, details)) in records {
            let words = Words { kernel, language: kernel.language(), report, details };
            all.extend(details.conflicts.iter().map(|conflict| (words, conflict, pass)));
        }
        all.sort_by_key(|(_, conflict, _)| {
            let Conflict { barrier, kind, earlier, later, .. } = conflict;
            (barrier.is_none(), *kind, earlier.site == later.site)
        });
        let finding = in_order(name, runs[0]);
        let Some(&(words, first, pass)) = all.first() else {
            // In a very large dispatch, the simulator may have forgotten the earlier operation.
            let kernel = job.passes.iter().find_map(|pass| pass.kernel.location.clone());
            return Ok(finding.at(kernel, "among the atomic operations of this kernel").into());
        };

        // The run does not show which of two variables with such operations is to blame.
        let other = all.iter().find(|(of, other, _)| {
            let is_likely = other.kind <= first.kind.max(ConflictKind::Unordered);
            is_likely && of.name(&other.variable, "") != words.name(&first.variable, "")
        });
        let other = other.filter(|_| first.barrier.is_none());
        let finding = words.conflict(finding, first, other.is_none());
        let finding = match other {
            Some((words, other, _)) => {
                let name = words.name(&other.variable, "");
                let label = format!("the atomic operations on {name} may also happen in any order");
                finding.at(words.line(other.later.site), label)
            }
            None => finding,
        };
        Ok(Diagnosis { pass: Some(pass), ..finding.into() })
    }
}

/// The finding without its lines.
fn in_order(name: &str, conditions: Conditions) -> Finding {
    let order = Some(conditions.order).filter(|&order| order != Order::LockStep);
    let mut finding = faults::order_dependent(name, order);
    let when = match conditions.schedule {
        Schedule::InTurn => None,
        Schedule::PastBarriers => Some("an access moves ahead of a barrier for other memory"),
        _ => Some("workgroups and subgroups run at the same time"),
    };
    if let Some(when) = when {
        finding.notes = vec![format!("The result changes when {when}, which happens on a GPU.")];
    }
    match conditions.subgroup_size {
        size if size == Conditions::default().subgroup_size => finding,
        size => {
            finding.note(format!("This happens with subgroups of {size}, which some GPUs have."))
        }
    }
}

impl Words<'_> {
    /// Adds a conflict's lines. It names a mistake only if `is_cause`.
    fn conflict(&self, mut finding: Finding, conflict: &Conflict, is_cause: bool) -> Finding {
        let Conflict { earlier, later, ref variable, ref path, .. } = *conflict;
        let name = self.name(variable, path);
        let label = |access: Access, what: &str| self.deed(&access, earlier, later, what);
        if let Some(read) = conflict.read {
            if is_cause {
                finding.mistake = Some("an atomic load and a store are two steps".into());
                finding.help = format!(
                    "Another invocation may update the word between the two steps, and its update \
                     is then lost. Use one operation, such as `{}`.",
                    self.atomic_add()
                );
            }
            return finding
                .at(self.line(later.site), label(later, &format!("{name} with an outdated value")))
                .at(self.line(read), "it read the value here")
                .at(self.line(earlier.site), label(earlier, "it between those two steps"));
        }
        let variable_name = self.name(variable, "");
        if conflict.barrier.is_some() {
            finding.mistake = Some("the barrier is for another kind of memory".into());
            finding.help = format!(
                "A barrier orders only the kind of memory that it is for. For {variable_name}, \
                 call {}.",
                self.barrier(variable.space)
            );
        } else if conflict.kind == ConflictKind::CompareExchange && is_cause {
            finding.help = "A compare-exchange writes nothing if another invocation has changed \
                            the word first. If its write is needed, compute the value again and \
                            retry in a loop. Which invocation comes first depends on the GPU."
                .into();
        } else if conflict.kind == ConflictKind::Queue && is_cause {
            finding.help = "Atomic updates may happen in any order, so the GPU decides which \
                            invocation gets which old value. If the result must have a fixed \
                            order, compute each place from the invocation's position, as a scan \
                            does."
                .into();
        } else if conflict.kind == ConflictKind::Unordered && is_cause {
            let cure = match variable.space {
                Space::Workgroup => {
                    format!("put {} between them", self.barrier(Space::Workgroup))
                }
                space if earlier.invocation.group == later.invocation.group => format!(
                    "put {} between them, or a second dispatch if other workgroups take part",
                    self.barrier(space)
                ),
                _ => "do the other in a second dispatch, since no barrier orders two workgroups"
                    .into(),
            };
            finding.help = format!(
                "An atomic update cannot be interrupted, but updates may happen in any order. If \
                 one of these two must come first, {cure}. To learn what an update found, take the \
                 old value that it gives, and do not read the word again."
            );
        }
        let barrier = conflict.barrier.and_then(|site| self.line(site));
        // A load or a store is more often out of place than an update is.
        let mut pair = [later, earlier];
        pair.sort_by_key(|access| access.kind as u8);
        finding
            .at(self.line(pair[0].site), label(pair[0], &name))
            .at(self.line(pair[1].site), label(pair[1], "it, and either may come first"))
            .at(barrier, format!("this barrier does not order {variable_name}"))
    }

    /// The language's atomic addition.
    pub(crate) fn atomic_add(&self) -> String {
        Wording::new(self.language).code("atomicAdd")
    }
}
