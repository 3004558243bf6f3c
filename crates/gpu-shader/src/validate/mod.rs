//! Runs naga's validator, and words what it finds in the student's terms.

mod advice;
mod print;

pub(crate) use advice::{ATOMIC, CONVERT, READ_ONLY, UNIFORM_LAYOUT, WIDTHS};
use naga::valid::{
    Capabilities, FunctionInfo, ModuleInfo, ValidationError, ValidationFlags, Validator,
};
use naga::{Block, Module, Span, Statement, WithSpan};

use crate::source_map::SourceMap;
use crate::{Error, limits};

/// Validates with every capability: what a device lacks is for that device to say.
pub(crate) fn validate(module: &Module, map: &SourceMap) -> Result<ModuleInfo, Error> {
    for function in functions(module) {
        if let Some(span) = deepest(&function.body, 0) {
            return Err(Error::too_deep(limits::NESTING).at(map.locate(span), ""));
        }
    }
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(|error| {
        print::bad_argument(&error, module, map).unwrap_or_else(|| explain(&error, map))
    })
}

pub(crate) fn functions(module: &Module) -> impl Iterator<Item = &naga::Function> {
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    module.functions.iter().map(|(_, function)| function).chain(entry_points)
}

pub(crate) fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut naga::Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// The facts about each of [`functions`].
pub(crate) fn infos<'a>(module: &Module, info: &'a ModuleInfo) -> Vec<&'a FunctionInfo> {
    let entry_points = (0..module.entry_points.len()).map(|index| info.get_entry_point(index));
    module.functions.iter().map(|(handle, _)| &info[handle]).chain(entry_points).collect()
}

/// The blocks directly inside a statement.
pub(crate) fn blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    }
}

/// Every statement of a function, at any depth. Those of a block come before those within them.
pub fn statements(function: &naga::Function) -> Vec<(&naga::Statement, naga::Span)> {
    let (mut all, mut waiting) = (Vec::new(), vec![&function.body]);
    while let Some(block) = waiting.pop() {
        for (statement, &span) in block.span_iter() {
            all.push((statement, span));
            waiting.extend(blocks(statement));
        }
    }
    all
}

/// Visits a block and all those inside it, the inner ones first.
pub(crate) fn each_block(block: &mut Block, visit: &mut dyn FnMut(&mut Block)) {
    for statement in block.iter_mut() {
        let inner = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => {
                cases.iter_mut().map(|case| &mut case.body).collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| each_block(inner, visit));
    }
    visit(block);
}

/// A statement past the limit on nesting. wgpu will recurse as deep, on its caller's stack.
fn deepest(block: &Block, depth: usize) -> Option<Span> {
    block.span_iter().find_map(|(statement, &span)| {
        if depth > limits::NESTING {
            return Some(span);
        }
        blocks(statement).into_iter().find_map(|inner| deepest(inner, depth + 1))
    })
}

/// naga nests its causes and its spans from the outside in, so the last of each is the telling one.
fn explain(error: &WithSpan<ValidationError>, map: &SourceMap) -> Error {
    let first: &dyn std::error::Error = error.as_inner();
    let causes: Vec<_> = std::iter::successors(Some(first), |cause| cause.source())
        .map(ToString::to_string)
        .collect();
    let mut message = plain_types(causes.last().map_or("", String::as_str));
    if let Some(name) = causes
        .iter()
        .find(|cause| cause.starts_with("Global variable"))
        .and_then(|cause| cause.split('\'').nth(1))
    {
        message = format!("`{name}`: {message}");
    }
    let mut places = Vec::new();
    for (span, label) in error.spans() {
        let Some(place) = map.locate(*span) else {
            continue;
        };
        // A message names an expression by its handle, such as `[7]`, and so does its span's label.
        if let (Some(at), Some(code)) =
            (label.rfind("Expression ["), place.text.get(place.columns.clone()))
        {
            message = message.replace(&label[at + "Expression ".len()..], &format!("`{code}`"));
        }
        places.push(place);
    }
    if matches!(map, SourceMap::Lines { .. }) {
        return in_translation(&without_handles(&message), &causes.join(": ")).at(places.pop(), "");
    }
    let (message, help) = advice::on_validation(without_handles(&message), &causes.join(": "));
    Error::invalid(message, help).at(places.pop(), "")
}

/// glslang has checked the student's code, so most of what naga refuses is beyond the translation.
fn in_translation(message: &str, causes: &str) -> Error {
    if causes.contains("valid destination for a store") {
        return Error::invalid(
            READ_ONLY,
            "Check that you write to the output, and how it is declared.",
        );
    }
    if causes.contains("Accessing with index") {
        return Error::invalid(
            "this index is not one whole number",
            "For an invocation's id, write `id.x`.",
        );
    }
    if ["out of bounds", "by zero", "negative"].iter().any(|words| message.contains(words)) {
        return Error::invalid(message, "Check the constants on this line.");
    }
    Error::unsupported(format!("wgpu cannot run this: {message}"), "Write this line another way.")
}

/// naga prints types as Rust's `Debug` does.
fn plain_types(message: &str) -> String {
    let mut message = message.to_owned();
    for (kind, width, name) in [
        ("Float", 4, "f32"),
        ("Float", 2, "f16"),
        ("Uint", 4, "u32"),
        ("Sint", 4, "i32"),
        ("Bool", 1, "bool"),
    ] {
        let scalar = format!("Scalar {{ kind: {kind}, width: {width} }}");
        for (size, word) in (2..).zip(["Bi", "Tri", "Quad"]) {
            let vector = format!("Vector {{ size: {word}, scalar: {scalar} }}");
            message = message.replace(&vector, &format!("`vec{size}<{name}>`"));
        }
        for (side, word) in [(8, "Eight"), (16, "Sixteen")] {
            for role in ["A", "B", "C"] {
                let fields =
                    format!("columns: {word}, rows: {word}, scalar: {scalar}, role: {role}");
                let written = format!("`coop_mat{side}x{side}<{name}, {role}>`");
                message = message.replace(&format!("CooperativeMatrix {{ {fields} }}"), &written);
            }
        }
        for (from, to) in [("Scalar", format!("`{name}`")), ("Atomic", format!("`atomic<{name}>`"))]
        {
            message = message.replace(&format!("{from}({scalar})"), &to);
        }
    }
    for (start, name) in [("Array { base", "an array"), ("Struct { members", "a struct")] {
        while let Some(at) = message.find(start) {
            let mut depth = 0;
            let closes = |byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                byte == b'}' && depth == 0
            };
            let end = message[at..].bytes().position(closes).map_or(message.len(), |n| at + n + 1);
            message.replace_range(at..end, name);
        }
    }
    message
}

fn without_handles(message: &str) -> String {
    let is_handle = |word: &str| {
        let number = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}
