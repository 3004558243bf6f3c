//! One module a command, each with its `Args` and a `run`.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod grade;
pub(crate) mod hint;
pub(crate) mod judge_answer;
pub(crate) mod list;
pub(crate) mod merge;
pub(crate) mod pack;
pub(crate) mod reset;
pub(crate) mod sample_class;

use crate::Exit;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    List(list::Args),
    Hint(hint::Args),
    Reset(reset::Args),
    Pack(pack::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    SampleClass(sample_class::Args),
    #[command(name = gradebook::WORKER_COMMAND, hide = true)]
    JudgeAnswer,
    Bench(bench::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Check(args) => check::run(args),
            Self::List(args) => list::run(args),
            Self::Hint(args) => hint::run(args),
            Self::Reset(args) => reset::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Merge(args) => merge::run(args),
            Self::SampleClass(args) => sample_class::run(args),
            Self::JudgeAnswer => judge_answer::run(),
            Self::Bench(args) => bench::run(args),
        }
    }
}
