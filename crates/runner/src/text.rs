//! An outcome as text, with ANSI styles.

use gpu_probe::text::{self, STRONG, safe, wrap};
use gpu_probe::value::member;
use gpu_probe::{Counter, Diagnosis, Groups, Measure, Pass, Status};
use gpu_shader::plain_text::{ShowPath, counted};
use gpu_shader::{Kernel, Layout, ResourceKind};
use gpu_sim::MoreCounters;
use picture::Ink;

use crate::texture::describe_size;
use crate::{Buffer, Contents, Difference, Examination, Outcome, Plan, Results, Workload, layout};

/// The most numbers shown of one array: half from its start, and half from its end.
const SHOWN: usize = 64;

/// Results, counters, findings and notes. A shader that did not compile has no plan.
pub fn report(plan: Option<&Plan>, outcome: &Outcome, ink: Ink, width: usize) -> String {
    with_diagnoses(
        of_plan(plan, outcome, ink, width),
        outcome,
        None,
        &outcome.diagnoses(),
        Vec::new(),
        width,
    )
}

impl Examination {
    /// As [`report`], with every warning.
    pub fn report(&self, plan: Option<&Plan>, ink: Ink, width: usize) -> String {
        let start = of_plan(plan, &self.outcome, ink, width);
        with_diagnoses(
            start,
            &self.outcome,
            self.more_counters,
            self.diagnoses(),
            Vec::new(),
            width,
        )
    }
}

impl Workload {
    /// As [`report`]. The blocks of text in `more` come after the findings.
    pub fn report(&self, results: &Results, more: Vec<String>, ink: Ink, width: usize) -> String {
        let changed = self.held.iter().enumerate().filter(|(_, held)| held.changes);
        let changed =
            changed.filter_map(|(at, held)| Some((&*held.name, results.contents(self, at)?)));
        let start = vec![self.heading(width), shown(changed, ink, width)];
        let examination = &results.examination;
        let Examination { outcome, more_counters, .. } = examination;
        with_diagnoses(start, outcome, *more_counters, examination.diagnoses(), more, width)
    }

    fn heading(&self, width: usize) -> String {
        let line = |pass: &Pass| match pass.groups {
            Groups::Indirect(counts) => dispatch(&pass.kernel, Err(&self.held[counts].name)),
            Groups::Direct(groups) => dispatch(&pass.kernel, Ok(groups)),
            _ => String::new(),
        };
        let lines = self.passes.iter().map(|template| line(&template.pass));
        if self.file.is_none() {
            return lines.collect::<String>() + &generated(&self.generated, width);
        }
        let lines: String =
            (1..).zip(lines).map(|(at, line)| format!("Pass {at}, {line}")).collect();
        let frames = counted(self.frames.into(), "frame");
        let dispatches = if self.dispatches == 1 { "dispatch" } else { "dispatches" };
        format!("{lines}{frames}, {} {dispatches}\n", self.dispatches)
    }
}

fn of_plan(plan: Option<&Plan>, outcome: &Outcome, ink: Ink, width: usize) -> Vec<String> {
    let Some(plan) = plan else { return Vec::new() };
    let written = plan.inputs.iter().enumerate().filter(|(_, input)| input.resource.is_writable());
    let written = written.filter_map(|(at, it)| Some((&*it.label, outcome.contents(plan, at)?)));
    let heading = dispatch(&plan.kernel, Ok(plan.groups)) + &generated(&plan.generated, width);
    vec![heading, shown(written, ink, width)]
}

