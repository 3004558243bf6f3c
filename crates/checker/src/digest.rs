//! The hash that names cached results. Grading's stored files have it too, so it must not change.

use sha2::{Digest, Sha256};

/// A hash of some byte strings and their boundaries, as 32 hexadecimal digits.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    let hash = hash.finalize();
    hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
