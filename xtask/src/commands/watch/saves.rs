//! Notices when an exercise's file has been saved.
//!
//! It reads the files again and again, where a notification from the system would be quicker by a
//! few milliseconds. Reading works alike for editors that save by rename, on network drives, and
//! across a container's or WSL's edge, where notifications do not arrive.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use checker::{Course, Exercise, answers};
use gpu_shader::Language;

/// What a file holds, if it is there and can be read, and when it was saved.
type Stamp = Option<(Option<Vec<u8>>, Option<SystemTime>)>;

/// The files that may hold an exercise's answer.
pub(super) struct Saves {
    paths: Vec<PathBuf>,
    seen: Vec<Stamp>,
    /// Whether they changed at the last look, and so may be half written.
    pub(super) moving: bool,
}

impl Saves {
    pub(super) fn new(course: &Course, exercise: &Exercise) -> Self {
        let path = |extension| {
            course.answers().join(exercise.lesson).join(exercise.id).with_extension(extension)
        };
        let paths: Vec<_> =
            answers::extensions(exercise, &Language::ALL).into_iter().map(path).collect();
        Self { seen: paths.iter().map(|path| stamp(path)).collect(), paths, moving: false }
    }

    /// Looks again. True once for each save, when the files have been still for two looks.
    pub(super) fn look(&mut self) -> bool {
        let now: Vec<_> = self.paths.iter().map(|path| stamp(path)).collect();
        let was_moving = std::mem::replace(&mut self.moving, now != self.seen);
        self.seen = now;
        was_moving && !self.moving
    }
}

fn stamp(path: &Path) -> Stamp {
    let about = path.metadata().ok()?;
    let bytes = whole_file::read(path, gpu_shader::limits::SOURCE_BYTES as u64).ok();
    Some((bytes, about.modified().ok()))
}
