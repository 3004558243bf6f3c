//! The lines that `new` adds to files that are there already.

use anyhow::{Context, Result, ensure};

/// The numbers of the lessons that xtask's manifest registers.
pub(super) fn numbers(manifest: &str) -> Vec<u32> {
    let number = |line: &str| line.strip_prefix("lesson-")?.get(..2)?.parse().ok();
    manifest.lines().filter_map(number).collect()
}

/// xtask's manifest, with one more lesson after the others.
pub(super) fn lesson(manifest: &str, folder: &str) -> Result<String> {
    let mut lines: Vec<_> = manifest.lines().collect();
    let last = lines.iter().rposition(|line| line.starts_with("lesson-"));
    let line = format!("lesson-{}.path = \"../lessons/{folder}\"", &folder[..2]);
    lines.insert(last.context("it lists no lesson")? + 1, &line);
    Ok(lines.join("\n") + "\n")
}

/// A lesson's page, with one more task after the others.
pub(super) fn task(page: &str, task: &str) -> String {
    match page.split_once("## Common errors") {
        Some((before, after)) => format!("{before}{task}## Common errors{after}"),
        None => format!("{page}\n{task}"),
    }
}

/// A lesson's lib.rs, with the exercise in `module` last. `answer` is a host answer's path from
/// exercises/, with no extension.
pub(super) fn exercise(source: &str, module: &str, answer: Option<&str>) -> Result<String> {
    let shape = "its `pub fn lesson()` must end with the lesson, and then `}` on a line of its own";
    let start = source.find("pub fn lesson()").context(shape)?;
    let end = start + source[start..].find("\n}").context(shape)?;
    ensure!(source[..end].ends_with(')'), shape);

    let opening =
        source.lines().take_while(|line| line.starts_with("//!") || line.starts_with("#!["));
    let top = opening.map(|line| line.len() + 1).sum();
    let rest = source[top..end].trim_start();
    let gap = if rest.starts_with("mod ") { "" } else { "\n" };
    let mut source = format!(
        "{}\nmod {module};\n{gap}{rest}\n        .with({module}::exercise()){}",
        &source[..top],
        &source[end..]
    );
    if let Some(answer) = answer {
        source += &format!(
            "\n// Only the editor sees this module, so a student's mistakes cannot break the build.\n\
             #[cfg(rust_analyzer)]\n#[path = \"../../../exercises/{answer}.rs\"]\nmod {};\n",
            module.trim_end_matches("_cases")
        );
    }
    Ok(source)
}
