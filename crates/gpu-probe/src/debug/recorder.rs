//! Turns the simulator's log into steps, and joins each read to the write that it saw.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use gpu_shader::naga::{FastHashMap, ScalarKind};
use gpu_shader::{Kernel, Location};
use gpu_sim::{Arithmetic, Entry, Log, NoteKind, Site, Space, Subject};

use super::{Data, Label, Memory, Named, Read, Source, Step, Trace};
use crate::{Executor, Form, Job, Run, Value, names};

/// The most numbers in a variable that is listed whole after each step.
const LISTED: usize = 64;

/// A trace, with the last writer of each word of memory.
#[derive(Default)]
pub(super) struct Recorder {
    pub trace: Trace,
    /// The bytes that have one last writer: a word, or half of one if some kernel has an `f16`.
    unit: i64,
    /// For each unit or texel, one more than an index into `writers`, or 0.
    written: FastHashMap<Store, Vec<u32>>,
    writers: Vec<Source>,
    /// Whether writes have been left out, so that `written` is out of date.
    has_lost_writes: bool,
    /// Whether some pass may write to each of the job's resources.
    is_writable: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Store {
    Resource(usize),
    /// A global variable in a workgroup of the pass that is being read.
    Workgroup(u32, [u32; 3]),
}

/// The reading of one pass's log.
struct Reader<'a> {
    out: &'a mut Recorder,
    pass: usize,
    label: Label,
    kernel: &'a Kernel,
    log: &'a Log,
    slots: &'a [(u32, usize)],
    known: &'a mut Known,
}

/// What has been looked up in one kernel's source.
#[derive(Default)]
struct Known {
    sites: FastHashMap<Site, Option<Arc<Location>>>,
    /// Each line once, so that two are the same if their pointers are.
    lines: FastHashMap<(PathBuf, u32), Arc<Location>>,
    scopes: FastHashMap<Site, Option<Rc<Scope>>>,
}

type Scope = (PathBuf, RangeInclusive<u32>);

/// What one invocation has done so far.
#[derive(Default)]
struct State {
    /// Its latest step, and the notes that went into that.
    step: Option<usize>,
    notes: Vec<u32>,
    /// Whether that step gave a value to its subgroup. What it receives goes into a new step, or
    /// else that would seem to lead to the others' results too.
    has_sent: bool,
    /// What each note last read.
    reads: FastHashMap<u32, Rc<[Read]>>,
    /// The reads and marks that belong to the next step that it takes.
    waiting: (Vec<Read>, Vec<String>),
    /// Where each word of its own variables came from.
    words: Vec<Word>,
    variables: Vec<Variable>,
}

#[derive(Clone, Default)]
enum Word {
    #[default]
    Given,
    Unset,
    /// A step, and its note.
    Step(usize, u32),
    /// A compiler's variable holds it, and it was computed from these.
    Through(Rc<[Read]>),
}

struct Variable {
    scope: Option<Rc<Scope>>,
    words: Vec<u32>,
    value: Arc<Named>,
}

impl Recorder {
    /// `executor` made `run`.
    pub fn read(job: &Job, run: &Run, executor: &Executor, labels: Vec<Label>) -> Self {
        let mut out = Self { is_writable: vec![false; job.resources.len()], ..Self::default() };
        out.unit = if job.passes.iter().any(|pass| pass.kernel.needs().f16) { 2 } else { 4 };
        (out.trace.labels, out.trace.is_cut) = (labels, run.was_stopped());
        let mut known: FastHashMap<*const Kernel, Known> = FastHashMap::default();
        for (pass, (dispatched, details)) in run.dispatches.iter().zip(&run.details).enumerate() {
            for &(global, resource) in &dispatched.slots {
                out.is_writable[resource] |= job.passes[pass].may_write(global);
            }
            out.written.retain(|store, _| matches!(store, Store::Resource(_)));
            let kernel = executor.as_built(&job.passes[pass].kernel);
            let (label, known) = (out.trace.labels[pass].clone(), known.entry(kernel).or_default());
            let (log, slots) = (&details.log, &dispatched.slots);
            Reader { out: &mut out, pass, label, kernel, log, slots, known }.read();
        }
        out
    }

