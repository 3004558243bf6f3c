//! `new review`: says what an exercise that is only files still lacks.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use checker::kernel::Fallible;
use checker::mutants::{self, Amiss};
use checker::own::{Cases, Own, variants};
use checker::text::{self, BAD, GOOD, STRONG};
use checker::{
    Assessment, Checker, Code, Course, Device, Exercise, Finding, Seed, Status, answers,
};
use gpu_shader::{Language, Source};
use gradebook::text::count;
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::output::{print, println};
use crate::{Exit, report};

/// How many seeds the reference is tried with, beside the default one.
const SEEDS: u64 = 10;

/// From here on, the gap between two floats is over half of what an answer may differ by.
const COARSE: f64 = 512.0;

/// Say what an exercise that was made with --data still lacks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask new review negate")]
pub(crate) struct Args {
    /// Exercises, or lessons by number or folder name [default: all that were made with --data]
    names: Vec<String>,
    /// auto: also try the reference on a GPU, if there is one. sim: only the simulator
    #[arg(long, default_value = "auto")]
    device: Device,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Exit> {
    let course = context.whole();
    let written =
        |it| Own::of(&course, it).filter(|own| own.written().is_some()).map(|own| (it, own));
    let chosen: Vec<_> = course.select(&args.names)?.into_iter().filter_map(written).collect();
    ensure!(
        !chosen.is_empty(),
        "no exercise that was made with --data is there to review\n\
         `{} new exercise ID --lesson N --data` starts one. For an exercise in Rust, run its \
         lesson's tests.",
        program()
    );
    if !args.device.simulates() {
        bail!("a review needs the simulator; use --device auto, sim or gpu");
    }
    let checker =
        |device| Checker::new(&course, context.settings(device, Seed::Course(Seed::DEFAULT)));
    let (simulator, with_gpu) = (checker(Device::Sim)?, checker(args.device)?.show_hidden_cases());
    let mut exit = Exit::Success;
    for (exercise, own) in &chosen {
        let mut review =
            Review { course: &course, simulator: &simulator, exercise, own, lacks: Vec::new() };
        let tried = review.everything(&with_gpu).map_err(|fault| review.lacks.push(drawn(&fault)));
        match (tried, review.lacks.len()) {
            (Ok(tried), 0) => println!("{GOOD}{} lacks nothing.{GOOD:#} {tried}", exercise.id),
            (_, lacks) => {
                println!("{BAD}{} has {} to fix:{BAD:#}\n", exercise.id, count(lacks, "thing"));
                review.lacks.iter().for_each(|lack| print!("{lack}\n"));
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}

struct Review<'a> {
    course: &'a Course,
    simulator: &'a Checker,
    exercise: &'a Exercise,
    own: &'a Own,
    /// Each as it is printed.
    lacks: Vec<String>,
}

impl Review<'_> {
    /// Says what was tried. A fault that leaves nothing else to try ends the review.
    fn everything(&mut self, with_gpu: &Checker) -> Fallible<String> {
        let cases = |variant, seed| {
            self.own.cases(variant, Seed::Course(seed), &self.simulator.settings().compiler)
        };
        let all = (0..self.own.variants()?).map(|variant| cases(variant, Seed::DEFAULT));
        let all = all.collect::<Fallible<Vec<_>>>()?;
        let mut is_random = false;
        for seed in 1..=SEEDS {
            let other =
                cases(0, seed).map_err(|it| it.note(format!("`--seed {seed}` repeats it.")))?;
            is_random |= serde_json::json!(other) != serde_json::json!(all[0]);
        }
        if !is_random {
            self.lack("No case is random", "An answer could list the results. Use `random:n`.");
        }
        let path = self.own.written().map(|(_, reference)| reference).unwrap_or(Path::new(""));
        let reference = self.own.fill(&read(path)?, 0)?;
        self.words();
        self.numbers(&all);
        let on_gpu = with_gpu.assess(self.exercise, path, &mut |_| {});
        self.must_be_clean("The reference", &on_gpu);
        self.starters(&all)?;
        self.variants(&reference, &all);
        self.other_answers(path, &all[0])?;
        let mutants = self.mutants(&reference, &all[0])?;
        Ok(format!(
            "Tried: {}, {} hidden, {}, {}, on {}.",
            count(all[0].open.len() + all[0].hidden.len(), "case"),
            all[0].hidden.len(),
            count(all.len(), "variant"),
            count(mutants, "mutant"),
            on_gpu.verdict.devices.join(" and ")
        ))
    }

    fn lack(&mut self, what: &str, fix: &str) {
        let wrap =
            |text: &str, indent| text::wrap(&text::safe(text), indent, indent, report::width());
        self.lacks.push(format!(
            "{STRONG}{}{STRONG:#}\n{}",
            wrap(what, "").trim_end(),
            wrap(fix, "  ")
        ));
    }

    fn assess(&self, source: &Source, cases: &Cases) -> Assessment {
        self.simulator.assess_on(self.exercise, source, cases)
    }

    fn must_be_clean(&mut self, what: &str, assessment: &Assessment) {
        for finding in text::diagnoses(assessment.diagnoses(), report::width()) {
            self.lacks.push(format!("{STRONG}{what} has a finding{STRONG:#}\n{finding}"));
        }
    }

    fn words(&mut self) {
        let Exercise { task, hints, .. } = self.exercise;
        if task.contains("TODO") {
            self.lack("The task still has a TODO", "Write your own, with its names and limits.");
        }
        if hints.is_empty() || hints.iter().any(|hint| hint.contains("TODO")) {
            self.lack(
                "The hints are not written",
                "Give `hints`, from a nudge to nearly the answer.",
            );
        }
    }

    /// A right answer that adds in another order must pass too.
    fn numbers(&mut self, all: &[Cases]) {
        let cases = all.iter().flat_map(|cases| cases.open.iter().chain(&cases.hidden));
        let mut slots = cases.flat_map(|case| &case.slots);
        let coarse = slots.find_map(|slot| {
            let data = slot.expected.as_ref()?;
            let mut numbers = (0..data.len()).flat_map(|index| data.numbers(index));
            Some((slot.name, numbers.find(|it| it.abs() >= COARSE && it.fract() != 0.0)? as f32))
        });
        if let Some((name, value)) = coarse {
            let fix = format!(
                "A float may differ by only {}, so a right answer that rounds in another way could \
                 fail. Keep results below {COARSE}, or use whole numbers.",
                checker::compare::TOLERANCE
            );
            self.lack(&format!("`{name}` has a result as large as {value}"), &fix);
        }
    }

    fn starters(&mut self, all: &[Cases]) -> Fallible<()> {
        let [wgsl, others @ ..] =
            Language::ALL.map(|it| self.course.starter(self.exercise, it.extensions()[0]));
        if !wgsl.exists() {
            let fix = format!("Write {}. Students begin in WGSL.", wgsl.shown());
            self.lack("There is no starter in WGSL", &fix);
        }
        for path in [wgsl].into_iter().chain(others).filter(|path| path.exists()) {
            let (starter, name) = (read(&path)?, format!("The starter {}", path.shown()));
            let lines: Vec<_> = starter.text.lines().filter_map(variants::named_on).collect();
            if all.len() > 1 && lines != [""] {
                let fix = format!("Give it the line `{}`, with nothing after it.", variants::LINE);
                self.lack(&format!("{name} has no place for the student's id"), &fix);
            }
            let tried: Vec<_> = all.iter().map(|cases| self.assess(&starter, cases)).collect();
            let cannot_run = |it: &&Finding| {
                !it.code.blames_answer()
                    || matches!(it.code, Code::CompileError | Code::Validation)
                    || (it.code == Code::Interface && !tried[0].verdict.output_right)
            };
            if let Some(variant) = tried.iter().position(|it| it.verdict.status == Status::Pass) {
                let which =
                    if all.len() > 1 { format!(" variant #{}", variant + 1) } else { "".into() };
                self.lack(&format!("{name} passes{which}"), "Take the answer out of it.");
            } else if let Some(finding) = tried[0].verdict.findings.iter().find(cannot_run) {
                self.lacks
                    .push(format!("{STRONG}{name} does not run{STRONG:#}\n{}", drawn(finding)));
            }
        }
        Ok(())
    }

    fn variants(&mut self, first: &Source, all: &[Cases]) {
        let passes = |cases| self.assess(first, cases).verdict.status == Status::Pass;
        if let Some(other) = all[1..].iter().position(passes) {
            self.lack(
                &format!("The answer to variant #1 passes variant #{} too", other + 2),
                "Use each name of `[vary]` in the reference itself, and not only as a parameter.",
            );
        }
    }

    /// Solutions in other languages and those under other/ must pass. Those under wrong/ must fail.
    fn other_answers(&mut self, reference: &Path, cases: &Cases) -> Fallible<()> {
        let extensions = answers::extensions(self.exercise, &Language::ALL);
        for (folder, is_right) in [("", true), ("other", true), ("wrong", false)] {
            let folder = reference.with_file_name(folder);
            let mut paths = answers::all_in(&folder, self.exercise.id, &extensions);
            paths.retain(|path| path != reference);
            for path in paths {
                let tried = self.assess(&self.own.fill(&read(&path)?, 0)?, cases);
                let name = path.shown();
                if is_right {
                    self.must_be_clean(&name, &tried);
                } else if tried.verdict.status == Status::Pass {
                    self.lack(&format!("{name} passes"), "Add a case that it fails.");
                }
            }
        }
        Ok(())
    }

    /// Returns how many mutants could be tried.
    fn mutants(&mut self, reference: &Source, cases: &Cases) -> Fallible<usize> {
        let mut tried = 0;
        let all = mutants::try_all(reference, |mutant| {
            tried += 1;
            self.assess(mutant, cases).verdict
        })?;
        let list = mutants::survivors(&reference.path).shown();
        let file = reference.path.file_name().unwrap_or_default().shown();
        for amiss in all {
            match amiss {
                Amiss::Survives(name) => {
                    let fix = format!(
                        "Add a case that it fails. If it is still right, say why in {list}:"
                    );
                    self.lack(&format!("A mutant survives: {name}"), &fix);
                    let lines =
                        format!("    [{file:?}]\n    {} = \"REASON\"\n", serde_json::json!(name));
                    self.lacks.last_mut().into_iter().for_each(|last| *last += &text::safe(&lines));
                }
                Amiss::Stale(name) => self.lack(
                    &format!("{list} excuses a mutant that does not survive: {name}"),
                    "Remove that line.",
                ),
                _ => tried -= 1,
            }
        }
        Ok(tried)
    }
}

fn read(path: &Path) -> Fallible<Source> {
    Ok(Source::read(path).map_err(Finding::from)?)
}

fn drawn(finding: &Finding) -> String {
    text::finding(finding, report::width())
}
