//! Texel formats and filtering, apart from any kernel.

mod format;
mod lookup;

pub use format::Format;
pub use lookup::Lookup;
