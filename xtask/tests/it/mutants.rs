//! Breaks a shader in every small way that students do, to show that the cases notice.
//!
//! It works on the text, in any of the three languages, so it needs nothing from a lesson. It
//! takes a comparison to have a space on each side, which sets it apart from WGSL's `array<f32>`.

use std::ops::Range;

use gpu_shader::Language;

/// A shader with one thing changed.
pub struct Mutant {
    /// What was done, and to which code. It does not hold a line number, which edits would move.
    pub name: String,
    pub text: String,
}

pub fn all(text: &str, language: Language) -> Vec<Mutant> {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let code = lines.collect::<Vec<_>>().join("\n");
    let mut all = Vec::new();
    let mut add = |name: String, text| {
        let earlier = all.iter().filter(|old: &&Mutant| old.name.starts_with(&name)).count();
        let name = if earlier == 0 { name } else { format!("{name}, again {earlier}") };
        all.push(Mutant { name, text });
    };
    for (test, always) in guards(&code) {
        add(format!("no guard `{}`", squeeze(&code[test.clone()])), splice(&code, test, always));
    }
    for call in calls(&code, |name| name.to_lowercase().contains("barrier")) {
        let after =
            squeeze(code[call.end..].lines().skip(1).find(|line| !line.trim().is_empty()).unwrap());
        add(
            format!("no `{}` before `{after}`", &code[call.clone()]),
            splice(&code, call.start..call.end + 1, ""),
        );
    }
    for (from, to) in [(" < ", " <= "), (" <= ", " < "), (" > ", " >= "), (" >= ", " > ")] {
        for (at, _) in code.match_indices(from) {
            let line = squeeze(&code[line_around(&code, at)]);
            add(
                format!("`{}` for `{}` in `{line}`", to.trim(), from.trim()),
                splice(&code, at..at + from.len(), to),
            );
        }
    }
    for call in calls(&code, is_update) {
        add(
            format!("a read and a write for `{}`", squeeze(&code[call.clone()])),
            split(&code, call, language),
        );
    }
    if language == Language::Wgsl && code.contains("atomic<") {
        add("no atomics".into(), without_atomics(code.clone()));
    }
    all
}

/// Each test of each `if`, with the constant that makes it let everything through.
fn guards(code: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices("if ").filter(|&(at, _)| !code[..at].ends_with(is_word)) {
        let mut condition = at + 3..at + 3 + code[at + 3..].find(['{', ';']).unwrap();
        // Brackets hold the whole condition, unless an operator follows them.
        let bracketed =
            code[condition.start..].starts_with('(').then(|| closing(code, condition.start));
        let whole =
            |end: &usize| code[end + 1..].trim_start().starts_with(|c| c == '{' || is_word(c));
        if let Some(end) = bracketed.filter(whole) {
            condition = condition.start + 1..end;
        }
        let body = code[condition.end..].trim_start_matches([')', '{', ' ', '\n']);
        let leaves = ["return", "continue", "break"].iter().any(|word| body.starts_with(word));
        let tests = pieces(code, condition.clone(), &["&&", "||"]);
        let always = match tests.len() {
            1 if leaves => "false",
            2.. if code[tests[0].end..].starts_with("||") => "false",
            _ => "true",
        };
        found.extend(tests.into_iter().map(|test| (test, always)));
    }
    found
}

fn is_update(name: &str) -> bool {
    let operation = name.strip_prefix("atomic").or(name.strip_prefix("Interlocked"));
    operation.is_some_and(|operation| {
        ["Add", "Sub", "Max", "Min", "Or", "And", "Xor"].contains(&operation)
    })
}

/// Replaces one atomic update with a read and then a write, before its statement.
fn split(code: &str, call: Range<usize>, language: Language) -> String {
    let (name, arguments) = arguments(code, &call);
    let (place, value, old) = (arguments[0], arguments[1], format!("old_{}", call.start));
    let new = match name.trim_start_matches("atomic").trim_start_matches("Interlocked") {
        "Max" => format!("max({old}, {value})"),
        "Min" => format!("min({old}, {value})"),
        "Add" => format!("{old} + ({value})"),
        "Sub" => format!("{old} - ({value})"),
        "Or" => format!("{old} | ({value})"),
        "And" => format!("{old} & ({value})"),
        _ => format!("{old} ^ ({value})"),
    };
    let update = match language {
        Language::Wgsl => format!("let {old} = atomicLoad({place}); atomicStore({place}, {new}); "),
        _ => format!("uint {old} = {place}; {place} = {new}; "),
    };
    let start = code[..call.start].rfind([';', '{', '}']).map_or(0, |at| at + 1);
    let (rest, whole) = (&code[call.end..], code[start..call.start].trim().is_empty());
    let (before, after) = (&code[..start], &code[start..call.start]);
    match arguments.get(2) {
        Some(result) => format!("{before}{update}{after}{result} = {old}{rest}"),
        None if whole => format!("{before}{update}{}", &rest[1..]),
        None => format!("{before}{update}{after}{old}{rest}"),
    }
}

