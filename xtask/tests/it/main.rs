//! The course under test: its lessons, and its commands as a student meets them.

mod check;
mod lesson;
mod page;
mod support;
mod worked_values;
