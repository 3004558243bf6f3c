//! `autograder`: writes a Gradescope zip and a Classroom 50 bundle.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use checker::own::Own;
use checker::text::STRONG;
use checker::{Device, Seed};
use gradebook::autograder::{Baselines, Bundle, classroom50, gradescope};
use gradebook::text::{count, some_of};
use gradebook::{ChildJudge, Confinement, HostPolicy, Task};
use plain_text::ShowPath;

use super::{dist, handout};
use crate::Exit;
use crate::context::Context;
use crate::grading::{self, say};
use crate::output::println;
use crate::tree::Tree;

/// Write a Gradescope zip and a Classroom 50 bundle that grade an assignment
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask autograder --out ../autograders --assignment hw1.toml"
)]
pub(crate) struct Args {
    /// The folder for gradescope.zip and classroom50/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Grade only this exercise or lesson; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The exercises, points and seed [default: a point for each exercise]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// Put a built program in the Classroom 50 bundle, so that no job builds one. For kernel exercises
    #[arg(long)]
    prebuilt: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let tasks = Task::all(&context.course);
    let assignment = grading::assignment(&context, &tasks, args.assignment.as_deref(), &args.only)?;
    handout::keep_outside(&context.course.root, &args.out)?;
    let hosts = assignment.items.iter().filter(|item| item.task.host);
    let hosts: Vec<&str> = hosts.map(|item| &*item.task.id).collect();
    if args.prebuilt {
        const IMAGE: &str = "Leave out --prebuilt, and make an image from the bundle's Dockerfile.";
        ensure!(
            hosts.is_empty(),
            "a built program is not enough for {}, because host answers need Rust\n{IMAGE}",
            some_of(&hosts)
        );
        ensure!(
            OS == "linux",
            "Classroom 50 runs Linux, and cannot use a program for {OS}\n{IMAGE}"
        );
    }
    // The Classroom 50 bundle is public, so it has no own exercise of another assignment.
    let is_graded = |id: &str| assignment.items.iter().any(|item| item.task.id == id);
    let tree = || handout::tree_with(&context, None, &is_graded);
    let course = tree()?.into_files();
    let mut bundle = Bundle::new(&course, &assignment);
    // Only the course's own starters and solutions are run.
    let judge = |seed| {
        let settings = context.settings(Device::Sim, Seed::Course(seed));
        ChildJudge::new(&context.course, settings, HostPolicy::Run(Confinement::None))
    };
    bundle.baselines = Baselines::find(&assignment, &judge(Seed::DEFAULT).without_hidden_cases());
    let mut private = Bundle::new(&course, &assignment);
    private.baselines = bundle.baselines.clone();
    let (seed, mut own_ids) = (assignment.seed.unwrap_or(Seed::DEFAULT), Vec::new());
    for exercise in context.course.exercises().filter(|exercise| is_graded(exercise.id)) {
        if let Some(own) = Own::of(&context.course, exercise) {
            private.own_cases.extend(handout::seal(&context, exercise, &own, seed, true)?);
            own_ids.push(exercise.id.to_owned());
        }
    }
    if !own_ids.is_empty() {
        let own = assignment.clone().only(&own_ids)?;
        private.baselines.replace(Baselines::find(&own, &judge(seed)));
    }
    if let Some(cause) = bundle.baselines.unjudged().or(private.baselines.unjudged()) {
        bail!("{cause}\nNothing was written. Fix that, or give the exercise no partial credit.");
    }
    let (zip, folder) = (args.out.join("gradescope.zip"), args.out.join("classroom50"));
    classroom50::write_bundle(&folder, &bundle)?;
    gradescope::write_bundle(&zip, &private)?;
    if args.prebuilt {
        add_programs(&context, &tree()?, &folder.join(classroom50::PROGRAMS))?;
    }

    let exercises = count(assignment.items.len(), "exercise");
    println!("Both grade {exercises}, out of {}.", assignment.full_marks());
    println!("{STRONG}Gradescope:{STRONG:#}   upload {} at Configure Autograder", zip.shown());
    println!(
        "{STRONG}Classroom 50:{STRONG:#} commit {} as CLASSROOM/autograders/ASSIGNMENT",
        folder.shown()
    );
    say(match assignment.seed {
        Some(_) => {
            "The zip holds your seed. The Classroom 50 bundle is public, so it uses the default one."
        }
        None => {
            "Both use the cases that students know. For unseen ones on Gradescope, give the assignment a `seed`."
        }
    });
    say(&match (args.prebuilt, hosts.is_empty()) {
        (true, _) => {
            format!("Its program is for Linux on {ARCH}, so its jobs build nothing there.")
        }
        (false, true) => {
            "Each Classroom 50 job will build the course. Add --prebuilt to avoid that.".into()
        }
        (false, false) => {
            "Each Classroom 50 job will build the course, unless it runs in an image \
                           that was made from the bundle's Dockerfile."
                .into()
        }
    });
    if !own_ids.is_empty() {
        say(&format!(
            "Only Gradescope runs hidden cases. The Classroom 50 bundle has the handout's cases of {}.",
            some_of(&own_ids)
        ));
    }
    if classroom50::counts_hundredths(&assignment) {
        say("Classroom 50 takes only whole numbers, so its scores are in hundredths of a point.");
    }
    if !assignment.overrides.is_empty() {
        say("Overrides are left out. Adjust those marks on the platform.");
    }
    if assignment.penalises_lateness() {
        say("The late penalty is left out. Apply it on the platform.");
    }
    Ok(Exit::Success)
}

/// Builds the program into `folder`. It is linked afresh, because this one may carry the solutions.
fn add_programs(context: &Context, course: &Tree, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.shown()))?;
    let program = std::path::absolute(folder.join("gpu-course"))?;
    dist::link(&context.workspace, course, scratch.path(), &program)?;
    dist::add_helper(folder).map(drop)
}
