//! Grades small classes with a stand-in for the checker. xtask's tests use the real one.

mod assignment;
mod desk;
mod intake;
mod junit;
mod report;
mod roster;
mod run;
