//! `update`: takes in a later handout, and says what became of the student's files.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use checker::text::{self, STRONG};
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::marker::Marker;
use crate::output::println;
use crate::tree::merge::Plan;
use crate::tree::{Tree, carried};
use crate::{Exit, report};

/// Update the course from a newer handout. Your answers are not overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask update ~/Downloads/week-2.zip")]
pub(crate) struct Args {
    /// The handout's folder or zip
    handout: PathBuf,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Use the handout even if it has fewer lessons than you have now
    #[arg(long)]
    older: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let root = &context.course.root;
    let later = Tree::received(&args.handout, root)?;
    let marker = later.marker().context("the handout cannot be taken in")?;
    let (through, whole) = (marker.through, context.whole());
    let count = |last| marker.up_to(&whole, Some(last)).len();
    if let (Some(theirs), Some(ours)) = (through, Marker::read(root)?.through)
        && (count(theirs), theirs) < (count(ours), ours)
        && !args.older
    {
        bail!(
            "this looks like an earlier handout: it ends at lesson {theirs}, and yours at {ours}\n\
             Nothing was changed. If it is the one that you want, add --older."
        );
    }
    let plan = Plan::new(root, later).context("nothing was changed")?;
    let numbered = (1_u32..).map(|number| context.state("before-update").join(number.to_string()));
    let aside = numbered.into_iter().find(|folder| !folder.exists()).unwrap_or_default();
    if !args.dry_run {
        let stopped = "the update stopped part way; nothing is lost, and running it again ends it";
        plan.apply(root, &aside).context(stopped)?;
    }

    describe(&plan, &aside);
    let shown = marker.extent();
    let count = plan.course_files();
    match (args.dry_run, count) {
        (true, _) => println!("Nothing was changed. Course files that would change: {count}."),
        (false, 0) => println!("The course's files were up to date. You have {shown}."),
        (false, _) => println!("Course files changed: {count}. You have {shown}."),
    }
    if count > 0 && !args.dry_run && super::watch::is_running(&context) {
        println!("`watch` still has the earlier lessons. Quit it, and start it again.");
    }
    if let Some(warning) = carried::mismatch(root).filter(|_| count > 0 && !args.dry_run) {
        report::warn(&warning);
    }
    Ok(Exit::Success)
}

fn describe(plan: &Plan, aside: &Path) {
    let section = |title: &str, paths: &[String]| {
        if !paths.is_empty() {
            let lines: String = paths.iter().map(|path| format!("  {path}\n")).collect();
            let title = text::wrap(title, "", "", report::width());
            println!("{STRONG}{}{STRONG:#}\n{}", title.trim_end(), text::safe(&lines));
        }
    };
    section("Fresh starters:", &plan.added);
    section("You had not begun these, so they follow the handout:", &plan.followed);
    let moved: Vec<_> = plan.moved.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
    section("Your answers went with their exercises to other lessons:", &moved);
    let outdated = format!(
        "Your answers stay as they are, but their starters changed or went. `{} reset NAME` \
         brings the new starter, and keeps a copy of yours:",
        program()
    );
    section(&outdated, &plan.outdated);
    let title = format!("These give way to the handout's. Yours are kept in {}:", aside.shown());
    section(&title, &plan.set_aside);
    if aside.join("left-over").exists() {
        let folder = aside.join("left-over").shown();
        section("Your own files from lessons that went are in:", &[folder]);
    }
}