    /// What last wrote these [offsets](gpu_sim::Event::offset) of a resource.
    pub fn last_writers(&self, job: &Job, resource: usize, offsets: Range<i64>) -> Vec<Source> {
        let unit = if job.resources[resource].form == Form::Buffer { self.unit } else { 1 };
        let mut sources =
            self.sources(Store::Resource(resource), offsets.start / unit..offsets.end / unit);
        // Padding is never written.
        if sources.len() > 1 {
            sources.retain(|source| *source != Source::Given);
        }
        sources
    }

    fn sources(&self, store: Store, words: impl Iterator<Item = i64>) -> Vec<Source> {
        let (can_change, start) = match store {
            Store::Resource(resource) => (self.is_writable[resource], Source::Given),
            Store::Workgroup(..) => (true, Source::Unset),
        };
        let (written, mut sources) = (self.written.get(&store), Vec::new());
        for word in words {
            let source = match written.and_then(|written| written.get(word as usize)) {
                _ if self.has_lost_writes && can_change || word < 0 && written.is_some() => {
                    Source::Unknown
                }
                Some(&number @ 1..) => self.writers[number as usize - 1],
                _ => start,
            };
            add(&mut sources, source);
        }
        sources
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// The texels of its variable that an entry is about, or else the parts of `unit` bytes.
fn places(subject: &Subject, entry: &Entry, unit: i64) -> Vec<i64> {
    let index = |byte: u32| (entry.offset + i64::from(byte)) / unit;
    match subject.variable.space {
        _ if entry.out_of_bounds => Vec::new(),
        Space::Texture => vec![entry.offset],
        _ => subject.extents().into_iter().flat_map(|it| index(it.start)..index(it.end)).collect(),
    }
}

/// The words of an invocation's own variable that an entry is about. Each holds one number.
fn own_words(subject: &Subject, entry: &Entry) -> Vec<i64> {
    places(subject, entry, 4)
}

impl Reader<'_> {
    fn read(&mut self) {
        let mut states: FastHashMap<[u32; 3], State> = FastHashMap::default();
        for (index, entry) in self.log.entries.iter().enumerate() {
            self.out.has_lost_writes |= self.log.other_writes_end == Some(index);
            let note = &self.log.notes[entry.note as usize];
            match &note.kind {
                NoteKind::Received(subject) => {
                    let read = self.received(subject, entry, &states);
                    let state = states.entry(entry.invocation).or_default();
                    state.reads.insert(entry.note, [read].into());
                    state.has_sent = true;
                }
                _ if entry.is_chosen => {
                    self.follow(entry, states.entry(entry.invocation).or_default())
                }
                NoteKind::Write(subject) | NoteKind::Atomic(subject) => {
                    let source = self.unrecorded(entry.invocation, entry);
                    self.write_memory(subject, entry, source);
                }
                _ => {}
            }
        }
        self.out.has_lost_writes |= self.log.other_writes_end.is_some();
    }

    fn follow(&mut self, entry: &Entry, state: &mut State) {
        let (note, words) = (&self.log.notes[entry.note as usize], self.log.words(entry));
        let used = |state: &State| -> Vec<Read> {
            let reads = note.uses.iter().filter_map(|note| state.reads.get(note));
            reads.flat_map(|reads| reads.iter().cloned()).collect()
        };
        match &note.kind {
            NoteKind::Read(subject) => {
                let reads = self.reads(subject, entry, state);
                state.reads.insert(entry.note, reads);
            }
            &NoteKind::Inexact(arithmetic) => state.waiting.1.extend(mark(arithmetic, words)),
            NoteKind::ShortCircuit => {
                let reads = used(state);
                state.waiting.0.extend(reads);
            }
            NoteKind::Unset(subject) => {
                state.set_words(subject, entry, Word::Unset);
                let scope = self.scope(subject);
                state.variables.retain(|it| !it.is(subject, &scope));
            }
            NoteKind::Write(subject)
                if subject.variable.space == Space::Private && subject.variable.name.is_empty() =>
            {
                let mut reads = std::mem::take(&mut state.waiting.0);
                reads.extend(used(state));
                state.set_words(subject, entry, Word::Through(reads.into()));
            }
            kind => {
                let mut reads = used(state);
                if let NoteKind::Atomic(subject) = kind {
                    let old = self.reads(subject, entry, state);
                    reads.extend(old.iter().cloned());
                    state.reads.insert(entry.note, old);
                }
                self.act(entry, reads, state);
            }
        }
    }

    /// Adds a write, a branch or another statement to the step of its line.
    fn act(&mut self, entry: &Entry, reads: Vec<Read>, state: &mut State) {
        let (note, words) = (&self.log.notes[entry.note as usize], self.log.words(entry));
        let (waiting, marks) = std::mem::take(&mut state.waiting);
        let Some(index) = self.step(entry, state) else { return };
        let written = match &note.kind {
            NoteKind::Write(subject) => Some((subject, words)),
            NoteKind::Atomic(subject) => Some((subject, &words[1..])),
            _ => None,
        };
        let written = written.map(|(subject, words)| {
            if subject.variable.space == Space::Private {
                state.set_words(subject, entry, Word::Step(index, entry.note));
                self.assign(subject, entry, self.out.trace.steps[index].ordinal, state);
            } else {
                self.write_memory(subject, entry, Source::Step(index));
            }
            self.named(subject, entry, words)
        });
        let step = &mut self.out.trace.steps[index];
        for mut read in waiting.into_iter().chain(reads) {
            // What the line itself has assigned did not go into it.
            let had_sources = !read.sources.is_empty();
            read.sources.retain(|source| *source != Source::Step(index));
            if !had_sources || !read.sources.is_empty() {
                add(&mut step.reads, read);
            }
        }
        if let Some(written) = written {
            step.writes.retain(|earlier| earlier.name != written.name);
            step.writes.push(written);
        }
        marks.into_iter().for_each(|mark| add(&mut step.marks, mark));
        match &note.kind {
            NoteKind::Branch => step.condition = Some(words[0] != 0),
            NoteKind::Barrier => step.is_barrier = true,
            NoteKind::Write(subject) => {
                step.sets_parameters |= subject.is_parameter && subject.declared == Some(note.site)
            }
            NoteKind::Print(format) => step.prints.push(self.kernel.printed(format, words)),
            _ => {}
        }
        step.variables = state.in_scope(&step.location);
    }

    /// The invocation's latest step if it is still on that line, and otherwise a new one.
    fn step(&mut self, entry: &Entry, state: &mut State) -> Option<usize> {
        let note = &self.log.notes[entry.note as usize];
        let location = self.line(note.site)?;
        let steps = &mut self.out.trace.steps;
        let latest = state.step.map(|index| &steps[index]);
        let goes_on = latest.is_some_and(|latest| Arc::ptr_eq(&latest.location, &location));
        if std::mem::take(&mut state.has_sent) || !goes_on || state.notes.contains(&entry.note) {
            let ordinal = latest.map_or(0, |latest| latest.ordinal + 1);
            state.step = Some(steps.len());
            state.notes.clear();
            steps.push(Step {
                pass: self.pass,
                invocation: self.label.invocation(entry.invocation),
                ordinal,
                phase: entry.phase,
                location,
                reads: Vec::new(),
                writes: Vec::new(),
                variables: Vec::new(),
                condition: None,
                is_barrier: false,
                prints: Vec::new(),
                marks: Vec::new(),
                sets_parameters: false,
            });
        }
        state.notes.push(entry.note);
        state.step
    }

    /// The read of an entry. For a compiler's variable, it is the reads that went into that.
    fn reads(&self, subject: &Subject, entry: &Entry, state: &State) -> Rc<[Read]> {
        let mut value = self.named(subject, entry, self.log.words(entry));
        let (mut reads, mut sources) = (Vec::new(), Vec::new());
        match self.store(subject, entry) {
            _ if entry.out_of_bounds => sources.push(Source::OutOfBounds),
            Some(store) => {
                sources = self.out.sources(store, places(subject, entry, self.out.unit).into_iter())
            }
            None if value.memory.is_some() => sources.push(Source::Given),
            None => {
                let mut has_name = !subject.variable.name.is_empty();
                for at in own_words(subject, entry) {
                    match state.words.get(subject.first_word + at as usize) {
                        Some(Word::Through(inner)) => {
                            inner.iter().for_each(|read| add(&mut reads, read.clone()));
                        }
                        Some(&Word::Step(step, note)) => {
                            // A function has written this copy of an argument, under its own name.
                            if let (false, NoteKind::Write(own)) =
                                (has_name, &self.log.notes[note as usize].kind)
                            {
                                value.name.insert_str(0, &own.variable.name);
                                has_name = true;
                            }
                            add(&mut sources, Source::Step(step));
                        }
                        Some(Word::Unset) => add(&mut sources, Source::Unset),
                        Some(Word::Given) | None => add(&mut sources, Source::Given),
                    }
                }
                if !has_name {
                    sources.clear();
                }
            }
        }
        reads.extend((!sources.is_empty()).then_some(Read { value, sources }));
        reads.into()
    }

    fn received(
        &mut self,
        subject: &Subject,
        entry: &Entry,
        states: &FastHashMap<[u32; 3], State>,
    ) -> Read {
        let (words, size) = (self.log.words(entry), self.label.workgroup_size);
        let sources = words[subject.whole_length()..].iter().map(|&lane| {
            let local = names::position(lane, size);
            let id = [0, 1, 2].map(|at| entry.invocation[at] / size[at] * size[at] + local[at]);
            let step = states.get(&id).and_then(|state| state.step);
            step.map_or_else(|| self.unrecorded(id, entry), Source::Step)
        });
        let sources = sources.collect();
        Read { value: self.named(subject, entry, words), sources }
    }

    fn unrecorded(&mut self, id: [u32; 3], entry: &Entry) -> Source {
        let line = self.line(self.log.notes[entry.note as usize].site).map(|at| at.line);
        let (pass, invocation) = (self.pass, self.label.invocation(id));
        Source::Unrecorded { pass, invocation, phase: entry.phase, line }
    }

    /// `words` start with the value.
    fn named(&self, subject: &Subject, entry: &Entry, words: &[u32]) -> Named {
        let variable = &subject.variable;
        let global = variable.global.filter(|_| variable.space != Space::Private);
        let memory = global.map(|global| Memory {
            global,
            space: variable.space,
            offset: entry.offset,
            length: subject.length(),
            resource: self.resource(global),
            out_of_bounds: entry.out_of_bounds,
        });
        let name = names::part(self.kernel, variable, &subject.path(entry, words));
        Named { name, data: Data(subject.contents(words)), memory, assigned_at: None }
    }

    fn resource(&self, global: u32) -> Option<usize> {
        self.slots.iter().find(|(own, _)| *own == global).map(|&(_, resource)| resource)
    }

    fn store(&self, subject: &Subject, entry: &Entry) -> Option<Store> {
        let global = subject.variable.global?;
        match subject.variable.space {
            Space::Private => None,
            Space::Workgroup => {
                Some(Store::Workgroup(global, self.label.invocation(entry.invocation).group))
            }
            _ => self.resource(global).map(Store::Resource),
        }
    }

    fn write_memory(&mut self, subject: &Subject, entry: &Entry, source: Source) {
        let Some(store) = self.store(subject, entry) else { return };
        self.out.writers.push(source);
        let written = self.out.written.entry(store).or_default();
        for at in places(subject, entry, self.out.unit) {
            written.resize(written.len().max(at as usize + 1), 0);
            written[at as usize] = self.out.writers.len() as u32;
        }
    }

    /// Brings the list of an invocation's variables up to date after a write.
    fn assign(&mut self, subject: &Subject, entry: &Entry, ordinal: u32, state: &mut State) {
        let (scope, length) = (self.scope(subject), subject.whole_length());
        if length > LISTED || scope.is_none() && subject.variable.global.is_none() {
            return;
        }
        let at = state.variables.iter().position(|it| it.is(subject, &scope));
        let mut words = at.map_or(Vec::new(), |at| std::mem::take(&mut state.variables[at].words));
        words.resize(length, 0);
        for (at, &word) in own_words(subject, entry).into_iter().zip(self.log.words(entry)) {
            words[at as usize] = word;
        }
        let (name, data) = (subject.variable.name.clone(), Data(subject.whole_contents(&words)));
        let value = Arc::new(Named { name, data, memory: None, assigned_at: Some(ordinal) });
        let variable = Variable { scope, words, value };
        match at {
            Some(at) => state.variables[at] = variable,
            None => state.variables.push(variable),
        }
    }

    fn line(&mut self, site: Site) -> Option<Arc<Location>> {
        let Known { sites, lines, .. } = self.known;
        let located = sites.entry(site).or_insert_with(|| {
            let location = self.kernel.locate(site.into())?;
            let whole = || Location { columns: 0..location.text.len(), ..location.clone() }.into();
            Some(lines.entry((location.file.clone(), location.line)).or_insert_with(whole).clone())
        });
        located.clone()
    }

    fn scope(&mut self, subject: &Subject) -> Option<Rc<Scope>> {
        let site = subject.declared?;
        let scope = self.known.scopes.entry(site).or_insert_with(|| {
            let lines = self.kernel.scope(site.into(), subject.is_parameter)?;
            Some(Rc::new((self.kernel.locate(site.into())?.file, lines)))
        });
        scope.clone()
    }
}

impl Variable {
    fn is(&self, subject: &Subject, scope: &Option<Rc<Scope>>) -> bool {
        self.value.name == subject.variable.name && self.scope == *scope
    }

