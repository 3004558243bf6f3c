//! What `--trace` names: an invocation or an element.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Error, Label};
use crate::{Form, Job, list, nearest, position};

/// An invocation such as `3` or `2,1`, or an element such as `y[3]`. With `@2` after it, it is that
/// invocation in dispatch 2 alone, or that element as dispatch 2 leaves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The name of an element's resource.
    pub(super) resource: Option<String>,
    pub(super) numbers: Vec<u32>,
    /// Counted from 1.
    pub(super) dispatch: Option<usize>,
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| {
            Error::Target(
                "write an invocation's global id, as in 3 or 2,1, or an element, as in 'y[3]'. \
                 Ids and indices are whole numbers from 0"
                    .into(),
            )
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = self.numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        match &self.resource {
            Some(name) if numbers.is_empty() => write!(formatter, "{name}")?,
            Some(name) => write!(formatter, "{name}[{numbers}]")?,
            None => write!(formatter, "{numbers}")?,
        }
        self.dispatch.map_or(Ok(()), |dispatch| write!(formatter, "@{dispatch}"))
    }
}

impl Target {
    /// The element that holds one of those that a job's resource is compared in, if any does.
    pub(super) fn element(
        job: &Job,
        (resource, index): (usize, usize),
        as_declared: bool,
    ) -> Option<Self> {
        let Elements { start, stride, grid: [width, height, depth] } =
            Elements::of(job, resource, as_declared);
        let resource = &job.resources[resource];
        let index = (resource.offsets(index).start as u32).checked_sub(start)? / stride;
        let numbers = match resource.width {
            None => vec![index],
            Some(_) if depth > 1 => position(index, [width, height, depth]).into(),
            Some(_) => vec![index % width, index / width],
        };
        Some(Self { resource: Some(resource.name.into()), numbers, dispatch: None })
    }

    /// The invocation with this global id.
    pub(super) fn of_invocation(id: [u32; 3], dispatch: Option<usize>) -> Self {
        let axes = id.iter().rposition(|&number| number > 0).unwrap_or(0);
        Self { resource: None, numbers: id[..=axes].into(), dispatch }
    }

    fn parse(text: &str) -> Option<Self> {
        // Windows's command prompt leaves single quotes in an argument.
        let text = text.trim().trim_matches('\'');
        let (text, dispatch) = match text.split_once('@') {
            Some((text, dispatch)) => (text.trim(), Some(dispatch.trim().parse().ok()?)),
            None => (text, None),
        };
        let is_element = text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let end = if is_element { text.find(['[', '(']).unwrap_or(text.len()) } else { 0 };
        let (name, rest) = text.split_at(end);
        let inner = [('[', ']'), ('(', ')')]
            .into_iter()
            .find_map(|(open, close)| rest.strip_prefix(open)?.strip_suffix(close));
        let numbers: Vec<u32> = match inner.unwrap_or(rest) {
            "" if is_element && inner.is_none() => Vec::new(),
            list => list.split(',').map(|it| it.trim().parse().ok()).collect::<Option<_>>()?,
        };
        let resource = is_element.then(|| name.trim().to_owned());
        (numbers.len() <= 3).then_some(Self { resource, numbers, dispatch })
    }

    /// The global id, and the passes that have such an invocation.
    pub(super) fn invocation(&self, labels: &[Label]) -> Result<([u32; 3], Vec<usize>), Error> {
        let id = [0, 1, 2].map(|axis| self.numbers.get(axis).copied().unwrap_or(0));
        let is_meant = |&pass: &usize| self.dispatch.is_none_or(|it| it == labels[pass].number);
        let meant = (0..labels.len()).filter(is_meant);
        let has_it = |&pass: &usize| (0..3).all(|axis| id[axis] < labels[pass].size[axis]);
        let passes: Vec<_> = meant.clone().filter(has_it).collect();
        if !passes.is_empty() {
            return Ok((id, passes));
        }
        let sizes = meant.map(|pass| labels[pass].size);
        let largest = sizes.max_by_key(|size| size.map(u64::from).iter().product::<u64>());
        let name = Self { dispatch: None, ..self.clone() };
        Err(Error::Target(match largest.filter(|size| !size.contains(&0)) {
            Some(size) => format!("there is no invocation {name}. The ids go {}", range(size)),
            None => format!("there is no invocation {name}, because none ran"),
        }))
    }