/// A WGSL shader with plain integers for all of its atomic ones.
fn without_atomics(mut code: String) -> String {
    while let Some(call) = calls(&code, is_update).pop() {
        code = split(&code, call, Language::Wgsl);
    }
    while let Some(call) = calls(&code, |name| ["atomicLoad", "atomicStore"].contains(&name)).pop()
    {
        let plain = arguments(&code, &call).1.join(" = ").replacen('&', "", 1);
        code = splice(&code, call, &plain);
    }
    code.replace("atomic<u32>", "u32").replace("atomic<i32>", "i32")
}

/// The calls of the functions that `wanted` names, from the name to the closing bracket.
fn calls(code: &str, wanted: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let call = |(open, _): (usize, &str)| {
        let start = code[..open].trim_end_matches(is_word).len();
        wanted(&code[start..open]).then(|| start..closing(code, open) + 1)
    };
    code.match_indices('(').filter_map(call).collect()
}

fn arguments<'a>(code: &'a str, call: &Range<usize>) -> (&'a str, Vec<&'a str>) {
    let open = call.start + code[call.clone()].find('(').unwrap();
    let pieces = pieces(code, open + 1..call.end - 1, &[","]);
    (&code[call.start..open], pieces.into_iter().map(|piece| code[piece].trim()).collect())
}

/// The parts of `range` between the separators that lie outside all brackets.
fn pieces(code: &str, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut at) = (Vec::new(), range.start, range.start);
    while at < range.end {
        if let Some(separator) = separators.iter().find(|each| code[at..].starts_with(**each)) {
            pieces.push(start..at);
            start = at + separator.len();
            at = start;
        } else {
            at = 1 + if code[at..].starts_with(['(', '[']) { closing(code, at) } else { at };
        }
    }
    pieces.push(start..range.end);
    pieces
}

fn closing(code: &str, open: usize) -> usize {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(b"([".contains(&byte)) - i32::from(b")]".contains(&byte));
        depth == 0
    };
    open + code[open..].bytes().position(closes).unwrap()
}

fn line_around(code: &str, at: usize) -> Range<usize> {
    code[..at].rfind('\n').map_or(0, |end| end + 1)..at + code[at..].find('\n').unwrap()
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '#'
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn splice(code: &str, range: Range<usize>, with: &str) -> String {
    format!("{} {with} {}", &code[..range.start], &code[range.end..])
}

#[test]
fn each_kind_of_mutant_is_made() {
    let code = "var<workgroup> c: atomic<u32>;
        fn f() {
            if x >= w || y >= h { return; } // if a < b {
            workgroupBarrier();
            let slot = atomicAdd(&c, 1u);
        }\n";
    let made: Vec<_> = all(code, Language::Wgsl)
        .iter()
        .map(|m| format!("{}\n  {}\n", m.name, squeeze(&m.text)))
        .collect();
    expect_test::expect![[r#"
        no guard `x >= w`
          var<workgroup> c: atomic<u32>; fn f() { if false || y >= h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        no guard `y >= h`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || false { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        no `workgroupBarrier()` before `let slot = atomicAdd(&c, 1u);`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y >= h { return; } let slot = atomicAdd(&c, 1u); }
        `>` for `>=` in `if x >= w || y >= h { return; }`
          var<workgroup> c: atomic<u32>; fn f() { if x > w || y >= h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        `>` for `>=` in `if x >= w || y >= h { return; }`, again 1
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y > h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        a read and a write for `atomicAdd(&c, 1u)`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y >= h { return; } workgroupBarrier();let old_148 = atomicLoad(&c); atomicStore(&c, old_148 + (1u)); let slot = old_148; }
        no atomics
          var<workgroup> c: u32; fn f() { if x >= w || y >= h { return; } workgroupBarrier();let old_148 = c ; c = old_148 + (1u) ; let slot = old_148; }
    "#]].assert_eq(&made.concat());
}