    fn first_line(&self) -> u32 {
        self.scope.as_ref().map_or(0, |scope| *scope.1.start())
    }
}

impl State {
    fn set_words(&mut self, subject: &Subject, entry: &Entry, word: Word) {
        let end = subject.first_word + subject.whole_length();
        self.words.resize(self.words.len().max(end), Word::Given);
        for at in own_words(subject, entry) {
            self.words[subject.first_word + at as usize] = word.clone();
        }
    }

    /// Of two variables with one name, the one that is declared later hides the other.
    fn in_scope(&self, at: &Location) -> Vec<Arc<Named>> {
        let covers = |scope: &Rc<Scope>| {
            scope.1.contains(&at.line) && scope.0.as_os_str() == at.file.as_os_str()
        };
        let mut visible: Vec<&Variable> = Vec::new();
        for variable in self.variables.iter().filter(|it| it.scope.as_ref().is_none_or(covers)) {
            match visible.iter_mut().find(|other| other.value.name == variable.value.name) {
                Some(other) if other.first_line() <= variable.first_line() => *other = variable,
                Some(_) => {}
                None => visible.push(variable),
            }
        }
        visible.into_iter().map(|variable| variable.value.clone()).collect()
    }
}

/// Says what became of a result that is not the exact one.
fn mark(arithmetic: Arithmetic, words: &[u32]) -> Option<String> {
    let (words, Arithmetic { operator, from, to, .. }) = (*words.first_chunk()?, arithmetic);
    let exact = arithmetic.exact(words)?;
    let number = |kind, at: usize| Value { kind, word: words[at] }.number();
    let (a, b, result) = (number(from, 0), number(from, 1), number(to, 2));
    let start = operator.map_or(exact.to_string(), |it| format!("{a} {it} {b} is {exact}, which"));
    Some(match to {
        ScalarKind::Float => format!("{start} lost precision in a float, and became {result}"),
        _ => format!("{start} wrapped around to {result}"),
    })
}
