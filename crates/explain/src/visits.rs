//! Gives the drawn invocations the lines that they ran, and links each value to its source.

use std::collections::{BTreeMap, HashMap, HashSet};

use gpu_probe::debug::{self, Named, Prints, Step, Trace, Who};
use gpu_probe::{Run, text};
use gpu_sim::Invocation;

use crate::interest::Interest;
use crate::listing::Listing;
use crate::marks::invocation_index;
use crate::model::{Dispatch, Events, Mark, Place, Print, Source, Value, Visit};

/// The simulator's steps that the recorded invocations may take together. A line takes about four.
const WORK: u64 = 40_000;
/// What an invocation is taken to cost besides those.
const OVERHEAD: u64 = 8;
/// The most lines kept from the start of one invocation, and from its end.
const ENDS: (u32, u32) = (3_000, 1_000);

/// A drawn dispatch, and one of its invocations.
type Key = (usize, usize);

/// The invocations whose lines the page has room for. Those in a mistake are always among them.
pub(crate) fn choose(dispatches: &[Dispatch], run: &Run, interest: &Interest) -> Vec<(usize, Who)> {
    let key = |&(pass, one): &(usize, Invocation)| find(dispatches, pass, one);
    let culprits: Vec<_> = interest.culprits.iter().filter_map(key).collect();
    let leading = interest.printers.iter().chain(&interest.leads.invocations).filter_map(key);
    // The others take turns: the nearest to each dispatch's first invocation of interest, and so on.
    let mut others = Vec::new();
    for (index, drawn) in dispatches.iter().enumerate() {
        let mut known = culprits.iter().copied().chain(leading.clone());
        let first = known.find(|&(own, _)| own == index).map_or(0, |(_, first)| first);
        let is_side = !interest.is_central(drawn.number - 1);
        let each = drawn.invocations.iter().enumerate();
        others.extend(each.map(|(by, one)| {
            ((one.marks.contains(&Mark::Idle), is_side, by.abs_diff(first)), (index, by))
        }));
    }
    others.sort_unstable();
    let (mut room, mut seen, mut chosen) = (WORK, HashSet::new(), Vec::new());
    let all = culprits.iter().copied().chain(leading).chain(others.into_iter().map(|(_, key)| key));
    for (index, by) in all.filter(|&key| seen.insert(key)) {
        let pass = dispatches[index].number - 1;
        let cost = run.dispatches[pass].report.counters.steps + OVERHEAD;
        if cost <= room || chosen.is_empty() || culprits.contains(&(index, by)) {
            room = room.saturating_sub(cost);
            chosen.push((pass, Who::Invocation(dispatches[index].invocations[by].global)));
        }
    }
    chosen
}

/// Adds the steps of `recorded`, which are of whole invocations, and those that lead to the element.
pub(crate) fn add(
    dispatches: &mut [Dispatch],
    recorded: &Trace,
    run: &Run,
    interest: &Interest,
    listing: &mut Listing,
) {
    let key = |step: &Step| find(dispatches, step.pass, step.invocation);
    let ran: HashMap<Key, u32> =
        recorded.steps.iter().filter_map(|step| Some((key(step)?, step.ordinal + 1))).collect();
    let is_at_an_end = |step: &&Step| {
        step.ordinal < ENDS.0 || key(step).is_some_and(|key| step.ordinal + ENDS.1 >= ran[&key])
    };
    let leads = &interest.leads;
    let whole = recorded.steps.iter().filter(is_at_an_end).map(|step| (recorded, step));
    // Where both traces have a step, the later one stays. It knows the steps of more sources.
    let leading = leads.steps.iter().map(|&index| (&leads.trace, &leads.trace.steps[index]));
    let steps: BTreeMap<(Key, u32), (&Trace, &Step)> = whole
        .chain(leading)
        .filter_map(|(trace, step)| Some(((key(step)?, step.ordinal), (trace, step))))
        .collect();

    let mut tables: Vec<_> = dispatches.iter().map(Table::new).collect();
    let mut linker = Linker { dispatches, run, listing };
    let visit = |(&(key, _), &(trace, step)): (&(Key, u32), &(&Trace, &Step))| {
        let line_of = |ordinal| steps.get(&(key, ordinal)).map(|(_, step)| *step);
        (key, linker.visit(&mut tables[key.0], key, trace, step, line_of))
    };
    let visits: Vec<_> = steps.iter().map(visit).collect();
    let values: Vec<_> = tables.into_iter().map(|table| table.values).collect();
    for (dispatch, values) in dispatches.iter_mut().zip(values) {
        dispatch.values = values;
    }
    for ((index, by), visit) in visits {
        dispatches[index].invocations[by].visits.push(visit);
    }
    for ((index, by), count) in ran.into_iter().filter(|_| !recorded.is_cut) {
        dispatches[index].invocations[by].ran = Some(count);
    }
}

