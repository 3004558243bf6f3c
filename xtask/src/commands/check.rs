//! `check`: judges answers, and explains the first that does not pass.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anstream::{print, println};
use anyhow::{Result, bail, ensure};
use checker::answers::{self, Answer};
use checker::text::{self, STRONG};
use checker::{Checker, Device, Exercise, Kind, Seed, Status, Verdict, wire};
use gpu_shader::Language;

use crate::context::{Context, program};
use crate::files::quoted;
use crate::{Exit, report};

/// Check your answers against the CPU, on the simulator and then on your GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask check                     every exercise
  cargo xtask check saxpy 3             one exercise, and all of lesson 3
  cargo xtask check saxpy --file my.wgsl")]
pub(crate) struct Args {
    /// Exercises, or lessons by number or folder name [default: all]
    names: Vec<String>,
    /// Check the solutions instead of your answers
    #[arg(long, group = "source")]
    solutions: bool,
    /// Read the answers from a folder laid out like exercises/
    #[arg(long, value_name = "DIR", group = "source")]
    from: Option<PathBuf>,
    /// Check this file as the answer to one exercise
    #[arg(long, value_name = "PATH", group = "source")]
    file: Option<PathBuf>,
    /// Take kernel answers in this language only: wgsl, glsl or hlsl
    #[arg(long, value_parser = super::language::parse, conflicts_with = "file")]
    language: Option<Language>,
    /// auto: the simulator, then a GPU if there is one; sim; gpu: both; gpu-only
    #[arg(long, default_value = "auto")]
    device: Device,
    /// The seed of the random cases
    #[arg(long, value_name = "N", default_value_t = Seed::DEFAULT)]
    seed: u64,
    /// Repeat the cases that your instructor's feedback names
    #[arg(long, value_name = "N", conflicts_with = "seed")]
    case_seed: Option<u64>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let work = args.answers(&context)?;
    let seed = args.case_seed.map_or(Seed::Course(args.seed), Seed::Exercise);
    let checker = Checker::new(&context.course, context.settings(args.device, seed))?;

    // The lines of 48 untouched starters would bury those that matter.
    let listed = |verdict: &Verdict| verdict.status != Status::Todo || !args.names.is_empty();
    let simulated = |verdict: &Verdict| {
        if !args.json && work.len() == 1 {
            println!("{} is right on the simulator. Looking for a GPU to try it on...", verdict.id);
        }
    };
    let mut verdicts = check_all(&checker, &work, &simulated, |verdict| {
        if !args.json && listed(verdict) {
            println!("{}", report::line(verdict));
        }
    });

    if let Some(path) = &args.junit {
        gradebook::junit::write(path, &verdicts.iter().map(Into::into).collect::<Vec<_>>())?;
    }
    if args.json {
        for verdict in verdicts.iter_mut().filter(|_| !args.names.is_empty()) {
            verdict.notes.extend(crate::pictures::note(&context, verdict));
        }
        let document = wire::Check {
            format: wire::FORMAT,
            seed: args.case_seed.unwrap_or(args.seed),
            devices: checker.devices(),
            exercises: verdicts.iter().map(Verdict::to_wire).collect(),
        };
        println!("{}", serde_json::to_string_pretty(&document)?);
    } else {
        let mut blocks = args.explanations(&context, &work, &verdicts);
        blocks.push(args.ending(&checker, &verdicts));
        print!("{}{}", if verdicts.iter().any(listed) { "\n" } else { "" }, blocks.join("\n"));
    }
    Ok(verdicts.iter().map(|verdict| verdict.status.into()).max().unwrap_or(Exit::Success))
}

