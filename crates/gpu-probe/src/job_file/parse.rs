//! From TOML text to a [`JobFile`].

use std::ops::Range;
use std::path::Path;

use gpu_shader::Location;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Error, JobFile, Key, PassEntry};

/// The newest format that this release reads.
const FORMAT: u32 = 1;
/// The most entries in one table or list, which keeps every search among them short.
const ENTRIES: usize = 256;
const JOB_KEYS: [&str; 14] = [
    "format",
    "shader",
    "frames",
    "define",
    "include",
    "allow",
    "set",
    "buffers",
    "textures",
    "samplers",
    "pass",
    "expect",
    "tolerance",
    "save",
];
const PASS_KEYS: [&str; 11] = [
    "shader",
    "entry",
    "define",
    "groups",
    "invocations",
    "indirect",
    "when",
    "repeat",
    "set",
    "bind",
    "swap",
];

type Result<T> = std::result::Result<T, Error>;
type Item<'a> = Spanned<DeValue<'a>>;

impl JobFile {
    /// Reads the text of a job file. `path` is only for messages.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        Self::parse_among(path, text, &[])
    }

    /// As [`JobFile::parse`], for a file that also has the top-level keys `others`.
    pub fn parse_among(path: &Path, text: &str, others: &[&str]) -> Result<Self> {
        let file = File { path, text };
        let top = DeTable::parse(text).map_err(|error| file.not_toml(&error))?.into_inner();
        let mut keys = file.keys(&top)?;
        keys.retain(|(key, _)| !others.contains(&key.name.as_str()));
        // A later format may have keys that this release lacks, so it is looked at first.
        keys.sort_by_key(|(key, _)| key.name != "format");
        let mut job = Self::default();
        for (key, item) in keys {
            match key.name.as_str() {
                "format" => check_format(&scalar(key, item)?)?,
                "shader" => job.shader = Some(string(key, item)?),
                "frames" => job.frames = Some(scalar(key, item)?),
                "define" => job.define = file.defines(key, item)?,
                "include" => job.include = file.strings(&key, item)?,
                "allow" => job.allow = file.strings(&key, item)?,
                "set" => job.set = file.table(&key, item)?,
                "buffers" => job.buffers = file.table(&key, item)?,
                "textures" => job.textures = file.table(&key, item)?,
                "samplers" => job.samplers = file.table(&key, item)?,
                "expect" => job.expect = file.table(&key, item)?,
                "tolerance" => job.tolerance = Some(scalar(key, item)?),
                "save" => job.save = file.table(&key, item)?,
                "pass" => job.passes = file.passes(&key, item)?,
                name if PASS_KEYS.contains(&name) => {
                    return Err(key.error(format!("`{name}` belongs under a `[[pass]]` line")));
                }
                name => {
                    let known = JOB_KEYS.iter().chain(others).copied();
                    return Err(key.unknown("a job has no key", name, known));
                }
            }
        }
        if job.passes.is_empty() {
            let why = "the job has no pass. Add a `[[pass]]` line, with `groups = 1` under it.";
            return Err(file.entry("pass", 0..0).error(why));
        }
        Ok(job)
    }
}

impl Key {
    /// The top-level keys of a file, in the order written.
    pub fn all(path: &Path, text: &str) -> Result<Vec<Self>> {
        let file = File { path, text };
        let top = DeTable::parse(text).map_err(|error| file.not_toml(&error))?.into_inner();
        Self::of_table(file, &top)
    }

    fn of_table(file: File, table: &DeTable) -> Result<Vec<Self>> {
        file.keys(table)?.into_iter().map(|(key, item)| Self::new(file, key, item)).collect()
    }

    fn new(file: File, key: Entry, item: &Item) -> Result<Self> {
        let table = item.get_ref().as_table().map(|it| Self::of_table(file, it)).transpose()?;
        let of_item = |item: &Item| Self::new(file, file.entry(&key.name, item.span()), item);
        let items = item.get_ref().as_array().map(|all| all.iter().map(of_item).collect());
        let items = items.transpose()?;
        let entries = table.is_some().then(|| file.table(&key, item));
        Ok(Self { entry: scalar(key.clone(), item).unwrap_or(key), table, entries, items })
    }
}

