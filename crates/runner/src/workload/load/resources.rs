//! Matches a job's buffers, textures and samplers to what its kernels declare.

use gpu_probe::job_file::{Entry, Error, JobFile};
use gpu_probe::value::array_in;
use gpu_probe::{Binding, Groups, Pass, written};
use gpu_shader::naga::{ImageClass, Scalar};
use gpu_shader::{Language, Layout, Resource, ResourceKind};

use super::Fault;
use super::kernels::Compiled;
use crate::execute::is_block;
use crate::supply::{check_supported, check_total, zeroed};
use crate::texture::{Declared, describe_size};
use crate::workload::{Held, inputs_of};
use crate::{Buffer, Contents, layout, starter, texture};

/// The resources of a job, with the declarations that each is bound to.
pub(super) struct Resources<'a> {
    file: &'a JobFile,
    kernels: &'a [Compiled],
    named: Vec<Named<'a>>,
    pub held: Vec<Held>,
    pub notes: Vec<String>,
}

/// One of the job's names.
struct Named<'a> {
    name: &'a str,
    table: &'static str,
    /// What gives its contents. A sampler and a buffer of fixed size need nothing.
    entry: Option<&'a Entry>,
    uses: Vec<Use<'a>>,
    /// The lowest index among the names with which it trades places.
    ring: usize,
    /// Its index in `held`. Parameters have none, since each dispatch has its own.
    index: Option<usize>,
}

/// A declaration in the kernel of one pass.
#[derive(Clone, Copy)]
struct Use<'a> {
    pass: usize,
    declared: &'a Resource,
    /// The entry of `bind` that chose the job's name, if one did.
    bind: Option<&'a Entry>,
}

impl<'a> Resources<'a> {
    pub fn new(file: &'a JobFile, kernels: &'a [Compiled]) -> Result<Self, Fault> {
        file.check_resource_names()?;
        let (named, held, notes) = Default::default();
        let mut all = Self { file, kernels, named, held, notes };
        let tables = [
            ("buffers", &file.buffers),
            ("textures", &file.textures),
            ("samplers", &file.samplers),
        ];
        for (table, entries) in tables {
            for entry in entries {
                all.add(&entry.name, table, Some(entry));
            }
        }
        (0..kernels.len()).try_for_each(|pass| all.match_names(pass))?;
        (0..kernels.len()).try_for_each(|pass| all.match_binds(pass))?;
        for [a, b] in file.passes.iter().flat_map(|pass| &pass.swaps) {
            let (a, b) = (all.named[all.find(a)?].ring, all.named[all.find(b)?].ring);
            all.named.iter_mut().filter(|it| it.ring == a.max(b)).for_each(|it| it.ring = a.min(b));
        }
        (0..all.named.len()).try_for_each(|index| all.check_declared(index))?;
        (0..kernels.len()).try_for_each(|pass| all.check_given(pass))?;
        let writes: Vec<_> = kernels.iter().map(|compiled| written(&compiled.kernel)).collect();
        for index in 0..all.named.len() {
            let is_written =
                |it: &Use| writes[it.pass].iter().any(|w| w.variable == it.declared.variable);
            let changes =
                all.named[index].uses.iter().any(is_written) || all.ring(index).count() > 1;
            all.hold(index, changes)?;
        }
        Ok(all)
    }

    /// Gives a pass its resources, its swaps and its buffer of workgroup counts.
    pub fn bind(&self, index: usize, pass: &mut Pass) -> Result<(), Error> {
        let entry = &self.file.passes[index];
        for (at, declared) in pass.kernel.resources.iter().enumerate().filter(|(_, it)| it.used) {
            let Some((named, used)) = self.use_of(index, declared) else { continue };
            let Some(held) = named.index else { continue };
            let place = used.bind.or(named.entry).unwrap_or(&entry.heading);
            if let Some(wanted) = mismatch(&self.held[held].contents, declared) {
                let (own, what) = (&declared.name, self.describe(held));
                let kernel = &pass.kernel.name;
                return Err(
                    place.error(format!("{what}, but `{own}` in `{kernel}` needs {wanted}"))
                );
            }
            let twin = pass
                .bound()
                .find(|&(other, to)| to == held && (other.is_writable() || declared.is_writable()));
            if let Some((other, _)) = twin {
                return Err(entry.bind.first().unwrap_or(place).error(format!(
                    "`{}` is bound to both `{}` and `{}`, and one of them may write. Use two \
                     resources, and swap them.",
                    named.name, other.name, declared.name
                )));
            }
            pass.bindings.push((at, Binding::Resource(held)));
        }
        for [a, b] in &entry.swaps {
            pass.swaps.push(self.swap(a, b)?);
        }
        if entry.grid.name == "indirect" {
            let held = self.held_index(&entry.grid)?;
            let is_buffer =
                matches!(&self.held[held].contents, Contents::Buffer(it) if it.words.len() >= 3);
            if !is_buffer {
                let why = format!(
                    "{}, but `indirect` needs a buffer of three counts",
                    self.describe(held)
                );
                return Err(entry.grid.error(why));
            }
            if pass.bound().any(|(declared, to)| to == held && declared.is_writable()) {
                let why = "a pass cannot take its workgroup counts from a buffer that it may write";
                return Err(entry.grid.error(why));
            }
            pass.groups = Groups::Indirect(held);
        }
        Ok(())
    }

