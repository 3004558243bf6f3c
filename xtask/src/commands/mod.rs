//! One module a command, each with its `Args` and a `run`.

pub(crate) mod check;
pub(crate) mod hint;
pub(crate) mod list;
pub(crate) mod reset;

use crate::Exit;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    List(list::Args),
    Hint(hint::Args),
    Reset(reset::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Check(args) => check::run(args),
            Self::List(args) => list::run(args),
            Self::Hint(args) => hint::run(args),
            Self::Reset(args) => reset::run(args),
        }
    }
}