/// Checks on every core, and hands `done` each verdict in order as soon as it is ready.
pub(crate) fn check_all(
    checker: &Checker,
    work: &[(&Exercise, Answer)],
    simulated: &(dyn Fn(&Verdict) + Sync),
    mut done: impl FnMut(&Verdict),
) -> Vec<Verdict> {
    let next = AtomicUsize::new(0);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (mut early, mut verdicts) = (BTreeMap::new(), Vec::new());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; cores.min(work.len())] {
            let next = &next;
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some((exercise, answer)) = work.get(index) else { break };
                    let start = Instant::now();
                    let mut verdict =
                        checker.check_in_stages(exercise, &answer.path, &mut |so_far| {
                            simulated(so_far)
                        });
                    verdict.time = start.elapsed();
                    verdict.notes.extend(answer.note());
                    sender.send((index, verdict)).ok();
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

impl Args {
    /// The selected exercises, each with the file to judge.
    fn answers<'a>(&self, context: &'a Context) -> Result<Vec<(&'a Exercise, Answer)>> {
        let course = &context.course;
        if let Some(path) = &self.file {
            let exercise = match self.names.as_slice() {
                [name] => context.one(name)?,
                [] => context.one(&path.to_string_lossy()).map_err(|_| {
                    anyhow::anyhow!(
                        "name the exercise that the file answers: check NAME --file PATH"
                    )
                })?,
                _ => bail!("--file is the answer to one exercise, so give just one NAME"),
            };
            let is_shader = Language::from_path(path).is_some();
            ensure!(
                exercise.kind() == Kind::Kernel || !is_shader,
                "the answer to `{}` is Rust, but {} is a shader",
                exercise.id,
                path.display()
            );
            return Ok(vec![(exercise, Answer { path: path.clone(), passed_over: Vec::new() })]);
        }
        let (folder, languages) = match (&self.from, self.solutions) {
            (Some(folder), _) => {
                ensure!(folder.is_dir(), "{} is not a folder; check its path", folder.display());
                (folder.clone(), Some(Language::ALL.into()))
            }
            (None, true) => {
                let missing = "this copy of the course has no solutions/; `hint NAME` may help";
                ensure!(course.solutions().is_dir(), missing);
                (course.solutions(), Some(vec![Language::Wgsl]))
            }
            (None, false) => (course.answers(), None),
        };
        let languages = self.language.map(|only| vec![only]).or(languages);
        let found = |exercise| {
            let languages = languages.clone().unwrap_or_else(|| context.languages(exercise));
            (exercise, answers::find(course, &folder, exercise, &languages))
        };
        let mut work: Vec<_> = context.select(&self.names)?.into_iter().map(found).collect();
        if self.solutions && self.language.is_some_and(|only| only != Language::Wgsl) {
            // Only some exercises have a solution in an engine's language.
            work.retain(|(exercise, answer)| {
                exercise.kind() == Kind::Kernel && answer.path.exists()
            });
            ensure!(!work.is_empty(), "none of those exercises has a solution in that language");
        }
        Ok(work)
    }

    /// In full: all that was named; or with no NAME, the last pass and the first of the rest.
    fn explanations(
        &self,
        context: &Context,
        work: &[(&Exercise, Answer)],
        verdicts: &[Verdict],
    ) -> Vec<String> {
        let last_pass = verdicts.iter().rposition(|verdict| verdict.status == Status::Pass);
        let next = verdicts.iter().position(|verdict| verdict.status != Status::Pass);
        let named =
            |&index: &usize| !self.names.is_empty() && verdicts[index].status != Status::Todo;
        let chosen = |index: &usize| named(index) || [last_pass, next].contains(&Some(*index));
        let mut chosen: Vec<_> = (0..verdicts.len()).filter(chosen).collect();
        // What needs work comes last, where the eye is.
        chosen.sort_by_key(|&index| verdicts[index].status != Status::Pass);
        let width = report::width();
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
            let (exercise, verdict) = (work[index].0, &verdicts[index]);
            blocks.push(text::details(verdict, width));
            blocks.push(crate::pictures::show(context, verdict, width));
            if verdict.status != Status::Pass {
                let mut steps = report::task(&context.course, exercise, verdict, width);
                steps += &format!("{STRONG}Then:{STRONG:#} {}\n", self.repeat("check", exercise));
                if super::explain::would_help(exercise, verdict) {
                    let command = self.repeat("explain", exercise);
                    steps += &format!("{STRONG}Look:{STRONG:#} {command} --open\n");
                }
                steps += &format!("{STRONG}Help:{STRONG:#} {} hint {}\n", program(), exercise.id);
                blocks.push(steps);
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks
    }

    /// The command that checks or explains one exercise, with the same answer and cases.
    fn repeat(&self, command: &str, exercise: &Exercise) -> String {
        let flags = [
            self.solutions.then(|| "--solutions".to_owned()),
            self.from.as_ref().map(|folder| format!("--from {}", quoted(folder))),
            self.file.as_ref().map(|file| format!("--file {}", quoted(file))),
            self.language.map(|only| format!("--language {}", only.to_string().to_lowercase())),
            (self.device != Device::Auto && command == "check")
                .then(|| format!("--device {}", self.device.name())),
            (self.seed != Seed::DEFAULT).then(|| format!("--seed {}", self.seed)),
            self.case_seed.map(|seed| format!("--case-seed {seed}")),
        ];
        let flags = flags.into_iter().flatten().map(|flag| format!(" {flag}"));
        format!("{} {command} {}{}", program(), exercise.id, flags.collect::<String>())
    }

    fn ending(&self, checker: &Checker, verdicts: &[Verdict]) -> String {
        let devices = checker.devices();
        let passed = verdicts.iter().any(|verdict| verdict.status == Status::Pass);
        let alone = match self.device {
            Device::Auto if devices.len() == 1 && passed => " (no GPU was found)",
            _ => "",
        };
        let tally = report::tally(verdicts.iter().map(|verdict| verdict.status));
        format!("{STRONG}{tally}{STRONG:#}. Devices: {}{alone}.\n", devices.join(", "))
    }
}
