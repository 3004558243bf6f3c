//! `check`: judges answers, and explains the first that does not pass.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, bail, ensure};
use checker::answers::{Answer, language_of};
use checker::text::{self, STRONG};
use checker::{Assessment, Checker, Device, Exercise, Kind, Seed, Status, wire};
use course_core::text::details;
use gpu_shader::Language;

use crate::answer_args::AnswerArgs;
use crate::context::{Context, program};
use crate::debug_args::{self, DebugArgs};
use crate::output::{print, println};
use crate::scope::Scope;
use crate::{Exit, cores, report, tools};

/// Check your answers against the CPU, on the simulator and then on your GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask check                     every exercise
  cargo xtask check --kernels           every exercise that needs no Rust
  cargo xtask check saxpy 3             one exercise, and all of lesson 3
  cargo xtask check saxpy --file my.wgsl
  cargo xtask check saxpy --trace 3     each line that invocation 3 ran
  cargo xtask check saxpy --trace 'y[3]'")]
pub(crate) struct Args {
    /// Exercises, or lessons by number or folder name [default: all]
    names: Vec<String>,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    answer: AnswerArgs,
    #[command(flatten)]
    debug: DebugArgs,
    /// Where to run. auto: the simulator, then a GPU if there is one. sim: only the simulator.
    /// gpu: both. gpu-only: only a GPU
    #[arg(long, default_value = "auto")]
    device: Device,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// A [`wire::Check`] whose exercises have their prints, traces and profiles.
#[derive(serde::Serialize)]
struct Document<'a> {
    format: u32,
    seed: u64,
    devices: Vec<String>,
    exercises: Vec<Judged<'a>>,
}

#[derive(serde::Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    exercise: wire::Exercise,
    #[serde(flatten)]
    debugged: gpu_probe::debug::wire::Keys<'a>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let (work, seed) = (args.answers(&context)?, args.answer.seed());
    let request = args.debug.request(args.device)?;
    if request.asks_for_more() {
        ensure!(
            matches!(work[..], [(only, _)] if only.kind() == Kind::Kernel),
            "--trace and --profile are for one exercise in which you write the kernel, as in \
             `check saxpy --trace 3`. For any other shader, give them to `run`"
        );
    }
    let checker = args.answer.checker(&context, args.device)?;

    // The lines of so many untouched starters would bury those that matter.
    let listed = |one: &Assessment| one.verdict.status != Status::Todo || !args.names.is_empty();
    let simulated = |Assessment { verdict, .. }: &Assessment| {
        if !args.json && work.len() == 1 {
            println!("{} is right on the simulator. Looking for a GPU to try it on...", verdict.id);
        }
    };
    // A check of the whole course stays short, so it leaves starters alone.
    let is_in_full = args.json || !args.names.is_empty() || work.len() == 1;
    let assess = |exercise: &Exercise, file: &Path| match is_in_full {
        true => checker.assess_in_full(exercise, file, &request, &mut &simulated),
        false => checker.assess(exercise, file, &mut &simulated),
    };
    let mut all = check_all(&work, &assess, |assessment| {
        if !args.json && listed(assessment) {
            println!("{}", report::line(assessment));
        }
    });

    for index in if args.json { (0..all.len()).collect() } else { args.shown_in_full(&all) } {
        debug_args::debug(&mut all[index], &request)?;
    }
    if let Some(path) = &args.junit {
        gradebook::junit::write(path, &all.iter().map(Into::into).collect::<Vec<_>>())?;
    }
    if args.json {
        for Assessment { verdict, .. } in all.iter_mut().filter(|_| !args.names.is_empty()) {
            verdict.notes.extend(crate::pictures::note(&context, verdict));
        }
        let (Seed::Course(seed) | Seed::Exercise(seed)) = seed;
        let exercises = all.iter().map(|one| Judged {
            exercise: one.to_wire(),
            debugged: one.debugged().report.to_wire(),
        });
        let (format, devices) = (wire::FORMAT, checker.devices());
        let document = Document { format, seed, devices, exercises: exercises.collect() };
        println!("{}", serde_json::to_string_pretty(&document)?);
    } else {
        let mut blocks = args.explanations(&context, &work, &all);
        blocks.push(args.ending(&checker, &all));
        print!("{}{}", if all.iter().any(listed) { "\n" } else { "" }, blocks.join("\n"));
    }
    Ok(all.iter().map(|one| one.verdict.status.into()).max().unwrap_or(Exit::Success))
}

/// Checks on every core, and hands `done` each verdict in order as soon as it is ready.
pub(crate) fn check_all(
    work: &[(&Exercise, Answer)],
    assess: &(dyn Fn(&Exercise, &Path) -> Assessment + Sync),
    mut done: impl FnMut(&Assessment),
) -> Vec<Assessment> {
    let next = AtomicUsize::new(0);
    let (mut early, mut verdicts) = (BTreeMap::new(), Vec::new());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; cores::count().min(work.len())] {
            let (next, share) = (&next, cores::Share::take());
            scope.spawn(move || {
                // When no exercise is left, the sweeps of the last ones get this core.
                let _share = share;
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some((exercise, answer)) = work.get(index) else { break };
                    let start = Instant::now();
                    let mut assessment = assess(exercise, &answer.path);
                    assessment.verdict.time = start.elapsed();
                    assessment.verdict.notes.extend(answer.note());
                    sender.send((index, assessment)).ok();
                }
            });
        }
        for (index, verdict) in receiver {
            early.insert(index, verdict);
            while let Some(verdict) = early.remove(&verdicts.len()) {
                done(&verdict);
                verdicts.push(verdict);
            }
        }
    });
    verdicts
}

