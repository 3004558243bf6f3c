//! The course under test: its lessons, and its commands as a student meets them.

mod bench;
mod check;
mod courses;
mod grade;
mod lesson;
mod one_build;
mod page;
mod run;
mod support;
mod worked_values;
