//! One module a command, each with its `Args` and a `run`.

pub(crate) mod autograde;
pub(crate) mod autograder;
pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod dist;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod grade;
pub(crate) mod handout;
pub(crate) mod hint;
pub(crate) mod init;
pub(crate) mod inspect;
pub(crate) mod judge_answer;
pub(crate) mod language;
pub(crate) mod list;
pub(crate) mod merge;
pub(crate) mod new;
pub(crate) mod pack;
pub(crate) mod reset;
pub(crate) mod run;
pub(crate) mod sample_class;
pub(crate) mod solution;
pub(crate) mod update;
pub(crate) mod watch;

use crate::Exit;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Watch(watch::Args),
    Check(check::Args),
    List(list::Args),
    Hint(hint::Args),
    Solution(solution::Args),
    Explain(explain::Args),
    Reset(reset::Args),
    Language(language::Args),
    Run(run::Args),
    Inspect(inspect::Args),
    Pack(pack::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Autograder(autograder::Args),
    #[command(subcommand, hide = true)]
    Autograde(autograde::Step),
    SampleClass(sample_class::Args),
    #[command(name = gradebook::WORKER_COMMAND, hide = true)]
    JudgeAnswer,
    Bench(bench::Args),
    Init(init::Args),
    Update(update::Args),
    Handout(handout::Args),
    Dist(dist::Args),
    Doctor(doctor::Args),
    Book(book::Args),
    Completions(completions::Args),
    New(new::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Watch(args) => watch::run(args),
            Self::Check(args) => check::run(args),
            Self::List(args) => list::run(args),
            Self::Hint(args) => hint::run(args),
            Self::Solution(args) => solution::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Language(args) => language::run(args),
            Self::Reset(args) => reset::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Autograder(args) => autograder::run(args),
            Self::Autograde(step) => autograde::run(step),
            Self::SampleClass(args) => sample_class::run(args),
            Self::JudgeAnswer => judge_answer::run(),
            Self::Bench(args) => bench::run(args),
            Self::Init(args) => init::run(args),
            Self::Update(args) => update::run(args),
            Self::Handout(args) => handout::run(args),
            Self::Dist(args) => dist::run(args),
            Self::Run(args) => run::run(args),
            Self::Inspect(args) => inspect::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Book(args) => book::run(args),
            Self::Completions(args) => completions::run(args),
            Self::New(args) => new::run(args),
        }
    }
}