/// The command that gives a hint in the language of `file`, which need not be the usual answer.
fn hint_command(context: &Context, exercise: &Exercise, file: &Path) -> String {
    let (command, language) = (format!("{} hint {}", program(), exercise.id), language_of(file));
    match language == language_of(&context.answer(exercise).path) {
        true => command,
        false => format!("{command} --language {}", language.to_string().to_lowercase()),
    }
}

impl Args {
    /// The selected exercises, each with the file to judge.
    fn answers<'a>(&self, context: &'a Context) -> Result<Vec<(&'a Exercise, Answer)>> {
        let only = |exercise: &Exercise| self.scope.select(context, &[exercise.id.into()]);
        let exercises = match (&self.answer.file, self.names.as_slice()) {
            (None, names) => self.scope.select(context, names)?,
            (Some(_), [name]) => only(context.one(name)?)?,
            (Some(path), []) => only(context.one(&path.to_string_lossy()).map_err(|_| {
                anyhow!("name the exercise that the file answers: check NAME --file PATH")
            })?)?,
            _ => bail!("--file is the answer to one exercise, so give just one NAME"),
        };
        let found = |exercise| Ok((exercise, self.answer.find(context, exercise)?));
        let mut work = exercises.into_iter().map(found).collect::<Result<Vec<_>>>()?;
        if self.answer.solutions && self.answer.language.is_some_and(|only| only != Language::Wgsl)
        {
            // An instructor's own exercise may have a solution in WGSL only.
            work.retain(|(exercise, answer)| {
                exercise.kind() == Kind::Kernel && answer.path.exists()
            });
            ensure!(!work.is_empty(), "none of those exercises has a solution in that language");
        }
        Ok(work)
    }

    /// All that was named; or with no NAME, the last pass and the first of the rest.
    fn shown_in_full(&self, all: &[Assessment]) -> Vec<usize> {
        let verdicts: Vec<_> = all.iter().map(|one| &one.verdict).collect();
        let last_pass = verdicts.iter().rposition(|verdict| verdict.status == Status::Pass);
        let next = verdicts.iter().position(|verdict| verdict.status != Status::Pass);
        let named = |&index: &usize| !self.names.is_empty() && !report::is_blank(verdicts[index]);
        let chosen = |index: &usize| named(index) || [last_pass, next].contains(&Some(*index));
        let mut chosen: Vec<_> = (0..verdicts.len()).filter(chosen).collect();
        // What needs work comes last, where the eye is.
        chosen.sort_by_key(|&index| verdicts[index].status != Status::Pass);
        chosen
    }

    fn explanations(
        &self,
        context: &Context,
        work: &[(&Exercise, Answer)],
        all: &[Assessment],
    ) -> Vec<String> {
        let verdicts: Vec<_> = all.iter().map(|one| &one.verdict).collect();
        let (chosen, width) = (self.shown_in_full(all), report::width());
        let mut blocks = Vec::new();
        for (index, verdict) in verdicts.iter().enumerate() {
            if chosen.contains(&index) {
                continue;
            }
            let notes = verdict.notes.iter().filter(|note| *note != Device::UNCHECKED);
            blocks.extend(
                notes.map(|note| text::wrap(&format!("{}: {note}", verdict.id), "", "", width)),
            );
        }
        for index in chosen {
            let (exercise, verdict) = (work[index].0, verdicts[index]);
            blocks.push(details(&all[index], width));
            blocks.extend(debug_args::advice(&all[index], &self.repeat("check", exercise)));
            // A picture would push the trace or the profile out of view.
            if !all[index].debugged().report.has_more() {
                blocks.push(crate::pictures::show(context, verdict, width));
            }
            if verdict.status != Status::Pass {
                let mut steps = report::task(&context.course, exercise, verdict, width);
                steps += &format!("{STRONG}Then:{STRONG:#} {}\n", self.repeat("check", exercise));
                if super::explain::would_help(exercise, verdict) {
                    let command = self.repeat("explain", exercise);
                    steps += &format!("{STRONG}Look:{STRONG:#} {command} --open\n");
                }
                let command = hint_command(context, exercise, &verdict.file);
                steps += &format!("{STRONG}Help:{STRONG:#} {command}\n");
                if exercise.kind() == Kind::Host && !tools::has_rust() {
                    steps += &format!(
                        "{STRONG}Skip:{STRONG:#} This exercise needs Rust. `{} check --kernels` \
                         leaves it out.\n",
                        program()
                    );
                }
                blocks.push(steps);
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks
    }

    /// The command that checks or explains one exercise, with the same answer and cases.
    fn repeat(&self, command: &str, exercise: &Exercise) -> String {
        let has_device = self.device != Device::Auto && command == "check";
        let device =
            if has_device { format!(" --device {}", self.device.name()) } else { "".into() };
        format!("{} {command} {}{}{device}", program(), exercise.id, self.answer.repeat())
    }

    fn ending(&self, checker: &Checker, all: &[Assessment]) -> String {
        let statuses = all.iter().map(|one| one.verdict.status);
        let devices = checker.devices();
        let passed = statuses.clone().any(|status| status == Status::Pass);
        let alone = match self.device {
            Device::Auto if devices.len() == 1 && passed => " (no GPU was found)",
            _ => "",
        };
        let tally = report::tally(statuses);
        format!("{STRONG}{tally}{STRONG:#}. Devices: {}{alone}.\n", devices.join(", "))
    }
}
