//! The origin of an element, from its last write back to the inputs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gpu_shader::plain_text::counted;
use gpu_sim::Space;

use super::steps::Listing;
use super::titled;
use crate::debug::{Origin, Read, Source, Step};
use crate::text::{STRONG, safe, wrap};

/// Up to this many steps are all shown.
const ROWS: usize = 36;
/// Of more, this many of each line are shown: those that are nearest to the element.
const EACH: usize = 3;
/// The most runs of indices that are listed for one input.
const RUNS: usize = 10;

pub(super) fn text(origin: &Origin, width: usize) -> String {
    let (trace, sources) = (&origin.trace, origin.nearest_first());
    let sentence = |text: &str| wrap(text, "", "", width);
    // In a long job, what the earlier dispatches wrote looks like an input.
    let earlier = trace.labels.first().map_or(0, |label| label.number - 1);
    let further = format!("To go further back, add @{earlier} to an element.");
    if trace.steps.is_empty() {
        return sentence(&match sources.first() {
            Some(Source::Given) if earlier > 0 => {
                format!("Nothing wrote it after dispatch {earlier}. {further}")
            }
            Some(Source::Given) if trace.is_cut => {
                "Nothing had written it when the kernel was stopped.".into()
            }
            Some(Source::Given) => {
                "No invocation wrote it, so it holds what it held at the start. \
                To see what one invocation did, trace its id."
                    .into()
            }
            Some(&Source::Unrecorded { pass, invocation, .. }) => format!(
                "Invocation {} wrote it, and takes more steps than a trace can hold. Use a smaller input.",
                trace.labels[pass.min(trace.labels.len() - 1)].id(invocation.global)
            ),
            _ => "It is written too often to follow. Use a smaller input.".into(),
        });
    }
    let shown = choose(&trace.steps, sources.iter().filter_map(Source::step));
    let listing = Listing::new(trace, shown.iter().copied(), width);
    let mut out = sentence("The last step comes first, and each value comes from a step below it.");
    let mut above: Option<&Step> = None;
    for step in in_order(&trace.steps, &shown) {
        let label = &trace.labels[step.pass];
        let same = above.filter(|above| {
            (above.pass, above.invocation.group) == (step.pass, step.invocation.group)
        });
        let barrier = if same.is_some_and(|above| above.phase > step.phase) {
            ", before a barrier"
        } else {
            ""
        };
        if !barrier.is_empty() || same.is_none_or(|above| above.invocation != step.invocation) {
            let place =
                Some(&label.title).filter(|it| !it.is_empty()).map(|it| format!(" in {it}"));
            let (id, place) = (label.id(step.invocation.global), safe(&place.unwrap_or_default()));
            out += &format!("{STRONG}Invocation {id}{place}{barrier}{STRONG:#}\n");
        }
        out += &listing.row(step);
        above = Some(step);
    }
    if let Some(more @ 1..) =
        trace.steps.iter().filter(|it| !it.is_start()).count().checked_sub(shown.len())
    {
        let more = counted(more as u64, "more step");
        out +=
            &listing.remark(&format!("{more} of the same lines left out. `--json` has them all."));
    }
    let is_lost = |source: &Source| matches!(source, Source::Unrecorded { .. } | Source::Unknown);
    let is_whole = !sources.iter().any(is_lost);
    if !is_whole {
        out +=
            &listing.remark("Some values are not followed further, because the job is too large.");
    }
    let inputs = inputs(&trace.steps);
    if !inputs.is_empty() {
        let title = match earlier {
            0 if is_whole => "Inputs".into(),
            0 => "Inputs so far".into(),
            _ => format!("As dispatch {earlier} left them"),
        };
        out += &titled(&title, &inputs, width);
        out.extend((earlier > 0).then(|| sentence(&further)));
    }
    if let Some(last) = trace.steps.last() {
        let label = &trace.labels[last.pass];
        let id = label.id(last.invocation.global).replace(['(', ')', ' '], "");
        let at = (!label.title.is_empty()).then(|| format!("@{}", label.number));
        let at = at.unwrap_or_default();
        out += &sentence(&format!("Trace `{id}{at}` to see which way each `if` went."));
    }
    out
}

