//! Replays a recording's trace over its arrays, to make the cells and accesses of one dispatch.

mod layout;

use std::collections::HashMap;

use gpu_probe::Value;
use gpu_shader::Language;
use gpu_shader::naga::Scalar;
use gpu_sim::{AccessKind, Event, Fault, Site};

use crate::array::{self, Array, Place, Shape};
use crate::interest::ids;
use crate::listing::Listing;
use crate::model::{self, Access, Cell, Dispatch, Kind, Mark, Shown};
use crate::recording::{Form, Recording, Variable};
use crate::{marks, thin};

/// One array on the page. Workgroup memory has one for each workgroup.
struct Drawn<'a> {
    array: Array,
    global: u32,
    /// Missing for workgroup memory.
    variable: Option<&'a Variable<'a>>,
    group: Option<usize>,
}

struct Replay<'a, 'b> {
    recording: &'a Recording<'a>,
    listing: &'a mut Listing<'b>,
    lines: HashMap<Site, Option<usize>>,
    starts_zeroed: bool,
    arrays: Vec<Drawn<'a>>,
    /// The arrays of each global variable, by the workgroup that owns them.
    arrays_of: HashMap<(u32, Option<usize>), std::ops::Range<usize>>,
    cell_at: HashMap<(usize, Place), usize>,
    /// What each cell holds by now, and whether it has been written.
    held: Vec<(Vec<u8>, bool)>,
    out: Dispatch,
}

pub(crate) fn draw(recording: &Recording, listing: &mut Listing) -> Dispatch {
    let language = recording.kernel.language();
    let (report, groups) = (recording.report, recording.groups());
    let size = report.workgroup_size;
    let invocations = groups.iter().enumerate().flat_map(|(group, id)| {
        ids(size).map(move |local| model::Invocation {
            group,
            local,
            global: std::array::from_fn(|axis| id[axis] * size[axis] + local[axis]),
            accesses: 0,
            visits: Vec::new(),
            ran: None,
            gaps: Vec::new(),
            marks: Vec::new(),
        })
    });
    let out = Dispatch {
        number: recording.index + 1,
        kernel: recording.kernel.name.clone(),
        about: recording.about.clone(),
        counts: report.groups,
        size,
        invocations: invocations.collect(),
        groups: groups
            .iter()
            .map(|&id| model::Group { id, barriers: Vec::new(), missed: None, cut: None })
            .collect(),
        arrays: Vec::new(),
        cells: Vec::new(),
        accesses: Vec::new(),
        parameters: recording.parameters.clone(),
        tallies: Vec::new(),
        undrawn: Vec::new(),
        values: Vec::new(),
        missing: None,
    };
    let mut replay = Replay {
        recording,
        listing,
        lines: HashMap::new(),
        starts_zeroed: language == Language::Wgsl,
        arrays: Vec::new(),
        arrays_of: HashMap::new(),
        cell_at: HashMap::new(),
        held: Vec::new(),
        out,
    };
    replay.add_arrays(language);
    for event in &report.trace {
        replay.event(event);
    }
    for barrier in &report.barriers {
        let line = replay.line(barrier.site);
        if let Some(group) = replay.out.groups.iter_mut().find(|group| group.id == barrier.group) {
            if !barrier.absent.is_empty() {
                group.missed.get_or_insert(group.barriers.len());
            }
            group.barriers.push(line);
        }
    }
    marks::races(&mut replay.out);
    (0..replay.arrays.len()).for_each(|array| replay.lay_out(array));
    marks::finish(&mut replay.out, recording);
    thin::thin(&mut replay.out, recording.room);
    replay.out
}

