//! HLSL, with Unity's pragmas and the spellings that its compiler takes and glslang does not.

use super::advice::first_complaint;
use super::code::{Code, Edit};
use super::listing::{Line, Listing};
use super::{Variant, check_count};
use crate::Error;
use crate::glslang::Dialect;

/// What Unity defines for every compute shader.
const PREDEFINED: [&str; 3] = ["SHADER_API_D3D11 1", "SHADER_STAGE_COMPUTE 1", "SHADER_TARGET 50"];

/// One variant for each `#pragma kernel`, or else for each function with `[numthreads]`.
pub(super) fn variants(mut listing: Listing, needs_pragma: bool) -> Result<Vec<Variant>, Error> {
    let mut shared: Vec<_> = PREDEFINED.map(String::from).into();
    let mut kernels: Vec<(String, Vec<String>)> = Vec::new();
    for line in &mut listing.lines {
        let Some(("pragma", rest)) = line.directive() else { continue };
        let mut words = rest.split_whitespace().map(|word| word.trim_end_matches(';'));
        match words.next().unwrap_or_default() {
            "kernel" => {
                let Some(name) = words.next() else {
                    let error = Error::invalid(
                        "`#pragma kernel` names no function",
                        "Write `#pragma kernel CSMain`.",
                    );
                    return Err(error.at(line.locate(&[]), ""));
                };
                kernels.push((
                    name.into(),
                    words.filter(|word| !word.is_empty()).map(define).collect(),
                ));
            }
            // With no keyword enabled, Unity picks the first of each set.
            set if set.starts_with("multi_compile") => {
                shared.extend(words.next().filter(|word| word.contains(|c| c != '_')).map(define));
            }
            pragma if pragma.starts_with("pack_matrix") => continue,
            _ => {}
        }
        line.code.clear();
    }
    if kernels.is_empty() {
        kernels = unlisted_kernels(&listing, needs_pragma)?
            .into_iter()
            .map(|name| (name, Vec::new()))
            .collect();
    }
    check_count(kernels.len())?;
    let variant = |(name, own): (String, Vec<String>)| {
        let mut listing = listing.clone();
        listing.lines.splice(
            ..0,
            shared.iter().chain(&own).map(|define| Line::added(format!("#define {define}"))),
        );
        // The pragma may rename its function with a define of the same name.
        Variant { entry: name.clone(), name, dialect: Dialect::Hlsl, listing }
    };
    Ok(kernels.into_iter().map(variant).collect())
}

fn define(word: &str) -> String {
    let (name, value) = word.split_once('=').unwrap_or((word, "1"));
    format!("{name} {value}")
}

fn unlisted_kernels(listing: &Listing, needs_pragma: bool) -> Result<Vec<String>, Error> {
    let text = listing.text();
    let code = Code::new(&text);
    let found = entry_points(&code);
    match found.first() {
        None => Err(Error::invalid(
            "the shader has no compute kernel",
            "Put `[numthreads(64, 1, 1)]` before the function that the GPU should run, and name it in `#pragma kernel`.",
        )),
        Some(&at) if needs_pragma => Err(Error::invalid(
            "no `#pragma kernel` line names a kernel",
            format!("Add `#pragma kernel {}` at the top of the file.", code.at(at)),
        )
        .at(listing.locate(code.line(at), &[code.at(at)]), "")),
        Some(_) => {
            let mut names: Vec<_> = found.iter().map(|&at| code.at(at).to_owned()).collect();
            names.dedup();
            Ok(names)
        }
    }
}

/// The name of each function that has `[numthreads]`.
pub(super) fn entry_points(code: &Code<'_>) -> Vec<usize> {
    let attributes = (0..code.tokens.len()).filter(|&at| is_numthreads(code, at));
    let name = |at| {
        (at..code.tokens.len())
            .find(|&name| code.depths[name] == 0 && code.is_word(name) && code.at(name + 1) == "(")
    };
    attributes.filter_map(name).collect()
}

pub(super) fn is_numthreads(code: &Code<'_>, at: usize) -> bool {
    code.before(at) == "["
        && code.at(at).eq_ignore_ascii_case("numthreads")
        && code.depths[at] == 1
        && (code.at(at + 1) == "(" || !code.is_word(at.wrapping_sub(2)))
}

/// Respells what glslang lacks.
pub(super) fn edits(code: &Code<'_>) -> Vec<Edit> {
    (0..code.tokens.len()).filter_map(|at| edit(code, at)).collect()
}

fn edit(code: &Code<'_>, at: usize) -> Option<Edit> {
    let (word, next) = (code.at(at), code.at(at + 1));
    let replace = |count: usize, text: &str| Some((at..at + count, text.to_owned()));
    match word {
        "unsigned"
            if next.starts_with("int")
                && next[3..].chars().all(|c| c.is_ascii_digit() || c == 'x') =>
        {
            replace(2, &format!("u{next}"))
        }
        "unsigned" => replace(1, "uint"),
        "unorm" | "snorm" if code.is_word(at + 1) => replace(1, ""),
        // A typed buffer's format is the host's choice, and here it is always the element's own.
        "Buffer" if next == "<" => replace(1, "StructuredBuffer"),
        "RWBuffer" if next == "<" => replace(1, "RWStructuredBuffer"),
        "fixed2" | "fixed3" | "fixed4" => replace(1, &word.replace("fixed", "float")),
        "fixed" if code.is_word(at + 1) => replace(1, "float"),
        _ => None,
    }
}

/// Ends the name of a parameter that the kernel has a copy of.
pub(crate) const GIVEN: &str = "__given";

/// Edits that answer glslang's first complaint, where Unity would have made none.
pub(super) fn mends(code: &Code<'_>, log: &str) -> Vec<Edit> {
    let Some(complaint) = first_complaint(log) else { return Vec::new() };
    let on_line = code.on_line(complaint.line);
    if complaint.reason.contains("can't modify a uniform") {
        return on_line.flat_map(|at| own_copy(code, code.at(at))).flatten().collect();
    }
    Vec::new()
}

/// Unity lets a kernel assign to a plain global, and gives each invocation its own copy.
fn own_copy(code: &Code<'_>, name: &str) -> Option<[Edit; 2]> {
    let at = code.declaration(name).filter(|&at| code.depths[at] == 0 && code.is_word(at))?;
    let words = code.declared_as(name);
    let is_parameter = matches!(code.at(at + 1), ";" | "," | "=" | "[")
        && !words.iter().any(|word| ["static", "const", "groupshared", "<"].contains(word));
    let ty = words.iter().rfind(|word| **word != "uniform").filter(|ty| {
        is_parameter && !ty.contains("Buffer") && !ty.contains("Sampler") && !ty.contains("Texture")
    })?;
    let size = if code.at(at + 1) == "[" {
        code.source(at + 1..code.close(at + 1) + 1)
    } else {
        String::new()
    };
    let end = (at..code.tokens.len()).find(|&end| code.at(end) == ";")? + 1;
    Some([
        (at..at + 1, format!("{name}{GIVEN}")),
        (end..end, format!("static {ty} {name}{size} = {name}{GIVEN}; ")),
    ])
}
