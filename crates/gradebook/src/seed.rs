//! Draws secret seeds.

use std::hash::{BuildHasher, RandomState};

/// The least that is drawn. A student can try every smaller seed against their case seed.
pub const HARD_TO_GUESS: u64 = 1 << 44;

/// A seed from the system's randomness, small enough for JavaScript and TOML to read exactly.
pub fn draw() -> u64 {
    // The standard library keys this hasher from the system's secure source.
    (RandomState::new().hash_one(()) >> 11).max(HARD_TO_GUESS)
}