/// The steps to show. The earliest of a repeated line is among them, since a loop often starts wrongly.
fn choose(steps: &[Step], nearest_first: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let mut order: Vec<_> = nearest_first.filter(|&index| !steps[index].is_start()).collect();
    if order.len() <= ROWS {
        return order.into_iter().collect();
    }
    let mut reaches_input = vec![false; steps.len()];
    for (index, step) in steps.iter().enumerate() {
        let sources = || step.reads.iter().flat_map(|read| &read.sources).filter_map(Source::step);
        reaches_input[index] =
            step.reads.iter().any(is_input) || sources().any(|it| reaches_input[it]);
    }
    order.sort_by_key(|&index| !reaches_input[index]);
    let mut lines: HashMap<_, Vec<usize>> = HashMap::new();
    for index in order {
        let location = &steps[index].location;
        lines.entry((location.line, &location.file)).or_default().push(index);
    }
    let mut shown = BTreeSet::new();
    for runs in lines.into_values() {
        let who = |index: usize| (steps[index].pass, steps[index].invocation);
        let count = if reaches_input[runs[0]] { EACH } else { 1 };
        shown.extend(runs.iter().take(count));
        shown.extend(runs.iter().filter(|&&index| who(index) == who(runs[0])).min());
        shown.extend(runs.iter().filter(|&&index| !steps[index].marks.is_empty()).min());
    }
    shown
}

fn is_input(read: &Read) -> bool {
    let memory = read.value.memory.filter(|memory| memory.space != Space::Uniform);
    memory.is_some_and(|memory| memory.resource.is_some()) && read.sources.contains(&Source::Given)
}

/// From the last to the first, with each invocation's steps between two barriers together.
fn in_order<'a>(steps: &'a [Step], shown: &BTreeSet<usize>) -> Vec<&'a Step> {
    // A value may also come from another invocation with no barrier between, as through an atomic.
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for &index in shown.iter().rev() {
        let step = &steps[index];
        let is_own = |it: &Step| {
            (it.pass, it.phase, it.invocation) == (step.pass, step.phase, step.invocation)
        };
        let uses_it = |&user: &usize| {
            steps[user].reads.iter().any(|read| read.sources.contains(&Source::Step(index)))
        };
        let earliest = blocks.iter().rposition(|block| block.iter().any(uses_it)).unwrap_or(0);
        match blocks[earliest..].iter_mut().rfind(|block| is_own(&steps[block[0]])) {
            Some(block) => block.push(index),
            None => blocks.push(vec![index]),
        }
    }
    blocks.into_iter().flatten().map(|index| &steps[index]).collect()
}

/// The elements of buffers and textures that were read as they were given, such as `x[0] to x[7]`.
fn inputs(steps: &[Step]) -> String {
    let mut found: BTreeMap<_, BTreeMap<i64, BTreeSet<&str>>> = BTreeMap::new();
    for read in steps.iter().flat_map(|step| &step.reads).filter(|read| is_input(read)) {
        if let Some(memory) = read.value.memory {
            let names = found.entry(memory.resource).or_default().entry(memory.offset);
            names.or_default().insert(&read.value.name);
        }
    }
    let each = found.into_values().map(|names| runs(names.into_values().flatten()));
    each.collect::<Vec<_>>().join("; ")
}

/// Joins the names whose first index rises by 1.
fn runs<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let split = |name: &'a str| {
        let (start, rest) = name.split_at(name.find(['[', '('])? + 1);
        let (index, end) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        Some((start, index.parse::<u64>().ok()?, end))
    };
    let mut runs: Vec<[&str; 2]> = Vec::new();
    for name in names {
        let follows =
            |last| split(last).zip(split(name)).is_some_and(|(a, b)| (a.0, a.1 + 1, a.2) == b);
        match runs.iter_mut().rev().take(8).find(|run| follows(run[1])) {
            Some(run) => run[1] = name,
            None => runs.push([name; 2]),
        }
    }
    let spelled = runs.iter().map(|&[first, last]| match first == last {
        true => first.to_owned(),
        false => format!("{first} to {last}"),
    });
    let mut spelled: Vec<_> = spelled.collect();
    if spelled.len() > RUNS {
        spelled.splice(RUNS - 2..spelled.len() - 1, ["...".into()]);
    }
    spelled.join(", ")
}
