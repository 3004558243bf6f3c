//! A student's answers to and from the zip that `pack` makes.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use course_core::answers::MOST_BYTES;
use serde_json::{Value, json};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::Error;
use crate::bytes::Bytes;
use crate::check::Answer;

pub(crate) fn pack(answers: &[Answer], bytes: &mut Bytes) -> Result<Value, Error> {
    let started = answers.iter().filter(|answer| !answer.is_untouched());
    let mut files = Vec::from_iter(started.map(|it| (it.path(), it.text.clone().into_bytes())));
    files.sort();
    if files.is_empty() {
        return Err(Error::NothingToPack);
    }
    let zip = zip_bytes::compressed(&files).map_err(ZipError::from)?;
    Ok(json!({ "zip": bytes.add(&zip), "count": files.len() }))
}

/// The text for each of `wanted` that the zip has, and the names of its other files. Unless all of
/// those answers can be read, none is given.
pub(crate) fn unpack(zip: &[u8], wanted: &[Answer]) -> Result<Value, Error> {
    let mut zip = ZipArchive::new(Cursor::new(zip))?;
    let (mut texts, mut left_out) = (BTreeMap::new(), Vec::new());
    for index in 0..zip.len() {
        let name = zip_bytes::path_of(&zip.by_index_data(index)?)?;
        // A zip that was unpacked and made again may have a folder around exercises/.
        let is_it = |answer: &&Answer| Path::new(&name).ends_with(answer.path());
        let Some(answer) = wanted.iter().find(is_it) else {
            // macOS adds hidden files, which the student has never seen.
            let file = name.rsplit('/').next().unwrap_or_default();
            let is_seen = !file.is_empty() && !file.starts_with('.');
            left_out.extend(is_seen.then_some(name));
            continue;
        };
        let mut bytes = Vec::new();
        zip.by_index(index)?
            .take(MOST_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(ZipError::from)?;
        if bytes.len() as u64 > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            return Err(Error::BadAnswer(format!("{name} is past the limit of {most} MiB")));
        }
        let text = gpu_shader::decode_text(Path::new(&name), &bytes);
        let text = text.map_err(|_| Error::BadAnswer(format!("{name} is not text")))?;
        if texts.insert(&answer.id, text).is_some() {
            return Err(Error::BadAnswer(format!("The zip has two answers to `{}`", answer.id)));
        }
    }
    Ok(json!({ "texts": texts, "leftOut": left_out }))
}