fn check_format(format: &Entry) -> Result<()> {
    match format.value.parse() {
        Ok(FORMAT) => Ok(()),
        Ok(newer @ 2..) => Err(format.error(format!(
            "this job has format {newer}, and this release reads format {FORMAT}. Update gpu-course."
        ))),
        _ => Err(format.error(format!("write `format = {FORMAT}`"))),
    }
}

#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

impl File<'_> {
    /// An entry at `span`, with no value yet.
    fn entry(self, name: &str, span: Range<usize>) -> Entry {
        Entry { at: Location::within(self.path, self.text, span), ..Entry::new(name, "") }
    }

    fn not_toml(self, error: &toml::de::Error) -> Error {
        let entry = self.entry("", error.span().unwrap_or_default());
        let line = entry.at.as_ref().map_or("", |at| &at.text);
        let advice = match line {
            _ if line.contains(['\u{201c}', '\u{201d}', '\u{201e}', '\u{2018}', '\u{2019}']) => {
                " Use plain quotes (\"), and not the curly ones of a word processor."
            }
            _ if line.contains(['\u{a0}', '\u{200b}', '\u{3000}']) => {
                " The line has an unusual or invisible space, so type it again."
            }
            _ if line.contains('\\') => " Write a path with `/`, or between single quotes.",
            _ if line.trim() == "[pass]" => " Write `[[pass]]`, with two pairs of brackets.",
            _ if error.message().contains("duplicate") => "",
            _ if line.contains('=') && !line.contains(['"', '\'']) => {
                " Put text and formulas between quotes."
            }
            _ => "",
        };
        entry.error(format!("this is not valid TOML: {}.{advice}", error.message().trim_end()))
    }

    /// The keys of a table, in the order written.
    fn keys<'t, 'i>(self, table: &'t DeTable<'i>) -> Result<Vec<(Entry, &'t Item<'i>)>> {
        let mut all: Vec<_> = table.iter().collect();
        all.sort_by_key(|(key, _)| key.span().start);
        if let Some((key, _)) = all.get(ENTRIES) {
            return Err(too_many(&self.entry(key.get_ref(), key.span())));
        }
        Ok(all
            .into_iter()
            .map(|(key, item)| (self.entry(key.get_ref(), key.span()), item))
            .collect())
    }

    /// The entries of a table. `params.n = 1`, which TOML makes a table, is the entry `params.n`.
    fn table(self, key: &Entry, item: &Item) -> Result<Vec<Entry>> {
        let table = item.get_ref().as_table().ok_or_else(|| {
            key.error(format!("write `{} = {{ NAME = VALUE }}`, or make it a table", key.name))
        })?;
        let mut all = Vec::new();
        for (key, item) in self.keys(table)? {
            if item.get_ref().is_table() {
                let path = |it: Entry| Entry { name: format!("{}.{}", key.name, it.name), ..it };
                all.extend(self.table(&key, item)?.into_iter().map(path));
            } else {
                all.push(scalar(key, item)?);
            }
        }
        all.get(ENTRIES).map(too_many).map_or(Ok(all), Err)
    }

    /// A string, or a list of them.
    fn strings(self, key: &Entry, item: &Item) -> Result<Vec<Entry>> {
        match item.get_ref().as_array() {
            Some(items) if items.len() > ENTRIES => Err(too_many(key)),
            Some(items) => {
                items.iter().map(|it| string(self.entry(&key.name, it.span()), it)).collect()
            }
            None => Ok(vec![string(key.clone(), item)?]),
        }
    }

    /// A list of `NAME=VALUE`, or a table.
    fn defines(self, key: Entry, item: &Item) -> Result<Vec<Entry>> {
        if !item.get_ref().is_table() {
            return self.strings(&key, item);
        }
        let joined = |it: Entry| Entry { value: format!("{}={}", it.name, it.value), ..it };
        Ok(self.table(&key, item)?.into_iter().map(joined).collect())
    }

    fn passes(self, key: &Entry, item: &Item) -> Result<Vec<PassEntry>> {
        let wrong = || key.error("write `[[pass]]`, with two pairs of brackets, above each pass");
        let items = item.get_ref().as_array().ok_or_else(wrong)?;
        if items.len() > ENTRIES {
            return Err(too_many(key));
        }
        let pass = |item: &Item| {
            self.pass(self.entry("pass", item.span()), item.get_ref().as_table().ok_or_else(wrong)?)
        };
        items.iter().map(pass).collect()
    }

    fn pass(self, heading: Entry, table: &DeTable) -> Result<PassEntry> {
        let (mut shader, mut entry, mut grid, mut when, mut repeat) =
            (None, None, None, None, None);
        let (mut define, mut set, mut bind, mut swaps) = Default::default();
        for (key, item) in self.keys(table)? {
            match key.name.as_str() {
                "shader" => shader = Some(string(key, item)?),
                "entry" => entry = Some(string(key, item)?),
                "define" => define = self.defines(key, item)?,
                "groups" | "invocations" | "indirect" if grid.is_some() => {
                    return Err(
                        key.error("give only one of `groups`, `invocations` and `indirect`")
                    );
                }
                "groups" | "invocations" => grid = Some(scalar(key, item)?),
                "indirect" => grid = Some(string(key, item)?),
                "when" => when = Some(scalar(key, item)?),
                "repeat" => repeat = Some(scalar(key, item)?),
                "set" => set = self.table(&key, item)?,
                "bind" => bind = self.table(&key, item)?,
                "swap" => swaps = self.swaps(&key, item)?,
                name if JOB_KEYS.contains(&name) => {
                    let why =
                        format!("`{name}` is for the whole job, so move it above every table");
                    return Err(key.error(why));
                }
                name => return Err(key.unknown("a pass has no key", name, PASS_KEYS)),
            }
        }
        let grid = grid.ok_or_else(|| {
            heading.error("this pass needs one of `groups`, `invocations` and `indirect`")
        })?;
        Ok(PassEntry { heading, shader, entry, define, grid, when, repeat, set, bind, swaps })
    }

    /// A pair of names, or a list of pairs.
    fn swaps(self, key: &Entry, item: &Item) -> Result<Vec<[Entry; 2]>> {
        let pairs = match item.get_ref().as_array() {
            Some(items) if items.len() > ENTRIES => return Err(too_many(key)),
            Some(items) if items.iter().all(|it| it.get_ref().is_array()) => items.iter().collect(),
            _ => vec![item],
        };
        let pair = |item| match <[Entry; 2]>::try_from(self.strings(key, item)?) {
            Ok([a, b]) if a.value != b.value => Ok([a, b]),
            _ => Err(key.error(
                "a swap is two different names, as in [\"now\", \"next\"], or a list of such pairs",
            )),
        };
        pairs.into_iter().map(pair).collect()
    }
}