fn with_diagnoses(
    mut blocks: Vec<String>,
    outcome: &Outcome,
    more_counters: Option<MoreCounters>,
    diagnoses: &[Diagnosis],
    more: Vec<String>,
    width: usize,
) -> String {
    if let Some(counters) = &outcome.counters {
        let more = more_counters.unwrap_or_default();
        let is_shown = |measure: &&Measure| match measure {
            Measure::Counter(counter) => *counter != Counter::Dispatches,
            _ => more_counters.is_some(),
        };
        let line = |it: &Measure| format!("{:>10}  {}\n", it.of(counters, &more), it.name());
        let lines: String = Measure::ALL.iter().filter(is_shown).map(line).collect();
        blocks.push(format!(
            "{STRONG}Counters{STRONG:#}, on the simulator's model of a GPU\n{lines}"
        ));
    }
    let (allowed, diagnoses): (Vec<_>, Vec<_>) =
        diagnoses.iter().cloned().partition(|it| it.is_allowed);
    blocks.extend(text::diagnoses(&diagnoses, width));
    blocks.push(allowed.iter().map(|diagnosis| allowance(diagnosis, width)).collect());
    blocks.extend(more);
    let differences = outcome.differences.iter().flatten().map(difference);
    blocks.extend(differences.chain(outcome.notes.clone()).map(|note| wrap(&note, "", "", width)));
    blocks.push(ending(outcome, diagnoses.len(), allowed.len()));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// The numbers of a buffer as CSV that `@FILE` reads back: a line for each element of an array.
pub fn csv(buffer: &Buffer) -> String {
    let mut out = String::new();
    for (_, start, layout) in parts("", 0, &buffer.layout) {
        let across = match layout {
            Layout::Array { element, .. } => layout::count(element),
            other => layout::count(other),
        };
        for (index, value) in buffer.values_at(start, layout).enumerate() {
            out += &value.to_string();
            out += if (index + 1) % across == 0 { "\n" } else { ", " };
        }
    }
    out
}

/// The first of a plan's parameters, on one line: `a = 2, wind = (1, 0)`.
pub fn parameters(plan: &Plan) -> String {
    let blocks =
        plan.inputs.iter().filter_map(|input| match (&input.contents, &input.resource.kind) {
            (_, ResourceKind::Storage { .. }) => None,
            (Contents::Buffer(buffer), _) => Some((&input.label, buffer)),
            _ => None,
        });
    let fields = blocks.flat_map(|(label, buffer)| {
        let short =
            parts(label, 0, &buffer.layout).into_iter().filter(|part| layout::count(part.2) <= 4);
        short.map(move |(name, start, layout)| {
            let name = name.rsplit('.').next().unwrap_or_default();
            format!("{name} = {}", elements(buffer, start, layout))
        })
    });
    fields.take(12).collect::<Vec<_>>().join(", ")
}

/// The line for a kernel, with its workgroups or else the buffer that counts them.
fn dispatch(kernel: &Kernel, groups: Result<[u32; 3], &str>) -> String {
    let sized = |size: [u32; 3], what: &str| match size {
        [1, 1, 1] => format!("1 {what}"),
        _ => format!("{} {what}s", gpu_probe::size(size)),
    };
    let (name, size) = (safe(&kernel.name), sized(kernel.workgroup_size, "invocation"));
    match groups {
        Ok(groups) => {
            format!("{STRONG}{name}{STRONG:#}: {} of {size}\n", sized(groups, "workgroup"))
        }
        Err(by) => {
            format!("{STRONG}{name}{STRONG:#}: workgroups of {size}, counted by `{}`\n", safe(by))
        }
    }
}

fn generated(inputs: &[String], width: usize) -> String {
    wrap(&inputs.join(", "), "Generated: ", "         ", width)
}

/// One line for a finding that the user intends.
fn allowance(Diagnosis { finding, kind, .. }: &Diagnosis, width: usize) -> String {
    let at = finding.labels.first().map(|(at, _)| format!(" ({}:{})", at.file.shown(), at.line));
    let text = format!("{}: {}{}", kind.name(), finding.message, at.unwrap_or_default());
    wrap(&text, "Allowed ", "        ", width)
}

/// The contents of some resources, each under its name.
fn shown<'a>(all: impl Iterator<Item = (&'a str, &'a Contents)>, ink: Ink, width: usize) -> String {
    let mut out = String::new();
    for (label, contents) in all {
        match contents {
            Contents::Buffer(buffer) => {
                for (name, start, layout) in parts(label, 0, &buffer.layout) {
                    let first = format!("{STRONG}{}{STRONG:#} = ", safe(&name));
                    let indent = " ".repeat(name.chars().count() + 3);
                    out += &wrap(&elements(buffer, start, layout), &first, &indent, width);
                }
            }
            Contents::Texture(texture) => {
                let (name, size) = (safe(label), describe_size(texture.shape.size));
                let title = format!("{name}: {size}, {}", texture.format());
                out += &picture::preview(&[(&title, &texture.picture())], ink, width);
            }
            Contents::Sampler(..) => {}
        }
    }
    out
}

/// A struct's fields, or else the whole, each with its name and offset.
fn parts<'a>(name: &str, start: u32, layout: &'a Layout) -> Vec<(String, u32, &'a Layout)> {
    let Layout::Struct { fields, .. } = layout else { return vec![(name.into(), start, layout)] };
    let each = fields
        .iter()
        .flat_map(|field| parts(&member(name, &field.name), start + field.offset, &field.layout));
    each.collect()
}

fn elements(buffer: &Buffer, start: u32, layout: &Layout) -> String {
    let (element, count, stride) = match *layout {
        Layout::Array { ref element, count, stride } => (&**element, count.unwrap_or(1), stride),
        _ => (layout, 1, 0),
    };
    let each = layout::count(element);
    let one = |index: u32| {
        let values = buffer.values_at(start + index * stride, element).take(SHOWN);
        let text = values.map(|value| value.to_string()).collect::<Vec<_>>().join(", ");
        match each {
            1 => text,
            2..=SHOWN => format!("({text})"),
            _ => format!("({text}, ...)"),
        }
    };
    let join = |range: std::ops::Range<u32>| range.map(one).collect::<Vec<_>>().join(", ");
    let half = (SHOWN / each.max(1) / 2).max(1) as u32;
    match count.checked_sub(2 * half) {
        Some(hidden @ 1..) => {
            format!("{}, ... {hidden} more ..., {}", join(0..half), join(count - half..count))
        }
        _ => join(0..count),
    }
}

fn difference(Difference { name, count, index, values: [simulator, gpu] }: &Difference) -> String {
    format!(
        "The devices differ in {} of `{name}`: number {index} is {simulator} on the simulator and \
         {gpu} on the GPU. Rounding, an undefined result or the order of atomics may be the cause.",
        layout::numbers(*count)
    )
}

fn ending(outcome: &Outcome, findings: usize, allowed: usize) -> String {
    let found = match (findings, outcome.status()) {
        (_, Status::Error) => "Not completed".into(),
        (0, _) if allowed > 0 => "No other findings".into(),
        (0, _) => "No findings".into(),
        (count, Status::Pass) => counted(count as u64, "warning"),
        (count, _) => counted(count as u64, "finding"),
    };
    let devices =
        if outcome.devices.is_empty() { "none".into() } else { outcome.devices.join(", ") };
    let values = match &outcome.differences {
        Some(differences) if differences.is_empty() => " They agree; the values are the GPU's.",
        Some(_) => " The values are the GPU's.",
        None => "",
    };
    format!("{STRONG}{found}{STRONG:#}. Devices: {devices}.{values}\n")
}