    /// The entry that fills a block of parameters whole, if there is one.
    pub fn given_block(&self, pass: usize, declared: &Resource) -> Option<&'a Entry> {
        self.use_of(pass, declared)?.0.entry
    }

    /// For each of `held`, the declaration that gives its types, and the line to blame for it.
    pub fn origins(&self) -> Vec<(Option<Resource>, Entry)> {
        let held = self.named.iter().enumerate().filter(|(_, named)| named.index.is_some());
        let origin = |(index, named): (usize, &Named<'a>)| {
            (self.declaration(index).map(|(it, _)| it.clone()), self.place(named).clone())
        };
        held.map(origin).collect()
    }

    fn place(&self, named: &Named<'a>) -> &'a Entry {
        named.entry.unwrap_or_else(|| &self.file.passes[named.uses[0].pass].heading)
    }

    fn add(&mut self, name: &'a str, table: &'static str, entry: Option<&'a Entry>) -> usize {
        let ring = self.named.len();
        self.named.push(Named { name, table, entry, uses: Vec::new(), ring, index: None });
        ring
    }

    /// Binds each declaration to the job's resource of the same name.
    fn match_names(&mut self, pass: usize) -> Result<(), Error> {
        let (kernel, entry) = (&*self.kernels[pass].kernel, &self.file.passes[pass]);
        for declared in &kernel.resources {
            let means_it = |name: &str| {
                kernel.resource(name).is_some_and(|it| it.variable == declared.variable)
            };
            if entry.bind.iter().any(|bind| means_it(&bind.name)) {
                continue;
            }
            let is_its_own = |named: &Named| match named.entry {
                Some(_) => means_it(named.name),
                None => named.name == declared.name && named.table == table_of(declared),
            };
            let mut same = (0..self.named.len()).filter(|&index| is_its_own(&self.named[index]));
            let index = match (same.next(), same.find_map(|other| self.named[other].entry)) {
                (Some(first), Some(second)) => {
                    let (first, own) = (self.named[first].name, &declared.name);
                    return Err(second.error(format!("`{own}` is given already, as `{first}`")));
                }
                (Some(index), None) => index,
                _ if declared.used && needs_no_contents(declared) => {
                    self.add(&declared.name, table_of(declared), None)
                }
                _ => continue,
            };
            self.add_use(index, Use { pass, declared, bind: None })?;
        }
        Ok(())
    }

    fn match_binds(&mut self, pass: usize) -> Result<(), Error> {
        let kernel = &*self.kernels[pass].kernel;
        for bind in &self.file.passes[pass].bind {
            let names = kernel.resources.iter().map(|resource| resource.name.as_str());
            let lacks = || bind.unknown("the shader has no buffer or texture", &bind.name, names);
            let declared = kernel.resource(&bind.name).ok_or_else(lacks)?;
            if self.use_of(pass, declared).is_some() {
                return Err(bind.error(format!("`{}` is bound twice", declared.name)));
            }
            self.add_use(self.find(bind)?, Use { pass, declared, bind: Some(bind) })?;
        }
        Ok(())
    }

    fn add_use(&mut self, index: usize, new: Use<'a>) -> Result<(), Error> {
        let (named, wanted) = (&mut self.named[index], table_of(new.declared));
        if let Some(place) = new.bind.or(named.entry).filter(|_| named.table != wanted) {
            return Err(place.error(format!(
                "`{}` is under [{}], but the shader's `{}` needs one of [{wanted}]",
                named.name, named.table, new.declared.name
            )));
        }
        named.uses.push(new);
        Ok(())
    }

    /// The name that an entry's value means.
    fn find(&self, entry: &Entry) -> Result<usize, Error> {
        let own = self.named.iter().position(|named| named.name == entry.value);
        let found =
            own.or_else(|| self.named.iter().position(|it| it.aliases().any(|a| a == entry.value)));
        let names = self.named.iter().filter(|it| it.entry.is_some()).map(|named| named.name);
        found.ok_or_else(|| entry.unknown("the job has no buffer or texture", &entry.value, names))
    }

    pub fn held_index(&self, entry: &Entry) -> Result<usize, Error> {
        self.named[self.find(entry)?].index.ok_or_else(|| {
            entry.error(format!(
                "`{}` is a block of parameters, and not a storage buffer",
                entry.value
            ))
        })
    }

    fn use_of(&self, pass: usize, declared: &Resource) -> Option<(&Named<'a>, Use<'a>)> {
        let is_it = |it: &&Use| it.pass == pass && it.declared.variable == declared.variable;
        self.named.iter().find_map(|named| Some((named, *named.uses.iter().find(is_it)?)))
    }

    fn ring(&self, index: usize) -> impl Iterator<Item = &Named<'a>> {
        self.named.iter().filter(move |other| other.ring == self.named[index].ring)
    }

    fn is_indirect(&self, index: usize) -> bool {
        let grids = self.file.passes.iter().map(|pass| &pass.grid);
        grids.filter(|grid| grid.name == "indirect").any(|grid| self.find(grid).ok() == Some(index))
    }

    /// The declaration that gives a name's numbers their types. A storage texture fixes the format
    /// of all that trade places with it.
    fn declaration(&self, index: usize) -> Option<(&'a Resource, Language)> {
        let named = &self.named[index];
        let others = self.ring(index).filter(|it| it.table == named.table).flat_map(|it| &it.uses);
        let rank = |it: &&Use| match it.declared.kind {
            ResourceKind::Texture { class: ImageClass::Storage { .. }, .. } => {
                (!it.declared.used, 0)
            }
            _ => (!it.declared.used, 1),
        };
        let found = named.uses.iter().chain(others).min_by_key(rank);
        let found = found.map(|it| (it.declared, self.kernels[it.pass].shader.language));
        // A kernel that no pass runs may declare it.
        found.or_else(|| {
            let mut kernels = self.kernels.iter().flat_map(|compiled| &compiled.shader.kernels);
            let declared = kernels.find_map(|it| Some((it.resource(named.name)?, it.language())));
            declared.filter(|(declared, _)| table_of(declared) == named.table)
        })
    }

    fn check_declared(&self, index: usize) -> Result<(), Error> {
        let Named { name, table, entry: Some(entry), .. } = self.named[index] else {
            return Ok(());
        };
        if self.declaration(index).is_some() || (table == "buffers" && self.is_indirect(index)) {
            return Ok(());
        }
        let all = self.kernels.iter().flat_map(|compiled| &compiled.kernel.resources);
        let alike = all.filter(|it| table_of(it) == table).map(|it| it.name.as_str());
        Err(entry.unknown(&format!("no shader has a {}", table.trim_end_matches('s')), name, alike))
    }

    fn check_given(&self, pass: usize) -> Result<(), Fault> {
        let kernel = &self.kernels[pass].kernel;
        let mut lines = String::new();
        for declared in kernel.resources.iter().filter(|declared| declared.used) {
            check_supported(declared)?;
            if self.use_of(pass, declared).is_none() {
                let line = starter::resource(declared, declared.is_writable()).unwrap_or_default();
                lines += &format!("\n  under [{}]: {line}", table_of(declared));
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        let why =
            format!("`{}` uses inputs that are not given. Add or bind each:{lines}", kernel.name);
        Err(self.file.passes[pass].heading.error(why).into())
    }

    /// Makes a name's contents, unless it is a block of parameters.
    fn hold(&mut self, index: usize, changes: bool) -> Result<(), Fault> {
        let named = &self.named[index];
        let counts = Layout::Scalar { scalar: Scalar::U32, atomic: false };
        let counts = Layout::Array { element: counts.into(), count: None, stride: 4 };
        let declared = self.declaration(index);
        let (kind, language) = match declared {
            Some((declared, language)) => (declared.kind.clone(), language),
            None => (ResourceKind::Storage { layout: counts, writable: false }, Language::Wgsl),
        };
        let place = self.place(named);
        let used = || named.uses.iter().filter(|it| it.declared.used);
        if changes
            && used().any(|it| is_block(it.declared))
            && !used().all(|it| is_block(it.declared))
        {
            let why = format!(
                "a pass writes `{}`, so another cannot read it as a uniform block",
                named.name
            );
            return Err(place.error(why).into());
        }
        let is_named = |it: &Entry| it.name == named.name || named.aliases().any(|a| a == it.name);
        let is_result = self.file.expect.iter().chain(&self.file.save).any(is_named);
        // Godot's shaders often take their parameters in a storage buffer.
        let is_state = changes || is_result || self.is_indirect(index) || named.entry.is_some();
        let contents = match (named.entry, &kind) {
            (_, ResourceKind::Uniform { .. } | ResourceKind::Immediate { .. }) => return Ok(()),
            (Some(entry), _) => {
                declared.map_or(Ok(()), |(declared, _)| check_supported(declared))?;
                let (contents, notes) = contents(self.file, entry, &kind, language)?;
                self.notes.extend(notes);
                contents
            }
            (None, ResourceKind::Storage { layout, .. }) if is_state => {
                self.notes.extend(declared.map(|(declared, _)| zeroed(declared)));
                Contents::Buffer(Buffer::zeros(layout, 0).map_err(|why| place.error(why))?)
            }
            (None, ResourceKind::Sampler { .. }) => {
                let (filter, edges) =
                    texture::sampler(named.name, None).map_err(|why| place.error(why))?;
                Contents::Sampler(filter, edges)
            }
            (None, _) => return Ok(()),
        };
        let (name, aliases) = (named.name.into(), named.aliases().map(Into::into).collect());
        self.held.push(Held {
            name,
            aliases,
            kind,
            language,
            contents,
            changes,
            is_generated: false,
        });
        let bytes = self.held.iter().map(|held| held.contents.bytes().len()).sum();
        check_total(bytes).map_err(|why| place.error(why))?;
        self.named[index].index = Some(self.held.len() - 1);
        Ok(())
    }

    fn swap(&self, a: &Entry, b: &Entry) -> Result<(usize, usize), Error> {
        let (first, second) = (self.held_index(a)?, self.held_index(b)?);
        let are_alike = match (&self.held[first].contents, &self.held[second].contents) {
            (Contents::Buffer(a), Contents::Buffer(b)) => {
                a.words.len() == b.words.len()
                    && layout::count(&a.layout) == layout::count(&b.layout)
                    && layout::kinds(&a.layout) == layout::kinds(&b.layout)
            }
            (a, b) => a.form() == b.form(),
        };
        if are_alike {
            return Ok((first, second));
        }
        let (first, second) = (self.describe(first), self.describe(second));
        Err(a.error(format!(
            "only resources of one type and size can be swapped: {first}, and {second}"
        )))
    }

    /// Such as "`now` is array<f32, 64>".
    fn describe(&self, held: usize) -> String {
        let Held { name, contents, language, .. } = &self.held[held];
        match contents {
            Contents::Buffer(buffer @ Buffer { layout, .. }) => {
                let bytes = buffer.bytes().len();
                let layout = array_in(layout).map_or(layout, |(_, element, _)| element);
                format!("`{name}` is {bytes} bytes of {}", layout.describe(*language))
            }
            Contents::Texture(it) => {
                format!("`{name}` is {} texels of {}", describe_size(it.shape.size), it.format())
            }
            Contents::Sampler(..) => format!("`{name}` is a sampler"),
        }
    }
}

impl Named<'_> {
    /// The names of the declarations that it was matched to by name.
    fn aliases(&self) -> impl Iterator<Item = &str> {
        let own = self.uses.iter().filter(|it| it.bind.is_none()).map(|it| it.declared);
        own.flat_map(|it| [&it.name].into_iter().chain(&it.aliases)).map(String::as_str)
    }
}

