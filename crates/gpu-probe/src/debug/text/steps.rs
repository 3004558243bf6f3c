//! Steps as rows: the line on the left, and its values on the right.

use std::collections::HashMap;
use std::sync::Arc;

use gpu_shader::Location;
use gpu_shader::plain_text::{ShowPath, counted};
use unicode_width::UnicodeWidthStr;

use crate::debug::{Named, Read, Source, Step, TRACE_LIMIT, Trace};
use crate::text::{CAUTION, MARGIN, STRONG, safe, wrap};

/// About how many steps of one invocation are shown.
const ROWS: usize = 70;
/// The most values that are shown as read, and as written, in one row.
const VALUES: usize = 12;
/// The most characters that are shown of a line.
const LINE: usize = 200;

/// The columns for some steps of a trace.
pub(super) struct Listing<'a> {
    trace: &'a Trace,
    number_width: usize,
    source_width: usize,
    width: usize,
}

/// A line without its indent and its comment.
pub(super) fn code(location: &Location) -> String {
    let text = location.text.trim();
    let code = text.split_once("//").map(|(code, _)| code).filter(|code| !code.contains('"'));
    safe(&code.unwrap_or(text).trim_end().chars().take(LINE).collect::<String>())
}

impl<'a> Listing<'a> {
    pub fn new(trace: &'a Trace, shown: impl Iterator<Item = usize>, width: usize) -> Self {
        let mut listing = Self { trace, number_width: 4, source_width: 0, width };
        for step in shown.map(|index| &trace.steps[index]) {
            listing.number_width = listing.number_width.max(listing.number(step).width());
            let own = Some(code(&step.location).width()).filter(|&own| own <= width * 2 / 5);
            listing.source_width = listing.source_width.max(own.unwrap_or(0));
        }
        listing
    }

    fn number(&self, step: &Step) -> String {
        let file = self.trace.labels[step.pass].other_file(&step.location);
        let name = file.and_then(|file| file.file_name()).map(|name| format!("{}:", name.shown()));
        safe(&format!("{}{}", name.unwrap_or_default(), step.location.line))
    }

    /// A remark between two rows.
    pub fn remark(&self, text: &str) -> String {
        let indent = " ".repeat(self.number_width + 3);
        wrap(
            text,
            &format!("{MARGIN}{:>1$}{MARGIN:#}   ", "...", self.number_width),
            &indent,
            self.width,
        )
    }

    pub fn row(&self, step: &Step) -> String {
        let (code, number_width) = (code(&step.location), self.number_width);
        let start = format!("{MARGIN}{:>number_width$} |{MARGIN:#} {code}", self.number(step));
        let indent = " ".repeat(number_width + 3 + self.source_width + 2);
        let rule =
            format!("{MARGIN}{:>number_width$} |{MARGIN:#}{}", "", &indent[number_width + 2..]);
        let lines = |text: &str, first: &str| {
            wrap(text, &indent, &indent, self.width).lines().enumerate().fold(
                String::new(),
                |out, (at, line)| {
                    out + if at == 0 { first } else { &rule }
                        + line.get(indent.len()..).unwrap_or("")
                        + "\n"
                },
            )
        };
        let mut out = match (self.values(step), self.source_width.checked_sub(code.width())) {
            (values, _) if values.is_empty() => start + "\n",
            (values, Some(room)) => lines(&values, &(start + &" ".repeat(room + 2))),
            (values, None) => start + "\n" + &lines(&values, &rule),
        };
        // A line breaks between two values, and never inside one.
        out = out.replace('\u{a0}', " ");
        out.extend(
            step.prints.iter().take(VALUES).map(|text| lines(&format!("prints: {text}"), &rule)),
        );
        let marked = format!("{rule}{CAUTION}!{CAUTION:#} ");
        out.extend(step.marks.iter().take(4).map(|mark| lines(mark, &marked)));
        out
    }

    fn values(&self, step: &Step) -> String {
        let written = step.writes.iter().map(|write| match write.memory {
            Some(memory) if memory.out_of_bounds => {
                format!("{} (out of bounds)", assignment(write))
            }
            _ => assignment(write),
        });
        let results = list(written.chain(step.condition.map(|condition| condition.to_string())));
        let reads =
            list(step.reads.iter().map(|read| assignment(&read.value) + &self.whence(step, read)));
        match (results.as_str(), reads.as_str()) {
            (_, "") => results,
            ("", _) => format!("with {reads}"),
            _ => format!("{results}  from {reads}"),
        }
    }

