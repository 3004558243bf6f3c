//! Named files as the bytes of a zip. The same files always give the same bytes.
//!
//! A file that opens with `#!` and a path is executable. Those who read a zip get each file's path
//! from [`path_of`].

use std::io::{self, Cursor, Write};

use zip::CompressionMethod;
use zip::read::ZipFileEntry;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// A zip whose files are compressed.
pub fn compressed(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    zipped(files, CompressionMethod::Deflated)
}

/// A zip whose files are as they were given.
pub fn stored(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    zipped(files, CompressionMethod::Stored)
}

fn zipped(files: &[(String, Vec<u8>)], method: CompressionMethod) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().compression_method(method);
        zip.start_file(name, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The path of a file in any zip, with `/` between its parts. It may lead outside the zip.
pub fn path_of(entry: &ZipFileEntry) -> ZipResult<String> {
    // `name` tries UTF-8 first, which macOS and Moodle write without saying so. Old Windows tools
    // write code page 437, and `\`.
    Ok(entry.name()?.replace('\\', "/"))
}
