//! Judges an answer to an exercise.
