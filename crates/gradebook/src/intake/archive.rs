//! A zip that threads can share, and the places where a handed-in file may be.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

#[derive(Clone)]
pub struct Archive(Arc<Mutex<ZipArchive<BufReader<File>>>>);

/// What a zip says about one of its files.
pub struct Member {
    /// With `/` between its parts, and not yet checked.
    pub path: String,
    pub size: u64,
    pub is_folder: bool,
    pub is_link: bool,
}

/// Where a file's bytes are.
#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    Zip(Archive, usize),
}

impl Archive {
    pub fn open(file: File) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        Ok(Self(Arc::new(Mutex::new(archive))))
    }

    fn with<T>(&self, act: impl FnOnce(&mut ZipArchive<BufReader<File>>) -> T) -> T {
        act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn len(&self) -> usize {
        self.with(|archive| archive.len())
    }

    pub fn member(&self, index: usize) -> io::Result<Member> {
        self.with(|archive| {
            let entry = archive.by_index_data(index)?;
            let path = zip_bytes::path_of(&entry)?;
            Ok(Member {
                size: entry.size(),
                is_folder: path.ends_with('/'),
                is_link: entry.is_symlink(),
                path,
            })
        })
    }
}

impl Place {
    /// Copies at most `most` bytes, and says whether that was all. A zip's own word on the size
    /// is not trusted.
    fn copy(&self, most: u64, to: &mut impl Write) -> io::Result<bool> {
        let copied = match self {
            Self::Disk(path) => io::copy(&mut File::open(path)?.take(most + 1), to),
            Self::Zip(archive, index) => {
                archive.with(|archive| io::copy(&mut archive.by_index(*index)?.take(most + 1), to))
            }
        };
        Ok(copied? <= most)
    }

    /// The file's bytes, or `None` if there are more than `most`.
    pub fn read(&self, most: u64) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        Ok(self.copy(most, &mut bytes)?.then_some(bytes))
    }

    /// Opens the file as a zip. One inside another is first copied to a nameless temporary file.
    pub fn open_zip(&self) -> io::Result<Archive> {
        match self {
            Self::Disk(path) => Archive::open(File::open(path)?),
            Self::Zip(archive, index) => {
                let mut copy = tempfile::tempfile()?;
                if !self.copy(archive.member(*index)?.size, &mut copy)? {
                    return Err(io::Error::other("it is larger than it claims"));
                }
                copy.rewind()?;
                Archive::open(copy)
            }
        }
    }
}

/// Splits a path into its folder, with the final `/`, and its file name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// A file name without its extension, if that is one of `extensions` in either case.
pub fn without_extension<'a>(name: &'a str, extensions: &[&str]) -> Option<&'a str> {
    extensions.iter().find_map(|extension| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)?.strip_suffix('.')
    })
}
