//! Judges an answer to an exercise.

pub mod wire;