    /// Where a value came from, unless it is plain to see.
    fn whence(&self, step: &Step, read: &Read) -> String {
        let writer = |source: &Source| match *source {
            Source::Step(index) => {
                Some((self.trace.steps[index].pass, self.trace.steps[index].invocation))
            }
            Source::Unrecorded { pass, invocation, .. } => Some((pass, invocation)),
            _ => None,
        };
        let mut others = read.sources.iter().filter_map(writer).collect::<Vec<_>>();
        others.retain(|&other| other != (step.pass, step.invocation));
        others.dedup();
        let text = match others[..] {
            _ if read.sources.contains(&Source::OutOfBounds) => "out of bounds".into(),
            _ if read.sources == [Source::Unset] => "never written".into(),
            [] => return String::new(),
            [(pass, invocation)] => {
                let label = &self.trace.labels[pass];
                let dispatch =
                    (pass != step.pass).then(|| format!(" in dispatch {}", label.number));
                format!(
                    "by invocation {}{}",
                    label.id(invocation.global),
                    dispatch.unwrap_or_default()
                )
            }
            _ => format!("by {} other invocations", others.len()),
        };
        format!(" ({})", text.replace(' ', "\u{a0}"))
    }
}

fn assignment(Named { name, data, .. }: &Named) -> String {
    let text = format!("{name} = {data}");
    if text.len() < 48 { text.replace(' ', "\u{a0}") } else { text }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    if let Some(more @ 2..) = items.len().checked_sub(VALUES) {
        items.splice(VALUES.., [format!("and {more} more")]);
    }
    items.join(", ")
}

/// The steps of one invocation. If they are many, only the first and last few of each line are
/// shown, which folds every loop and keeps a line that runs rarely.
pub(super) fn folded(trace: &Trace, width: usize) -> String {
    let key = |step: &Step| (step.location.line, step.location.file.clone());
    let (mut totals, mut marked) = (HashMap::new(), HashMap::new());
    let mut ranks = Vec::new();
    let mut keys: HashMap<*const Location, usize> = HashMap::new();
    let mut lines = HashMap::new();
    for step in &trace.steps {
        let next = lines.len();
        let line = *keys
            .entry(Arc::as_ptr(&step.location))
            .or_insert_with(|| *lines.entry(key(step)).or_insert(next));
        let counted = |counts: &mut HashMap<usize, usize>| {
            *counts.entry(line).and_modify(|it| *it += 1).or_insert(1)
        };
        let is_first_mark = !step.marks.is_empty() && counted(&mut marked) == 1;
        ranks.push((line, counted(&mut totals), is_first_mark));
    }
    let rows = |each: usize| totals.values().map(|&total| total.min(2 * each)).sum::<usize>();
    let each = (2..=ROWS).take_while(|&each| each == 2 || rows(each) <= ROWS).last().unwrap_or(2);
    // A long loop is shown by its first and last three rounds at most.
    let each = if rows(each) < ranks.len() { each.min(3) } else { each };
    let is_shown = |&index: &usize| {
        let (line, rank, is_first_mark) = ranks[index];
        is_first_mark || rank <= each || rank + each > totals[&line] && !trace.is_cut
    };
    let shown: Vec<_> = (0..ranks.len()).filter(is_shown).collect();
    let listing = Listing::new(trace, shown.iter().copied(), width);
    let (mut out, mut next, mut pass) = (String::new(), 0, None);
    for index in shown {
        let step = &trace.steps[index];
        if index > next {
            out += &listing.remark(&left_out(&trace.steps[next..index]));
        }
        let title = &trace.labels[step.pass].title;
        if pass.replace(step.pass) != Some(step.pass) && !title.is_empty() {
            out += &format!("{STRONG}In {}{STRONG:#}\n", safe(title));
        }
        out += &listing.row(step);
        next = index + 1;
    }
    if next < trace.steps.len() {
        out += &listing.remark(&left_out(&trace.steps[next..]));
    }
    if trace.is_cut {
        out += &listing.remark(&format!(
            "The trace ends here. The kernel does not end, or has more than {TRACE_LIMIT} reads and writes."
        ));
    } else if trace.steps.is_empty() {
        out += &listing.remark("It ran no line.");
    }
    out
}

fn left_out(steps: &[Step]) -> String {
    let lines = steps.iter().map(|step| step.location.line);
    let lines = match (lines.clone().min().unwrap_or(0), lines.max().unwrap_or(0)) {
        (first, last) if first == last => format!("line {first}"),
        (first, last) => format!("lines {first} to {last}"),
    };
    format!("{} left out, on {lines}", counted(steps.len() as u64, "step"))
}
