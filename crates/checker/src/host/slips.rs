//! Advice on the errors that a first day of Rust brings, where rustc's own would mislead or is missing.

/// `code` is rustc's, and `said` is its message with the labels of its spans.
pub(super) fn advice(code: &str, said: &str) -> Option<&'static str> {
    // rustc writes the whole path where a name is ambiguous.
    let said = said.replace("std::result::", "");
    let says = |words: &str| said.contains(words);
    let side = |start: &str| said.split(start).nth(1).and_then(|rest| rest.split('`').next());
    let (expected, found) = (side("expected `").unwrap_or(""), side(", found `").unwrap_or(""));
    let is_result =
        |ty: &str| ty.trim_start_matches(['&']).trim_start_matches("mut ").starts_with("Result<");
    let is_number = |ty| ["usize", "u32", "u64", "i32", "f32", "f64"].contains(&ty);
    Some(match code {
        "E0308" if is_result(found) && !is_result(expected) => NO_QUESTION_MARK,
        "E0599" | "E0608" | "E0609" if says("`Result<") => NO_QUESTION_MARK,
        "E0277" if says("trait bound `Result<") || says("not implemented for `Result<") => {
            NO_QUESTION_MARK
        }
        "E0308" if is_result(expected) && found == "()" => {
            "The function must end with its result, such as `Ok(values)`, with no `;` after it."
        }
        "E0308" if expected == "&[u8]" && (found.contains('[') || found.contains("Vec<")) => {
            "This takes bytes. For a slice of numbers, write `bytemuck::cast_slice(&values)`."
        }
        "E0308" if expected == "&[u8]" => {
            "This takes bytes. For a struct or a number, write `bytemuck::bytes_of(&params)`."
        }
        "E0308" if is_number(expected) && is_number(found) => {
            "Rust never converts between types of number by itself. Use `as`: `x.len() as u32`."
        }
        "E0308" if expected == "[u32; 3]" => {
            "The workgroups are counted along three axes, as in `[groups, 1, 1]`."
        }
        "E0277" if says("Pod`") || says("NoUninit`") || says("Zeroable`") => {
            "Only plain numbers go to a GPU. Put `#[repr(C)]` and `#[derive(Clone, Copy, Pod, \
             Zeroable)]` before the struct, and use `f32`, `u32` or `i32` in it."
        }
        "E0499" | "E0502" | "E0505" if says("ComputePass") => {
            "A pass holds its encoder until it is dropped. End the pass first, with `drop(pass);` \
             or by putting it in a block of its own."
        }
        "E0382" if says("Commands`") => {
            "Commands can be submitted only once. For more work, start again with `gpu.commands()`."
        }
        _ if says("found `#`") || says("expected one of `!` or `[`") => {
            "In Rust a comment starts with `//`."
        }
        _ => return None,
    })
}

const NO_QUESTION_MARK: &str = "The call that made this value can fail, so it gave a `Result`. Put `?` \
                                after that call, as in `gpu.buffer(data)?`.";
