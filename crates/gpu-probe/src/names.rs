//! Names in messages: lists of them, and the one that a misspelling meant.

use gpu_shader::{Kernel, Language};
use gpu_sim::Variable;

/// The student's name for a part of a variable, such as `particles[2].mass`.
pub(crate) fn part(kernel: &Kernel, variable: &Variable, path: &str) -> String {
    if variable.global.is_some_and(|index| kernel.is_nameless_block(index))
        && let Some(member) = path.strip_prefix('.')
    {
        return member.into();
    }
    let own = variable.global.and_then(|index| kernel.variable_name(index));
    let name = own.unwrap_or(&variable.name);
    // The member of a block that is named after it would otherwise be named twice.
    let member = path.strip_prefix('.').and_then(|rest| rest.strip_prefix(name));
    let member = member.filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
    let is_block = kernel.language() != Language::Wgsl && !name.is_empty();
    format!("{name}{}", member.filter(|_| is_block).unwrap_or(path))
}

/// An id with as many axes as a dispatch of this size has.
pub fn id([x, y, z]: [u32; 3], size: [u32; 3]) -> String {
    match size {
        [_, _, depth] if depth > 1 => format!("({x}, {y}, {z})"),
        [_, height, _] if height > 1 => format!("({x}, {y})"),
        _ => x.to_string(),
    }
}

/// `a`, `b` and `c`, for a message.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "none".into(),
    }
}

/// The candidate most like `name`, if it is close enough to be a slip of the fingers.
pub fn nearest<'a>(name: &str, all: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let part = name.len() >= 3 && other.contains(&name);
        strsim::normalized_damerau_levenshtein(&name, &other).max(if part { 0.5 } else { 0.0 })
    };
    let scored = all.into_iter().map(|other| (likeness(other), other));
    let best = scored.filter(|(score, _)| *score >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, other)| other)
}

/// The position of item `index` in a grid of this size, with x counting fastest.
pub fn position(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

/// A size with only the axes that it uses: `64`, `8 x 8` or `4 x 4 x 4`.
pub fn size([x, y, z]: [u32; 3]) -> String {
    match (y, z) {
        (1, 1) => x.to_string(),
        (_, 1) => format!("{x} x {y}"),
        _ => format!("{x} x {y} x {z}"),
    }
}
