//! `grade`: judges a class's submissions, and writes their marks and feedback.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anstream::{eprint, eprintln};
use anyhow::{Result, ensure};
use checker::own::Own;
use checker::{Checker, Device, Seed, text};
use gradebook::text::{count, some_of};
use gradebook::{ChildJudge, Class, HostPolicy, Judged, Out, Progress, Run, Shard, Task};
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::files::quoted;
use crate::grading::{self, RosterArgs, say};
use crate::output::println;
use crate::{Exit, cores, report};

/// Grade a class, and write marks, feedback and a page on how it went
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask grade submissions/ --out ../marks --only 1 --only 2
  cargo xtask grade submissions.zip --out ../marks --assignment hw1.toml --canvas export.csv

docs/instructors.md has the whole story.")]
pub(crate) struct Args {
    /// A Canvas or Moodle download, or a folder with a folder or zip for each student
    submissions: PathBuf,
    /// The folder for the results. An interrupted run resumes from it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Grade only this exercise or lesson; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The exercises, points and overrides [default: a point for each exercise]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// sim: the simulator alone, so that marks do not depend on the machine; auto; gpu; gpu-only
    #[arg(long, default_value = "sim")]
    device: Device,
    /// The seed of the random cases [default: the assignment's, or that of `check`]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw a seed that no student knows, and keep it in DIR for regrades
    #[arg(long, conflicts_with_all = ["seed", "shard"])]
    secret_seed: bool,
    /// Judge only part I of N of the class, for `merge`
    #[arg(long, value_name = "I/N", conflicts_with = "roster")]
    shard: Option<Shard>,
    /// How many answers to judge at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// How long a host answer may run
    #[arg(long, value_name = "SECONDS", default_value_t = ChildJudge::HOST_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    time_limit: u64,
    /// Where there is no sandbox, run students' Rust with your own access to files and the network
    #[arg(long)]
    allow_unsandboxed: bool,
    #[command(flatten)]
    roster: RosterArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let course = Task::all(&context.course);
    let assignment =
        grading::assignment(&context, &course, args.assignment.as_deref(), &args.only)?;
    // All of the instructor's input is read before the long part.
    let mut gradebook = args.roster.read(&assignment)?;
    let roster = gradebook.as_mut().and_then(|read| read.as_mut().ok());
    let mut class = Class::read_for(&args.submissions, &args.out, roster.as_deref())?;
    if let Some(roster) = roster {
        roster.expect(class.platform)?;
        class.identify(roster);
    }
    let folder = args.shard.map_or(args.out.clone(), |shard| args.out.join(shard.folder()));
    ensure!(
        !args.secret_seed || assignment.seed.is_none(),
        "the assignment has a seed already; remove that line, or leave out --secret-seed"
    );
    let out = Out::take(&folder)?;
    let seed = match args.seed.or(assignment.seed) {
        Some(seed) => seed,
        None => out.secret_seed(args.secret_seed)?.unwrap_or(Seed::DEFAULT),
    };
    let settings = context.settings(args.device, Seed::Course(seed));
    // A missing GPU is one error, and not one for each answer.
    Checker::new(&context.course, settings.clone())?;

    let policy = HostPolicy::choose(sandbox::available(), args.allow_unsandboxed);
    if let HostPolicy::Refuse(reason) = &policy
        && assignment.items.iter().any(|item| item.task.host)
    {
        say(reason);
    }
    let mut judge = ChildJudge::new(&context.course, settings, policy);
    judge.host_time = Duration::from_secs(args.time_limit);
    assignment.items.iter().for_each(|item| warn_of_own(&context, &judge, &item.task));
    let run = Run {
        class: &class,
        course: &course,
        assignment: &assignment,
        judge: &judge,
        seed,
        device: args.device.name(),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        jobs: args.jobs.map_or(cores::count(), usize::from),
    };
    let meter = Meter::start();
    let end = run.judge(&out, &|progress| meter.show(progress));
    meter.clear();
    let end = end?;
    let (judged, seconds) = (count(end.judged, "answer"), meter.start.elapsed().as_secs_f64());
    println!("Judged {judged} in {seconds:.1} s, and reused {} identical ones.", end.reused);

    if args.shard.is_some() {
        let (students, out_dir) = (count(end.students, "student"), quoted(&args.out));
        println!("This shard's {students} are in {}.", folder.shown());
        println!("When all shards are done: {} merge {out_dir} --out DIR", program());
        let unjudged = run.unjudged(&out)?;
        if !unjudged.is_empty() {
            say(&format!("Not judged in full: {}", some_of(&unjudged)));
            return Ok(Exit::NotJudged);
        }
        return Ok(Exit::Success);
    }
    let judged = Judged::gather(std::slice::from_ref(&folder))?;
    grading::publish(&context, &judged, &assignment, gradebook, &out)
}

/// Tells the instructor if an own exercise is broken, or has only the cases of a handout.
fn warn_of_own(context: &Context, judge: &ChildJudge, task: &Task) {
    let (course, id) = (&context.course, &task.id);
    let Some(own) = course.exercise(id).and_then(|it| Own::of(course, it)) else { return };
    if let Some(fault) = judge.fault(task) {
        report::warn(&format!("`{id}` is broken, so no student gets a mark for it."));
        eprintln!("{}", text::finding(&fault, report::width()));
    } else if own.written().is_none() {
        report::warn(&format!(
            "this course is a handout, so `{id}` has only the fixed cases that students know, \
             whatever the seed, and no hidden ones. Grade in the course where it was written."
        ));
    }
}

/// Shows progress on standard error: one changing line in a terminal, and a rare one in a log.
struct Meter {
    start: Instant,
    shown: Mutex<Instant>,
    terminal: bool,
}

impl Meter {
    fn start() -> Self {
        let start = Instant::now();
        Self { start, shown: Mutex::new(start), terminal: io::stderr().is_terminal() }
    }

    fn show(&self, Progress { done, students, .. }: Progress) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        let pause = Duration::from_millis(if self.terminal { 100 } else { 10_000 });
        if shown.elapsed() < pause && !(self.terminal && done == 0) {
            return;
        }
        *shown = Instant::now();
        let seconds = self.start.elapsed().as_secs() as usize;
        let left = match (seconds * (students - done)).checked_div(done).filter(|_| seconds >= 2) {
            Some(left @ ..120) => format!(", about {left} s left"),
            Some(left) => format!(", about {} min left", left / 60),
            None => String::new(),
        };
        let line = format!("{done} of {students} students{left}");
        if self.terminal {
            let bar = "#".repeat(20 * done / students.max(1));
            eprint!("\r[{bar:<20}] {line:<45}");
        } else {
            eprintln!("{line}");
        }
    }

    fn clear(&self) {
        if self.terminal {
            eprint!("\r{:68}\r", "");
        }
    }
}