    /// The resource and the offsets of the element. With `as_declared`, a buffer's elements are
    /// those of the kernel's array, and not those in which the job compares it.
    pub(super) fn place(&self, job: &Job, as_declared: bool) -> Result<(usize, Range<i64>), Error> {
        let name = self.resource.as_deref().unwrap_or_default();
        let mut bound = job.passes.iter().rev().flat_map(|pass| pass.bound());
        let own = job.resources.iter().position(|resource| resource.name == name);
        let index = own.or_else(|| Some(bound.find(|(declared, _)| declared.is_named(name))?.1));
        let has_elements = |index: &usize| !matches!(job.resources[*index].form, Form::Sampler(..));
        let Some(index) = index.filter(has_elements) else {
            let all =
                (0..job.resources.len()).filter(has_elements).map(|it| job.resources[it].name);
            let all = all.filter(|name| !name.contains(' '));
            let guess = nearest(name, all.clone()).map(|it| format!(" Did you mean `{it}`?"));
            return Err(Error::Target(format!(
                "there is no buffer or texture `{name}`. You can trace {}.{}",
                list(all),
                guess.unwrap_or_default()
            )));
        };
        let Elements { start, stride, grid } = Elements::of(job, index, as_declared);
        let count = grid.iter().product();
        let size = if self.numbers.len() > 1 { grid } else { [count, 1, 1] };
        let at = [0, 1, 2].map(|axis| self.numbers.get(axis).copied().unwrap_or(0));
        let named = Self { dispatch: None, ..self.clone() };
        if count == 0 {
            return Err(Error::Target(format!("there is no `{named}`, because `{name}` is empty")));
        } else if self.numbers.is_empty() && count > 1 {
            let range = range(grid);
            return Err(Error::Target(format!(
                "name one element, as in '{name}[0]'. The indices go {range}"
            )));
        } else if (0..3).any(|axis| at[axis] >= size[axis]) {
            return Err(Error::Target(format!(
                "there is no `{named}`. The indices go {}",
                range(size)
            )));
        }
        let element = i64::from((at[2] * size[1] + at[1]) * size[0] + at[0]);
        let first = i64::from(start) + element * i64::from(stride);
        Ok((index, first..first + i64::from(stride)))
    }
}

/// How a resource is divided into elements.
struct Elements {
    /// The offset of the first, and from one to the next.
    start: u32,
    stride: u32,
    /// How many there are along each axis.
    grid: [u32; 3],
}

impl Elements {
    fn of(job: &Job, index: usize, as_declared: bool) -> Self {
        let resource = &job.resources[index];
        let mut bound = job.passes.iter().rev().flat_map(|pass| pass.bound());
        let declared = bound.find(|&(_, to)| to == index).and_then(|(it, _)| it.layout());
        let (start, stride) = match (resource.form, declared.filter(|_| as_declared)) {
            (Form::Texture(_), _) => (0, 1),
            (_, Some(layout)) => crate::value::array_in(layout)
                .map_or((0, resource.stride.min(4) as u32), |(start, _, stride)| (start, stride)),
            (_, None) => (0, resource.stride as u32),
        };
        let count = (resource.contents.len() as u32).saturating_sub(start) / stride;
        let grid = match (resource.form, resource.width) {
            (Form::Texture(shape), _) => shape.size,
            (_, Some(width)) => [width, count / width.max(1), 1],
            _ => [count, 1, 1],
        };
        Self { start, stride, grid }
    }
}

/// Such as `from 0,0 to 7,3`.
fn range(size: [u32; 3]) -> String {
    let axes = &size[..=size.iter().rposition(|&length| length > 1).unwrap_or(0)];
    let last: Vec<_> = axes.iter().map(|length| (length - 1).to_string()).collect();
    format!("from {} to {}", vec!["0"; axes.len()].join(","), last.join(","))
}