impl<'a> Replay<'a, '_> {
    fn add_arrays(&mut self, language: Language) {
        let recording = self.recording;
        let mut add = |global, group, variable, arrays: Vec<Array>| {
            let first = self.arrays.len();
            self.arrays.extend(arrays.into_iter().map(|array| Drawn {
                array,
                global,
                variable,
                group,
            }));
            self.arrays_of.insert((global, group), first..self.arrays.len());
        };
        for variable in &recording.variables {
            let (name, mut bytes) = (variable.name, variable.before.len());
            // A device fills up the last word of an odd number of halves, and a kernel may use that.
            let is_in_spare_half = |event: &Event| {
                event.global == variable.global
                    && event.offset == bytes as i64
                    && !event.out_of_bounds
            };
            if bytes % 4 == 2 && recording.report.trace.iter().any(is_in_spare_half) {
                bytes += 2;
            }
            let arrays = match variable.form {
                Form::Buffer(layout, row) => Array::all(name, layout, 0, bytes, row, language),
                Form::Texture(shape) => Array::texture(name, shape).into_iter().collect(),
            };
            add(variable.global, None, Some(variable), arrays);
        }
        for (global, layout) in recording.kernel.workgroup_variables() {
            let events = recording.report.trace.iter().filter(|event| event.global == global);
            // An override may give the length, and then the trace is all that shows it.
            let ends = events
                .map(|e| if e.out_of_bounds { 0 } else { e.offset as usize + 4 * e.words.len() });
            let Some(bytes) = ends.max() else { continue };
            let name = recording.kernel.variable_name(global).unwrap_or("workgroup memory");
            for group in 0..self.out.groups.len() {
                let arrays =
                    Array::all(name, &array::in_workgroup(&layout), 0, bytes, None, language);
                add(global, Some(group), None, arrays);
            }
        }
    }

    fn line(&mut self, site: Site) -> Option<usize> {
        let locate = || self.recording.kernel.locate(site.into()).map(|at| self.listing.index(&at));
        *self.lines.entry(site).or_insert_with(locate)
    }

    /// Adds an access for each cell that an event touches. `None` if it is of nothing drawn.
    fn event(&mut self, event: &Event) -> Option<()> {
        let by = marks::invocation_index(&self.out, event.access.invocation)?;
        let owner = |group| self.arrays_of.get(&(event.global, group));
        let arrays = owner(None).or(owner(Some(self.out.invocations[by].group)))?.clone();
        let holds = |&array: &usize| {
            let array = &self.arrays[array].array;
            event.out_of_bounds || (0..array.count).contains(&array.index(event.offset))
        };
        let Some(mut array) = arrays.clone().rfind(holds) else {
            self.leave_out(by, event);
            return None;
        };
        let (pass, interest) = (self.recording.index, self.recording.interest);
        // An endless loop would fill the page with the accesses of one invocation.
        let is_culprit = interest.culprits.contains(&(pass, event.access.invocation));
        let is_needed =
            (is_culprit && self.recording.ran_to_the_end()) || interest.leads.has(pass, event);
        let line = self.line(event.access.site);
        let kind = match event.access.kind {
            AccessKind::Read => Kind::Read,
            AccessKind::Write => Kind::Write,
            AccessKind::Atomic => Kind::Atomic,
        };
        let (step, mark) = (event.phase, event.races.then_some(Mark::Race));
        let access = |cell| Access {
            by,
            cell,
            kind,
            line,
            step,
            part: String::new(),
            value: String::new(),
            left: None,
            found: None,
            skipped: [0, 0],
            is_needed,
            mark,
            rival: None,
            bytes: 0..u32::MAX,
        };
        if event.out_of_bounds {
            let cell = self.missed(arrays, event);
            // HLSL may read out of bounds, if it then throws the value away.
            let counts = self.is_at_fault(event.access.site, Mark::Outside);
            self.out
                .accesses
                .push(Access { mark: counts.then_some(Mark::Outside), ..access(cell) });
            return Some(());
        }
        let mut index = self.arrays[array].array.index(event.offset);
        if let Shape::Texture(_) = self.arrays[array].array.shape {
            let cell = self.cell(array, index);
            let texture = &self.arrays[array].array;
            let left = (kind != Kind::Read).then(|| {
                texture.store_texel(&event.words, &mut self.held[cell].0);
                self.held[cell].1 = true;
                texture.show(&self.held[cell].0)
            });
            self.out.accesses.push(Access {
                value: texture.texel_text(&event.words),
                left,
                ..access(cell)
            });
            return Some(());
        }
        // Copying a whole array or struct touches several cells.
        let first = &self.arrays[array].array;
        let (mut from, mut words) =
            ((event.offset - first.start - index * first.stride) as u32, &*event.words);
        while !words.is_empty() && arrays.contains(&array) {
            if !(0..self.arrays[array].array.count).contains(&index) {
                (array, index, from) = (array + 1, 0, 0);
                continue;
            }
            let cell = self.cell(array, index);
            let (taken, access) = self.numbers(access(cell), from, words, event.access.site)?;
            self.out.accesses.push(access);
            (index, from, words) = (index + 1, 0, &words[taken..]);
        }
        Some(())
    }

    /// Counts an access to an array whose elements are too large to draw.
    fn leave_out(&mut self, by: usize, event: &Event) {
        self.out.invocations[by].accesses += 1;
        self.out.invocations[by].leave_out(event.phase, 1);
        let name = self.recording.kernel.variable_name(event.global).unwrap_or_default();
        if !self.out.undrawn.iter().any(|known| known == name) {
            self.out.undrawn.push(name.into());
        }
    }

    /// Completes an access to a cell's numbers from byte `from` on, and says how many it covers.
    fn numbers(
        &mut self,
        access: Access,
        from: u32,
        words: &[u32],
        site: Site,
    ) -> Option<(usize, Access)> {
        let Drawn { array, group, .. } = &self.arrays[self.out.cells[access.cell].array];
        let scalars = array.scalars(from);
        let scalars = &scalars[..scalars.len().min(words.len())];
        let (first, &(last, Scalar { width, .. })) = (scalars.first()?.0, scalars.last()?);
        let is_unset = group.is_some() && !self.held[access.cell].1 && access.kind != Kind::Write;
        let is_unset = is_unset && self.is_at_fault(site, Mark::Uninitialized);
        let (bytes, written) = &mut self.held[access.cell];
        // A read, too, shows what is there: a workgroup that is not traced may have written it.
        for (&(at, scalar), &word) in scalars.iter().zip(words) {
            let value = Value { kind: scalar.kind, word };
            bytes.get_mut(at as usize..).and_then(|target| value.write(scalar, target));
        }
        let is_read = access.kind == Kind::Read;
        *written |= !is_read;
        let left = (!is_read).then(|| array.show(bytes));
        let is_part = scalars.len() < array.scalars(0).len();
        let found = (is_read && is_part && !is_unset).then(|| array.show(bytes).text);
        let values =
            scalars.iter().zip(words).map(|(&(_, it), &word)| Value { kind: it.kind, word });
        let access = Access {
            part: array.part(first, last),
            value: if is_unset { String::new() } else { array::tuple(values) },
            left,
            found,
            mark: access.mark.or(is_unset.then_some(Mark::Uninitialized)),
            bytes: first..last + u32::from(width),
            ..access
        };
        Some((scalars.len(), access))
    }

    fn is_at_fault(&self, site: Site, mark: Mark) -> bool {
        self.recording.report.findings.iter().any(|finding| match (&finding.fault, mark) {
            (Fault::OutOfBounds { access, .. }, Mark::Outside)
            | (Fault::UninitializedRead { access, .. }, Mark::Uninitialized) => access.site == site,
            _ => false,
        })
    }

    /// The cell outside its array that an event aimed at.
    fn missed(&mut self, arrays: std::ops::Range<usize>, event: &Event) -> usize {
        // Past the end of one field lies the next, so the index says which was meant.
        let meant = arrays.clone().find(|&array| {
            let array = &self.arrays[array].array;
            array.shape != Shape::Single
                && event.indices.first() == Some(&array.index(event.offset))
        });
        let nearest = arrays.clone().rfind(|&array| self.arrays[array].array.start <= event.offset);
        let index = meant.or(nearest).unwrap_or(arrays.start);
        let array = &self.arrays[index].array;
        let (place, name) = array.missed(array.index(event.offset), &event.indices);
        let (before, after, x, y) = (Shown::default(), Shown::default(), place.x, place.y);
        *self.cell_at.entry((index, place)).or_insert_with(|| {
            self.held.push(Default::default());
            let cell = Cell {
                array: index,
                x,
                y,
                name,
                outside: true,
                before,
                after,
                expected: None,
                is_named: false,
                gaps: Vec::new(),
                marks: Vec::new(),
            };
            self.out.cells.push(cell);
            self.out.cells.len() - 1
        })
    }

    /// The cell at an index of an array, made if it is new.
    fn cell(&mut self, which: usize, index: i64) -> usize {
        let Drawn { array, variable, .. } = &self.arrays[which];
        let place = array.place(index);
        let (x, y) = (place.x, place.y);
        *self.cell_at.entry((which, place)).or_insert_with(|| {
            let start = variable.and_then(|variable| array.bytes(variable.before, index));
            let bytes = start.map_or_else(|| vec![0; array.stride as usize], Vec::from);
            let is_known = variable.is_some() || self.starts_zeroed;
            let before = if is_known { array.show(&bytes) } else { Shown::default() };
            let goal = variable.and_then(|variable| variable.goal.as_ref());
            let expected = goal.and_then(|goal| array.bytes(goal.expected, index));
            let named = variable.and_then(|variable| variable.named.as_ref());
            let is_named =
                named.is_some_and(|named| array.covering(named.clone()).contains(&index));
            self.out.cells.push(Cell {
                array: which,
                x,
                y,
                name: array.cell_name(index),
                outside: false,
                after: before.clone(),
                before,
                expected: expected.map(|bytes| array.show(bytes)),
                is_named,
                marks: Vec::new(),
                gaps: Vec::new(),
            });
            self.held.push((bytes, false));
            self.out.cells.len() - 1
        })
    }
}
