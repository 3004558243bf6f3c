//! Update parts of a buffer between dispatches, and read a part of it back.
//! The lesson is in lessons/07-raw-wgpu/README.md.

use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, Queue};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// New values for the elements from index `first` on.
pub struct Edit {
    pub first: u64,
    pub values: Vec<u32>,
}

/// For each edit in turn, writes it into `data` and then doubles all of `data`.
///
/// `double(&mut encoder)` records the dispatch that does the doubling.
pub fn edit_and_double(
    device: &Device,
    queue: &Queue,
    data: &Buffer,
    edits: &[Edit],
    double: &dyn Fn(&mut CommandEncoder),
) {
    // TODO: write, record and submit.
    todo!()
}

/// Returns `count` elements of `data` from index `first` on, and copies no others.
pub fn read_range(
    device: &Device,
    queue: &Queue,
    data: &Buffer,
    first: u64,
    count: u64,
) -> Result<Vec<u32>> {
    // TODO: copy the range into a staging buffer, and read that.
    todo!()
}