/// The prints, each linked to its visit if the page holds that.
pub(crate) fn prints(prints: &Prints, dispatches: &[Dispatch], run: &Run) -> Vec<Print> {
    let same =
        |a: &debug::Print, b: &debug::Print| (a.pass, a.invocation) == (b.pass, b.invocation);
    let of_one = |own: &'_ [debug::Print]| {
        let debug::Print { pass, invocation, .. } = own[0];
        let key = find(dispatches, pass, invocation);
        let visits = key.map_or(&[][..], |(index, by)| &dispatches[index].invocations[by].visits);
        // After a gap, there is no telling which print a visit made.
        let unbroken =
            visits.iter().zip(0..).take_while(|&(visit, ordinal)| visit.ordinal == ordinal);
        let mut printers =
            unbroken.flat_map(|(visit, _)| visit.events.prints.iter().map(move |_| visit));
        let print = |print: &debug::Print| Print {
            who: describe(run, pass, invocation),
            line: print.line,
            text: printable(&print.text),
            at: key
                .zip(printers.next())
                .map(|((index, by), it)| Place(index, by, Some(it.ordinal), Some(it.line))),
        };
        own.iter().map(print).collect::<Vec<_>>()
    };
    prints.lines.chunk_by(same).flat_map(of_one).collect()
}

fn printable(printed: &str) -> String {
    text::safe(printed.strip_suffix('\n').unwrap_or(printed))
}

/// Such as "invocation (2, 1) of dispatch 3".
fn describe(run: &Run, pass: usize, invocation: Invocation) -> String {
    let id = gpu_probe::id(invocation.global, run.dispatches[pass].report.extent());
    match run.dispatches.len() {
        1 => format!("invocation {id}"),
        _ => format!("invocation {id} of dispatch {}", pass + 1),
    }
}

fn find(dispatches: &[Dispatch], pass: usize, invocation: Invocation) -> Option<Key> {
    let index = dispatches.binary_search_by_key(&(pass + 1), |drawn| drawn.number).ok()?;
    Some((index, invocation_index(&dispatches[index], invocation)?))
}

/// The values of one dispatch, each once.
struct Table<'a> {
    dispatch: &'a Dispatch,
    /// The cells inside their arrays by place, and the others by name.
    inside: HashMap<(usize, i64, i64), usize>,
    outside: HashMap<(Option<usize>, &'a str), usize>,
    values: Vec<Value>,
    known: HashMap<Value, usize>,
}

impl<'a> Table<'a> {
    fn new(dispatch: &'a Dispatch) -> Self {
        let (mut inside, mut outside) = (HashMap::new(), HashMap::new());
        for (index, cell) in dispatch.cells.iter().enumerate() {
            match cell.outside {
                true => outside.insert((dispatch.arrays[cell.array].group, &*cell.name), index),
                false => inside.insert((cell.array, cell.x, cell.y), index),
            };
        }
        Self { dispatch, inside, outside, values: Vec::new(), known: HashMap::new() }
    }

