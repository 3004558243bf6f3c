//! Valid code that glslang refuses. It is unsupported, and must not be called a mistake.

use super::complaint::Complaint;
use crate::Error;
use crate::error::ANOTHER_WAY;
use crate::glslang::Dialect;
use crate::listing::{Code, HELPER, Listing};

/// The error for a complaint of glslang's about valid code.
pub(super) fn valid_code(
    complaint: &Complaint<'_>,
    code: &Code<'_>,
    listing: &Listing,
    dialect: Dialect,
) -> Option<Error> {
    let (word, (what, help)) = match dialect {
        Dialect::Hlsl if is_in_helper(complaint, code) => {
            ("", ("an operation in this declaration".into(), ANOTHER_WAY))
        }
        Dialect::Hlsl => {
            code.on_line(complaint.line).find_map(|at| Some((code.at(at), in_hlsl(code, at)?)))?
        }
        _ => (complaint.token, in_glsl(complaint, dialect)?),
    };
    let error = Error::not_supported(what, help);
    Some(error.at(listing.locate(complaint.line, &[word]), ""))
}

/// Whether the complaint is about code that we added.
fn is_in_helper(complaint: &Complaint<'_>, code: &Code<'_>) -> bool {
    let at = code.token_at(complaint.line, complaint.column).unwrap_or(0).min(code.tokens.len());
    let name = (0..at).rfind(|&name| code.depths[name] == 0 && code.is_word(name));
    name.is_some_and(|name| code.at(name).ends_with(HELPER) && code.depths.get(at) > Some(&0))
}

fn in_hlsl(code: &Code<'_>, at: usize) -> Option<(String, &'static str)> {
    let (word, next) = (code.at(at), code.at(at + 1));
    let is_member = || {
        code.enclosing(at).is_some_and(|open| {
            code.at(open) == "{" && matches!(code.at(open.wrapping_sub(2)), "struct" | "class")
        })
    };
    let is_field = || {
        let end = (at..code.tokens.len()).find(|&end| matches!(code.at(end), "(" | "=" | ";"));
        end.is_some_and(|end| code.at(end) != "(")
    };
    let (what, help) = match word {
        "template" if next == "<" => ("a template", "Write one function or struct for each type."),
        "enum" if code.is_word(at + 1) || next == "{" => {
            ("an `enum`", "Declare each value as a `static const uint`.")
        }
        "interface" if code.at(at + 2) == "{" => ("an `interface`", "Call the functions directly."),
        "operator" if is_member() && !is_field() => ("an overloaded operator", "Write a function."),
        "sizeof" if next == "(" => ("`sizeof`", "Write the number of bytes."),
        "using" if code.is_word(at + 1) => ("`using`", "Write a `typedef`, or the full name."),
        ":" if next.parse::<u8>().is_ok() && is_member() => {
            ("a bit field", "Keep the bits in a `uint`, and use shifts and masks.")
        }
        _ if is_other_width(word) => {
            ("a number of 8, 16 or 64 bits", "Use `float`, `int` or `uint`.")
        }
        _ if OTHER_RESOURCES.iter().any(|start| word.starts_with(start)) => {
            return Some((format!("`{word}`"), ANOTHER_WAY));
        }
        _ => return None,
    };
    Some((what.into(), help))
}

const OTHER_RESOURCES: [&str; 7] = [
    "RayQuery",
    "RayDesc",
    "RaytracingAccelerationStructure",
    "RasterizerOrdered",
    "FeedbackTexture",
    "ResourceDescriptorHeap",
    "SamplerDescriptorHeap",
];

/// Whether a word is a type such as `uint64_t` or `float16_t4`.
fn is_other_width(word: &str) -> bool {
    let width = ["float", "int", "uint"].iter().find_map(|kind| word.strip_prefix(kind));
    width.is_some_and(|width| ["8_t", "16_t", "64_t"].iter().any(|bits| width.starts_with(bits)))
}

/// glslang is GLSL's own reference, so only its target and its extensions set it apart.
fn in_glsl(complaint: &Complaint<'_>, dialect: Dialect) -> Option<(String, &'static str)> {
    let Complaint { token, reason, .. } = *complaint;
    if let Some(extension) = reason.strip_prefix("extension not supported: ") {
        let is_opengls = ["GL_ARB_", "GL_NV_", "GL_AMD_", "GL_INTEL_", "GL_OES_"]
            .iter()
            .any(|vendor| extension.starts_with(vendor));
        return (is_opengls && dialect == Dialect::OpenGl)
            .then(|| (format!("the extension {extension}"), ANOTHER_WAY));
    }
    let only_in_opengl =
        ["GLSL for Vulkan", "generating SPIR-V"].iter().any(|words| reason.contains(words));
    (dialect == Dialect::OpenGl && only_in_opengl || reason.contains("targeted SPIR-V version"))
        .then(|| (format!("`{token}`"), ANOTHER_WAY))
}
