//! The command line of the course. Each command is a module under `commands`.

mod answer_args;
mod commands;
pub mod context;
mod cores;
mod debug_args;
mod files;
mod grading;
mod help;
mod home;
mod launch;
mod macro_args;
mod marker;
mod output;
mod pictures;
mod progress;
mod report;
mod running;
mod scope;
mod tools;
mod tree;

use std::process::ExitCode;

use checker::text::BAD;
use checker::{Lesson, Status};
use clap::{CommandFactory, FromArgMatches, Parser};

macro_rules! each_lesson {
    ($($lesson:ident)*) => {
        /// Every lesson, in order.
        pub fn lessons() -> Vec<Lesson> {
            vec![$($lesson::lesson()),*]
        }
    };
}
include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

/// Up to this lesson, each kernel exercise has a starter and a solution in GLSL and HLSL too. Later
/// lessons, and those that an instructor adds, may be in WGSL only.
pub const LAST_IN_EVERY_LANGUAGE: u32 = 21;

/// Learn GPU compute shaders, with or without a GPU.
#[derive(Parser)]
#[command(name = "gpu-course", version, after_help = "Example:\n  cargo xtask check saxpy")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Every command, with its help worded for the way in which the program was started.
pub fn command_line() -> clap::Command {
    fn reword(command: clap::Command) -> clap::Command {
        let Some(examples) = command.get_after_help().map(ToString::to_string) else {
            return command;
        };
        command
            .after_help(examples.replace("cargo xtask", context::program()))
            .mut_subcommands(reword)
    }
    help::grouped(reword(Cli::command())).bin_name(context::program())
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// All that was selected passed.
    Success = 0,
    /// Something failed, or is not done.
    Failed = 1,
    /// Wrong usage, or something could not be judged.
    NotJudged = 2,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Pass => Self::Success,
            Status::Fail | Status::Todo => Self::Failed,
            Status::Error => Self::NotJudged,
        }
    }
}

fn run() -> anyhow::Result<Exit> {
    let arguments = home::arguments();
    // Wording the help takes as long as a small check, so it waits until help or an error is shown.
    let with_help = |_| Cli::from_arg_matches(&command_line().try_get_matches_from(&arguments)?);
    let exit = match Cli::try_parse_from(&arguments).or_else(with_help) {
        Ok(cli) => cli.command.run()?,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            output::write(&help.render().ansi().to_string());
            Exit::Success
        }
    };
    output::finish().map(|()| exit)
}

/// A shader's parser or a driver that panics gives a finding or a note, which says all that the
/// student can use.
fn quieten_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_parser = std::thread::current().name() == Some(gpu_shader::FRONT_END_THREAD);
        if !is_parser && !gpu_core::is_in_driver() {
            report(panic);
        }
    }));
}

/// Runs the command that the process's arguments name. `course` is the packed copy for `init`.
pub fn main(course: &'static [u8]) -> ExitCode {
    tree::carried::keep(course);
    quieten_caught_panics();
    let exit = run().unwrap_or_else(|error| {
        anstream::eprintln!("{BAD}error:{BAD:#} {}", checker::text::safe(&format!("{error:#}")));
        Exit::NotJudged
    });
    ExitCode::from(exit as u8)
}
