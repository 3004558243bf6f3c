//! Says what kind of file this is, and words glslang's errors for a beginner.

use super::complaint::{Complaint, first_complaint};
use super::{beyond, typos};
use crate::glslang::{Dialect, MISSING};
use crate::listing::{Code, Listing};
use crate::text::{File, Token, nearest, tokens};
use crate::{Error, Language, Wording};

/// The first token that shows some code to be GLSL, and the first that shows it to be HLSL.
fn signs_of_language(tokens: &[Token<'_>]) -> (Option<usize>, Option<usize>) {
    let find = |words: &[&str]| position(tokens, words);
    (
        find(&["#", "version"]).or(find(&["#", "[", "compute"])),
        find(&["#", "pragma", "kernel"]).or(find(&["[", "numthreads"])),
    )
}

fn position(tokens: &[Token<'_>], words: &[&str]) -> Option<usize> {
    tokens
        .windows(words.len())
        .position(|run| run.iter().map(|token| token.text).eq(words.iter().copied()))
}

/// The language of a file whose name says `named`. For Vulkan, `.comp` names only the stage.
pub(crate) fn language_of(file: &File, named: Language) -> Language {
    let is_comp = file.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("comp"));
    if named == Language::Glsl
        && is_comp
        && matches!(signs_of_language(&tokens(&file.code)), (None, Some(_)))
    {
        return Language::Hlsl;
    }
    named
}

/// Refuses the files that people mistake for a compute shader.
pub(super) fn check_kind_of_file(file: &File, language: Language) -> Result<(), Error> {
    let tokens = tokens(&file.code);
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let find = |words: &[&str]| position(&tokens, words);
    let any = |words: &[&str]| {
        tokens
            .iter()
            .position(|token| words.iter().any(|word| word.eq_ignore_ascii_case(token.text)))
    };
    let refuse = |at: usize, what: &str, help: &str| {
        Err(Error::invalid(what, help).at(file.locate(tokens[at].range()), ""))
    };
    let needed = match language {
        Language::Hlsl => {
            "A compute shader is needed: `#pragma kernel CSMain`, and `[numthreads(64, 1, 1)]` before that function. In Unity, choose Create > Shader > Compute Shader."
        }
        _ => {
            "A compute shader is needed: `#version 450`, `layout(local_size_x = 64) in;` and `void main()`. For Godot, put `#[compute]` first and end the name with .glsl."
        }
    };
    if text(0) == "shader_type" {
        return refuse(
            0,
            "this is Godot's own shading language (`shader_type`), which has no compute shaders",
            needed,
        );
    }
    if text(0) == "Shader" && text(1).starts_with('"') {
        return refuse(0, "this is ShaderLab, which describes a Unity material", needed);
    }
    let (glsl, hlsl) = signs_of_language(&tokens);
    match (language, glsl, hlsl, find(&["@", "compute"])) {
        (_, None, None, Some(at)) => {
            return refuse(
                at,
                &format!("this is WGSL, in a file named as {language}"),
                "End the file's name with .wgsl.",
            );
        }
        (Language::Glsl, None, Some(at), _) => {
            return refuse(
                at,
                "this is HLSL, in a file named as GLSL",
                "End the file's name with .compute.",
            );
        }
        (Language::Hlsl, Some(at), None, _) => {
            return refuse(
                at,
                "this is GLSL, in a file named as HLSL",
                "End the file's name with .glsl.",
            );
        }
        _ => {}
    }
    let computes = hlsl.is_some()
        || any(&["local_size_x", "local_size_x_id", "gl_GlobalInvocationID"]).is_some();
    let stage_output = (0..tokens.len())
        .find(|&at| language == Language::Glsl && text(at) == "out" && text(at + 3) == ";");
    let draws = find(&["#", "[", "vertex"]).or(find(&["#", "[", "fragment"])).or(any(&[
        "gl_Position",
        "gl_FragColor",
        "gl_FragCoord",
        "SV_Target",
        "SV_Target0",
        "SV_Position",
    ])
    .or(stage_output)
    .filter(|_| !computes));
    draws.map_or(Ok(()), |at| refuse(at, "this is a vertex or fragment shader", needed))
}

/// The first error in glslang's log.
pub(super) fn on_log(log: &str, code: &Code<'_>, listing: &Listing, dialect: Dialect) -> Error {
    if let Some((_, rest)) = log.split_once(MISSING) {
        return Error::unsupported(
            format!(
                "glslang cannot translate something here: {}",
                rest.lines().next().unwrap_or_default()
            ),
            "Write it another way.",
        );
    }
    let Some(complaint @ Complaint { line, column, token, reason }) = first_complaint(log) else {
        return on_crash(code, listing);
    };
    if let Some(error) = listing.failed_include(reason) {
        return error;
    }
    if let Some(error) = beyond::valid_code(&complaint, code, listing, dialect) {
        return error;
    }
    let language = if dialect == Dialect::Hlsl { Language::Hlsl } else { Language::Glsl };
    if let Some(error) = typos::odd_character(listing, line, language) {
        return error;
    }
    if let Some(error) = typos::missing_semicolon(code, listing, line) {
        return error;
    }
    if reason.starts_with("syntax error") || reason == "Expected" {
        return syntax(code, listing, language, code.token_at(line, column).unwrap_or(0), token);
    }
    if reason.contains("partial image updates") {
        return Error::invalid(
            "a texel must be written whole",
            "Read it into a variable, change that, and write the variable back.",
        )
        .at(listing.locate(line, &[]), "");
    }
    if token == "string literal" && reason.contains("required extension") {
        return Error::invalid(
            "a string needs the extension for prints",
            "Put `#extension GL_EXT_debug_printf : enable` after `#version`, and print with \
             `debugPrintfEXT(\"x = %f\", x);`.",
        )
        .at(listing.locate(line, &[]), "");
    }
    let reason = plain_types(reason, language);
    let message = match token {
        "" => reason.clone(),
        "assign" if reason.starts_with("l-value") => crate::validate::READ_ONLY.into(),
        _ if token.contains(' ') => format!("{token}: {reason}"),
        _ => format!("`{token}`: {reason}"),
    };
    let kind =
        if reason.to_lowercase().contains("unimplemented") || reason.contains("not implemented") {
            Error::unsupported
        } else {
            Error::invalid
        };
    kind(message, help(&reason, token, code, language)).at(listing.locate(line, &[token]), "")
}

fn syntax(
    code: &Code<'_>,
    listing: &Listing,
    language: Language,
    at: usize,
    expected: &str,
) -> Error {
    let place = |at: usize| listing.locate(code.line(at), &[code.at(at)]);
    let previous = at.saturating_sub(1);
    // An unknown type reads as a name with another name after it.
    let pair = [previous, at].into_iter().find(|&first| {
        code.is_word(first)
            && code.is_word(first + 1)
            && respelling(code.at(first), code, language).is_some()
    });
    if let Some((first, help)) =
        pair.and_then(|first| Some((first, respelling(code.at(first), code, language)?)))
    {
        return Error::invalid(format!("`{}` is not a type in {language}", code.at(first)), help)
            .at(place(first), "");
    }
    let message = match (code.at(at), expected) {
        ("", _) => "the file ends too soon".into(),
        (found, "" | "declaration") => format!("did not expect `{found}` here"),
        (found, expected) if expected.contains(char::is_alphabetic) => {
            format!("expected {expected}, found `{found}`")
        }
        (found, expected) => format!("expected `{expected}`, found `{found}`"),
    };
    Error::invalid(message, "Look at the marked place, and just before it.")
        .at(place(at).or(place(previous)), "")
}

/// Names of WGSL that a student may bring along in any language's spelling.
const CONFUSED: &str = "f32 i32 u32 vec2f vec3f vec4f vec2i vec3i vec2u vec3u mat4x4f workgroup \
    workgroupBarrier atomicAdd atomicMax mix fract inverseSqrt textureStore arrayLength \
    global_invocation_id local_invocation_id local_invocation_index workgroup_id";

/// One of those in WGSL, GLSL and HLSL. [`Wording`] knows all but a few.
fn spellings(wgsl: &str) -> [String; 3] {
    let own = match wgsl {
        "mat4x4f" => ["mat4", "float4x4"],
        "workgroup" => ["shared", "groupshared"],
        "textureStore" => ["imageStore", "image[xy] = value"],
        "arrayLength" => ["x.length()", "x.GetDimensions(count, stride)"],
        _ => return Language::ALL.map(|language| Wording::new(language).code(wgsl)),
    };
    [wgsl, own[0], own[1]].map(String::from)
}

/// Advice for a name that is another language's, or close to a known one.
fn respelling(name: &str, code: &Code<'_>, language: Language) -> Option<String> {
    let rows: Vec<_> = CONFUSED.split(' ').map(spellings).collect();
    let ours = || rows.iter().map(|row| row[language as usize].as_str());
    if ours().any(|own| own == name) {
        return None;
    }
    if let Some(row) = rows.iter().find(|row| row.iter().any(|it| it == name)) {
        return Some(format!("{language} spells this `{}`.", row[language as usize]));
    }
    if matches!(name, "let" | "var" | "auto") {
        return Some("A declaration starts with its type, as in `uint i = 0;`.".into());
    }
    let names = code.tokens.iter().filter(|token| token.is_word()).map(|token| token.text);
    nearest(name, names.chain(ours())).map(|name| format!("Did you mean `{name}`?"))
}

fn help(reason: &str, token: &str, code: &Code<'_>, language: Language) -> String {
    let says = |words: &[&str]| {
        words
            .iter()
            .any(|words| reason.contains(words) || (token.contains(' ') && token.contains(words)))
    };
    let advice = if says(&[
        "undeclared identifier",
        "unknown variable",
        "no such field",
        "no matching overloaded",
    ]) {
        return respelling(token, code, language).unwrap_or_else(|| match says(&["overloaded"]) {
            true => format!("Check the spelling of `{token}`, the number and types of its arguments, and that it is defined above this line."),
            false => format!("Check the spelling of `{token}`, and that it is declared before this \
                              line, in the same or an outer scope."),
        });
    } else if says(&["cannot convert", "wrong operand types"]) {
        "Give both sides the same type, as in `uint(x)` or `float(i)`. For one component of an id, write `.x`."
    } else if says(&["l-value required"]) {
        match language {
            Language::Hlsl => {
                "Only an `RW` buffer or texture, or a variable, can be written. Check that you write to the output."
            }
            _ => {
                "A `readonly` buffer, a uniform and a constant cannot be written. Check that you write to the output."
            }
        }
    } else if says(&["atomic memory functions"]) {
        "Its first argument is an element of a buffer or a `shared` variable, and never a local copy."
    } else if says(&["writeonly"]) {
        "Remove `writeonly` from its declaration, or keep the value in a variable."
    } else if says(&["non-opaque uniforms outside a block"]) {
        "Put parameters in a block: `layout(push_constant) uniform Params { float a; } params;`."
    } else if says(&["binding"]) {
        "Put `layout(set = 0, binding = N)` before each buffer and image, with a different N for each."
    } else if says(&["integer expression required"]) {
        "An index is one `uint` or `int`. For an invocation's id, write `.x`."
    } else if says(&["Missing entry point"]) {
        "The function that the GPU runs is `void main()`."
    } else if says(&["required extension not requested"]) {
        "Add `#extension NAME : require` after `#version`, with the name given above."
    } else if says(&[
        "compute shaders require",
        "version not supported",
        "not supported for this version",
    ]) {
        "Begin the shader with `#version 450`."
    } else if says(&["Reserved word"]) {
        "The language reserves this word. Choose another name."
    } else {
        "Look at the marked place, and just before it."
    };
    advice.into()
}

/// glslang's ` temp highp 3-component vector of uint` as the student would write it.
fn plain_types(reason: &str, language: Language) -> String {
    let mut text = reason.to_owned();
    while let Some(start) = text.find("layout(") {
        let end = text[start..].find(')').map_or(text.len(), |end| start + end + 1);
        text.replace_range(start..end, "");
    }
    for noise in
        ["temp", "highp", "mediump", "global", "const", "smooth", "uniform", "restrict", "in"]
    {
        text = text.replace(&format!("' {noise} "), "' ").replace(&format!("'  {noise} "), "' ");
    }
    text = text.replace(" highp ", " ").replace(" temp ", " ");
    for (scalar, prefix) in [("float", ""), ("uint", "u"), ("int", "i"), ("bool", "b")] {
        for size in 2..=4 {
            let name = if language == Language::Hlsl {
                format!("{scalar}{size}")
            } else {
                format!("{prefix}vec{size}")
            };
            text = text.replace(&format!("{size}-component vector of {scalar}"), &name);
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.replace("from ' ", "from '").replace("to ' ", "to '").replace("type ' ", "type '")
}

/// glslang ended without a diagnosis. A slip can cause that, but so can the machine, so the shader
/// is not blamed.
pub(super) fn on_crash(code: &Code<'_>, listing: &Listing) -> Error {
    let mut lines = 1..=code.line(code.tokens.len().saturating_sub(1));
    let slip = lines.find_map(|line| typos::missing_semicolon(code, listing, line));
    let hint = match slip.as_ref().and_then(Error::location) {
        Some(place) => format!("Line {} may lack a `;`.", place.line),
        None => "Look at your last change for a missing name, type, index or argument.".into(),
    };
    Error::environment(
        "the glslang helper stopped without saying whether the shader compiles",
        format!(
            "A small slip in the shader can crash it. {hint} If it stops on every shader, the helper is broken: `cargo xtask doctor` shows where it is, and deleting it has it built again."
        ),
    )
}