    fn value(&mut self, by: usize, named: &Named, from: Vec<Source>) -> usize {
        let value = Value(named.name.clone(), named.data.to_string(), self.cell(by, named), from);
        *self.known.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }

    fn cell(&self, by: usize, named: &Named) -> Option<usize> {
        let (memory, own) = (named.memory?, self.dispatch.invocations[by].group);
        let owner = (memory.space == gpu_sim::Space::Workgroup).then_some(own);
        if memory.out_of_bounds {
            return self.outside.get(&(owner, named.name.as_str())).copied();
        }
        let arrays = self.dispatch.arrays.iter().enumerate();
        let mut arrays = arrays.filter(|(_, it)| it.global == memory.global && it.group == owner);
        let (which, array) = arrays.rfind(|(_, array)| array.start <= memory.offset)?;
        let unit = if memory.space == gpu_sim::Space::Texture { 1 } else { array.stride };
        let index = (memory.offset - array.start) / unit;
        self.inside.get(&(which, index % array.width, index / array.width)).copied()
    }
}

struct Linker<'a, 'b> {
    dispatches: &'a [Dispatch],
    run: &'a Run,
    listing: &'a mut Listing<'b>,
}

impl Linker<'_, '_> {
    /// `own` finds another step of the same invocation by its ordinal.
    fn visit<'s>(
        &mut self,
        table: &mut Table,
        (index, by): Key,
        trace: &Trace,
        step: &Step,
        own: impl Fn(u32) -> Option<&'s Step>,
    ) -> Visit {
        let read = |read: &debug::Read| {
            let from = read.sources.iter().map(|&source| self.source(trace, source)).collect();
            table.value(by, &read.value, from)
        };
        let reads = step.reads.iter().map(read).collect();
        let mut assigned = |named: &Named, at: Option<u32>| {
            let line = at.and_then(&own).map(|step| self.listing.index(&step.location));
            let from = at
                .map_or(Source::Words(GIVEN.into()), |_| Source::Visit(Place(index, by, at, line)));
            table.value(by, named, vec![from])
        };
        let writes = step.writes.iter().map(|named| assigned(named, Some(step.ordinal))).collect();
        let variables = step.variables.iter().map(|it| assigned(it, it.assigned_at)).collect();
        Visit {
            ordinal: step.ordinal,
            line: self.listing.index(&step.location),
            step: step.phase,
            reads,
            writes,
            variables,
            events: Events {
                condition: step.condition,
                barrier: step.is_barrier,
                prints: step.prints.iter().map(|printed| printable(printed)).collect(),
                marks: step.marks.clone(),
            },
        }
    }

    fn source(&mut self, trace: &Trace, source: debug::Source) -> Source {
        let words = |words: &str| Source::Words(words.into());
        let (pass, invocation, ordinal, line, number) = match source {
            debug::Source::Step(index) => {
                let Step { pass, invocation, ordinal, ref location, .. } = trace.steps[index];
                (
                    pass,
                    invocation,
                    Some(ordinal),
                    Some(self.listing.index(location)),
                    Some(location.line),
                )
            }
            debug::Source::Unrecorded { pass, invocation, line, .. } => {
                (pass, invocation, None, line.and_then(|line| self.listing.own(line)), line)
            }
            debug::Source::Given => return words(GIVEN),
            debug::Source::Unset => return words("is read from memory that nothing has written"),
            debug::Source::OutOfBounds => return words("is read from outside its array"),
            _ => return words("has a source that is left out"),
        };
        match find(self.dispatches, pass, invocation) {
            Some((index, by)) => Source::Visit(Place(index, by, ordinal, line)),
            None => {
                let line = number.map(|number| format!("line {number} in ")).unwrap_or_default();
                let who = describe(self.run, pass, invocation);
                Source::Words(format!("came from {line}{who}, which is left out"))
            }
        }
    }
}

const GIVEN: &str =
    "was given to the kernel: it is an input, a parameter, a built-in or a starting value";
