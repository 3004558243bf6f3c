//! A named buffer, texture or sampler of a case.

use super::{Data, Form};

/// A resource that an answer finds by name.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its name in the task.
    pub name: &'static str,
    /// Other names that an answer may use for it.
    pub aliases: Vec<&'static str>,
    /// What it is to the device.
    pub form: Form,
    /// What it is to the task.
    pub role: Role,
    /// What it holds before the first dispatch.
    pub initial: Data,
    /// The CPU's result, for an output. It may be shorter than the resource.
    pub expected: Option<Data>,
    /// Items in a row, if it is a grid.
    pub width: Option<u32>,
    /// Whether its results may come in any order.
    pub any_order: bool,
    /// Whether its floats come from filtered sampling, and so are good to one level in 255.
    pub filtered: bool,
    /// Whether a host answer's values must all have been written by a kernel.
    pub from_kernel: bool,
}

/// What a [`Slot`] is to the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Given, and must be left as it was.
    Input,
    /// Poisoned beforehand, and compared afterwards.
    Output,
    /// Given, and compared afterwards.
    InPlace,
    /// There to be used, and not compared.
    Scratch,
}

impl Slot {
    /// A buffer that starts as `initial` and must end as `result`.
    pub fn new(name: &'static str, role: Role, initial: Data, result: Option<Data>) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            form: Form::Buffer,
            role,
            initial,
            expected: result,
            width: None,
            any_order: false,
            filtered: false,
            from_kernel: true,
        }
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// What it must hold at the end, if that is fixed.
    pub fn wanted(&self) -> Option<&Data> {
        match (self.role, self.form) {
            (_, Form::Sampler(..)) => None,
            (Role::Input, _) => Some(&self.initial),
            _ => self.expected.as_ref(),
        }
    }

    /// Where an item lies: `5`, or `(3, 1)` as column and row in a grid.
    pub fn place(&self, index: usize) -> String {
        match self.width {
            Some(width) => format!("({}, {})", index % width as usize, index / width as usize),
            None => index.to_string(),
        }
    }

    /// Says that element `index` of `got` is not that of `want`.
    pub(crate) fn difference(&self, index: usize, got: &Data, want: &Data) -> String {
        let (name, place) = (self.name, self.place(index));
        let element = match (self.width, want.len()) {
            (Some(_), _) => format!("`{name}` at {place}"),
            (None, 1) => format!("`{name}`"),
            (None, _) => format!("`{name}[{place}]`"),
        };
        format!("{element} is {}, but should be {}", got.describe(index), want.describe(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_element_among_several_has_an_index() {
        let slot = Slot::new("y", Role::Output, Data::new::<u32>(&[]), None);
        let say = |slot: &Slot, got: &[u32], want: &[u32]| {
            slot.difference(got.len() - 1, &Data::new(got), &Data::new(want))
        };
        assert_eq!(say(&slot, &[3], &[4]), "`y` is 3, but should be 4");
        assert_eq!(say(&slot, &[1, 3], &[1, 4]), "`y[1]` is 3, but should be 4");
        let grid = Slot { width: Some(1), ..slot };
        assert_eq!(say(&grid, &[1, 3], &[1, 4]), "`y` at (0, 1) is 3, but should be 4");
    }
}