/// The contents that an entry gives to a declaration, and notes on how they were read.
pub(super) fn contents(
    file: &JobFile,
    entry: &Entry,
    kind: &ResourceKind,
    language: Language,
) -> Result<(Contents, Vec<String>), Error> {
    let text = match kind {
        ResourceKind::Sampler { .. } => entry.value.clone(),
        _ => file.values(0)?.data(entry)?,
    };
    let read =
        Contents::read(&entry.name, kind, language, &text, &inputs_of(entry).seed(file.seed));
    read.map_err(|why| entry.error(why))
}

/// The table of a job file that gives a declaration its contents.
fn table_of(declared: &Resource) -> &'static str {
    match declared.kind {
        ResourceKind::Texture { .. } => "textures",
        ResourceKind::Sampler { .. } => "samplers",
        _ => "buffers",
    }
}

fn needs_no_contents(declared: &Resource) -> bool {
    let is_fixed = declared.layout().is_some_and(|layout| layout.runtime_array().is_none());
    is_fixed || matches!(declared.kind, ResourceKind::Sampler { .. })
}

/// What a declaration needs, if `contents` is not that.
fn mismatch(contents: &Contents, declared: &Resource) -> Option<String> {
    match (contents, &declared.kind) {
        (Contents::Texture(texture), &ResourceKind::Texture { dimension, arrayed, class }) => {
            Declared::new(dimension, arrayed, class).mismatch(texture)
        }
        (Contents::Buffer(_), _) if is_block(declared) => Some("a uniform block".into()),
        _ => {
            let least = declared.layout()?.size() as usize;
            (contents.bytes().len() < least).then(|| format!("at least {least} bytes"))
        }
    }
}
