//! A shader and its includes as one text, with the origin of each line.
//!
//! Includes are read here and never by glslang, so that they can be confined to a folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::source::read_text;
use crate::source_map::File;
use crate::{Error, Language, Location, limits};

/// What stands in for an include that failed. It matters only if the preprocessor reaches it.
const FAILED_INCLUDE: &str = "#error failed_include_";

/// Lines of code without comments, each with the file and line that it came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub(super) lines: Vec<Line>,
    failed_includes: Vec<Error>,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub code: String,
    /// The file, and the byte at which the line starts there. Lines that we add have none.
    origin: Option<(Arc<File>, usize)>,
}

impl Line {
    pub fn added(code: impl Into<String>) -> Self {
        Self { code: code.into(), origin: None }
    }

    /// The name of its preprocessor directive, and the rest of the line.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let text = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, rest) = text.split_at(
            text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len()),
        );
        Some((name, rest.trim()))
    }

    /// The first of `words` that stands on the student's line, or else all the code there.
    pub fn locate(&self, words: &[&str]) -> Option<Location> {
        let (file, start) = self.origin.as_ref()?;
        let code = file.code[*start..].split('\n').next()?;
        let tokens = crate::text::tokens(code);
        let range =
            match words.iter().find_map(|word| tokens.iter().find(|token| token.text == *word)) {
                Some(token) => token.range(),
                None => tokens.first().map_or(0, |token| token.start)..code.trim_end().len(),
            };
        file.locate(start + range.start..start + range.end)
    }
}

impl Listing {
    /// `root`, if given, is the folder that no include may leave.
    pub(super) fn new(file: File, language: Language, root: Option<&Path>) -> Result<Self, Error> {
        let mut reader = Reader {
            listing: Self::default(),
            language,
            root,
            files: Vec::new(),
            open: Vec::new(),
            bytes: 0,
        };
        let real = file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
        reader.files.push((real, Arc::new(file)));
        reader.append(0)?;
        Ok(reader.listing)
    }

    pub(super) fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.code, "\n"]).collect()
    }

    /// The student's place for a line of [`Self::text`], counted from 1.
    pub fn locate(&self, line: usize, words: &[&str]) -> Option<Location> {
        self.lines.get(line.checked_sub(1)?)?.locate(words)
    }

    /// The failed include that glslang's log shows it to have reached.
    pub(super) fn failed_include(&self, log: &str) -> Option<Error> {
        let (_, rest) = log.split_once(FAILED_INCLUDE.trim_start_matches("#error "))?;
        let index: usize = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        self.failed_includes.get(index).cloned()
    }
}

struct Reader<'a> {
    listing: Listing,
    language: Language,
    root: Option<&'a Path>,
    /// Each file read so far, by its real path.
    files: Vec<(PathBuf, Arc<File>)>,
    /// The files being included, outermost first.
    open: Vec<usize>,
    bytes: usize,
}