fn too_many(key: &Entry) -> Error {
    key.error(format!("this is past the limit of {ENTRIES} entries in one table or list"))
}

fn string(key: Entry, item: &Item) -> Result<Entry> {
    match item.get_ref().as_str() {
        Some(text) => Ok(Entry { value: text.into(), ..key }),
        None => Err(key.error(format!("`{}` needs text between quotes", key.name))),
    }
}

/// A number, a boolean, a string, or an array of those.
fn scalar(key: Entry, item: &Item) -> Result<Entry> {
    fn text(item: &Item) -> Option<String> {
        Some(match item.get_ref() {
            DeValue::String(text) => text.trim().into(),
            DeValue::Integer(it) => i128::from_str_radix(it.as_str(), it.radix()).ok()?.to_string(),
            DeValue::Float(number) => number.as_str().into(),
            DeValue::Boolean(truth) => u8::from(*truth).to_string(),
            DeValue::Array(items) => items.iter().map(text).collect::<Option<Vec<_>>>()?.join(", "),
            DeValue::Datetime(_) | DeValue::Table(_) => return None,
        })
    }
    match text(item) {
        Some(value) => Ok(Entry { value, ..key }),
        None => Err(key.error(format!("`{}` needs a number, text or a list of them", key.name))),
    }
}