impl Reader<'_> {
    fn append(&mut self, index: usize) -> Result<(), Error> {
        let file = self.files[index].1.clone();
        self.bytes += file.code.len() + 1;
        if self.bytes > limits::INCLUDED_BYTES || self.open.len() > limits::INCLUDE_NESTING {
            let message = format!(
                "the includes are past the limit of {} KiB in all and {} levels",
                limits::INCLUDED_BYTES >> 10,
                limits::INCLUDE_NESTING
            );
            return Err(Error::unsupported(
                message,
                "Include only what the kernel needs, and each file once.",
            ));
        }
        self.open.push(index);
        let (mut start, mut once) = (0, false);
        for code in file.code.split('\n') {
            let mut line = Line { code: code.to_owned(), origin: Some((file.clone(), start)) };
            start += code.len() + 1;
            match line.directive() {
                Some(("include" | "include_with_pragmas", name)) => match self.find(&file, name) {
                    Ok(Some(included)) => {
                        self.append(included)?;
                        continue;
                    }
                    Ok(None) => line.code.clear(),
                    Err(error) => {
                        line.code =
                            format!("{FAILED_INCLUDE}{}", self.listing.failed_includes.len());
                        self.listing.failed_includes.push(error.at(line.locate(&[]), ""));
                    }
                },
                // glslang does not know this pragma.
                Some(("pragma", "once")) if !once => {
                    once = true;
                    self.listing.lines.push(Line::added(format!("#ifndef INCLUDED_ONCE_{index}")));
                    line.code = format!("#define INCLUDED_ONCE_{index}");
                }
                // It would renumber the lines by which everything is found again.
                Some(("line", _)) => line.code.clear(),
                _ => {}
            }
            self.listing.lines.push(line);
        }
        self.listing.lines.extend(once.then(|| Line::added("#endif")));
        self.open.pop();
        Ok(())
    }

    /// The file that `from` means by `quoted`, or nothing if its guard would leave it empty.
    fn find(&mut self, from: &File, quoted: &str) -> Result<Option<usize>, Error> {
        let name = quoted.strip_prefix(['"', '<']).and_then(|rest| rest.split_once(['"', '>']));
        let Some((name, _)) = name else {
            return Err(Error::invalid(
                "`#include` needs a file's name in quotes",
                "Write `#include \"common.hlsl\"`.",
            ));
        };
        let (path, real) = self.resolve(&from.path, name)?;
        let Some(index) = self.files.iter().position(|(known, _)| *known == real) else {
            let text = read_text(&real)?;
            if text.len() > limits::SOURCE_BYTES {
                return Err(crate::source::too_long(&path));
            }
            self.files.push((real, Arc::new(File::new(path, &text, self.language))));
            return Ok(Some(self.files.len() - 1));
        };
        if !self.open.contains(&index) {
            return Ok(Some(index));
        }
        let code = &self.files[index].1.code;
        if ["#ifndef", "#if !defined", "#pragma once"].iter().any(|guard| code.contains(guard)) {
            return Ok(None);
        }
        Err(Error::invalid(
            format!("`{name}` includes itself"),
            "Remove this line, or begin that file with `#pragma once`.",
        ))
    }

    /// The path to show and the real path. Names from a project's top (`res://`, `Assets/`) are
    /// sought in each folder above the including file.
    fn resolve(&self, from: &Path, name: &str) -> Result<(PathBuf, PathBuf), Error> {
        let relative = name.replace('\\', "/");
        let from_top =
            ["res://", "Assets/", "Packages/"].iter().any(|top| relative.starts_with(top));
        let relative = Path::new(relative.trim_start_matches("res://"));
        let folder =
            from.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let above = real_folder.ancestors().skip(1).filter(|_| from_top);
        let root = self.root.map(|root| root.canonicalize().unwrap_or_else(|_| root.to_owned()));
        let allowed = |real: &PathBuf| {
            real.is_file() && root.as_ref().is_none_or(|root| real.starts_with(root))
        };
        let found = [from.parent().unwrap_or(folder)].into_iter().chain(above).find_map(|folder| {
            let path = folder.join(relative);
            Some((path.clone(), path.canonicalize().ok().filter(allowed)?))
        });
        // The message depends on the name alone, so that it tells nothing of files outside the root.
        let leaves = relative.is_absolute()
            || relative.components().any(|part| part == Component::ParentDir);
        found.ok_or_else(|| match root {
            _ if is_engine_include(name) => Error::invalid(
                format!("`{name}` is one of Unity's own files, which the course does not have"),
                "Remove the line if the kernel uses nothing from it. Otherwise copy what it needs into the shader, or put the file beside it.",
            ),
            Some(_) if leaves => Error::invalid(
                format!("`{name}` is not a file inside the submission"),
                "An include cannot leave the submission. Put the file beside the shader, and include it by its name alone.",
            ),
            _ => Error::invalid(
                format!("cannot find the included file `{name}`"),
                "Put it beside the shader, or give its path from the shader's folder. If it belongs to the engine, copy what the kernel needs from it.",
            ),
        })
    }
}

fn is_engine_include(name: &str) -> bool {
    name.starts_with("Packages/com.unity.")
        || (name.starts_with("Unity") && name.ends_with(".cginc"))
        || ["HLSLSupport.cginc", "Lighting.cginc", "AutoLight.cginc"].contains(&name)
}
