//! `bench`: times answers, solutions and tuned kernels against the CPU.

mod table;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anstream::{eprint, eprintln};
use anyhow::{Result, bail, ensure};
use bench::report::{Reason, Report, Sweep};
use bench::roofline::Roofline;
use bench::{Bench, Field, Progress, Settings, plot, pytorch, units};
use checker::{Checker, Device, Exercise, answers, text, wire};
use gpu_core::Limits;
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::output::{print, println};
use crate::{Exit, files, report};

/// Time your kernels against the CPU, the solutions and the tuned kernels
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask bench saxpy
  cargo xtask bench matmul-tiled --steps
  cargo xtask bench 15 16 --max-size 2^22")]
pub(crate) struct Args {
    /// Exercises, or lessons by number or folder name [default: all that can be timed]
    names: Vec<String>,
    /// The largest size, in elements: a number, or a power such as 2^28
    #[arg(long, value_name = "N", default_value = "2^26", value_parser = size)]
    max_size: u32,
    /// Also time each step from the solution to the tuned kernel
    #[arg(long)]
    steps: bool,
    /// Also time PyTorch on the tuned kernels' work
    #[arg(long)]
    pytorch: bool,
    /// The Python that has PyTorch
    #[arg(long, value_name = "PROGRAM", default_value = PYTHON, requires = "pytorch")]
    python: String,
    /// Where to run. auto: time a GPU, or count on the simulator if there is none. sim: only
    /// count. gpu: also accept a software driver
    #[arg(long, default_value = "auto")]
    device: Device,
    /// Where the plots and results.json go [default: .gpu-course/bench]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// Four bytes each make 4 GiB, past what any device binds, and indices must fit in 32 bits.
const LARGEST_SIZE: u32 = 1 << 30;

fn size(text: &str) -> Result<u32, String> {
    let digits = text.replace([',', '_'], "");
    let (base, power) = digits.split_once('^').unwrap_or((&digits, "1"));
    let value = base.parse::<u32>().ok().and_then(|base| base.checked_pow(power.parse().ok()?));
    value
        .filter(|size| (1..=LARGEST_SIZE).contains(size))
        .ok_or_else(|| "give a whole number from 1 to 2^30, such as 1000000 or 2^24".into())
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let context = Context::find()?;
    let exercises = timeable(&context, &args.names)?;
    let out = args.out.clone().unwrap_or_else(|| context.state("bench"));
    let mut report = Report { format: wire::FORMAT, ..Report::default() };
    // An unwritable folder should show now, and not after minutes of measuring.
    files::write(&out.join(".draft"), "")?;
    std::fs::remove_file(out.join(".draft"))?;

    let mut bench = args.open(&mut report)?;
    let mut roofline = bench.as_mut().map(Bench::roofline).transpose()?;
    args.show(table::heading(&report, roofline.as_ref(), report::width()));
    let checker = context.simulator()?;
    let (mut challenges, mut exit) = (Vec::new(), Exit::Success);
    for (done, exercise) in exercises.iter().enumerate() {
        let Some(field) = args.field(&context, &checker, exercise) else { continue };
        let place = format!("[{}/{}] {}", done + 1, exercises.len(), exercise.id);
        let sweep = match &mut bench {
            Some(bench) => bench.sweep(&field, &mut |progress| show_progress(&place, progress)),
            None => bench::count(&field, args.max_size),
        };
        if let Some(roofline) = &mut roofline {
            roofline.add(&field, &sweep);
        }
        status_line("");
        challenges.extend(field.plan.iter().flat_map(|plan| pytorch::challenges(plan, &sweep)));
        args.show(table::sweep(&sweep, report::width()));
        if let Some(svg) = plot::svg(&sweep, &report.device) {
            let path = out.join(format!("{}.svg", sweep.id));
            files::write(&path, svg)?;
            args.show(format!("  Plot: {}\n", text::safe(&path.shown())));
        }
        // The device's clock may fail at any measurement.
        for note in bench.iter().flat_map(Bench::notes) {
            if !report.notes.contains(&note) {
                args.show(format!("\n{}", text::wrap(&note, "", "", report::width())));
                report.notes.push(note);
            }
        }
        exit = reasons(&sweep).map(exit_for).fold(exit, Exit::max);
        let is_lost = reasons(&sweep).any(|reason| reason == Reason::Lost);
        report.exercises.push(sweep);
        save(&report, roofline.as_ref(), &out)?;
        if is_lost {
            let note = "The device was lost, so nothing more was timed. The results so far are \
                        kept. Run again with a lower --max-size.";
            args.show(format!("\n{}", text::wrap(note, "", "", report::width())));
            report.notes.push(note.into());
            break;
        }
    }
    if let Some(svg) = roofline.as_ref().and_then(|roofline| roofline.svg(&report.device)) {
        let path = out.join("roofline.svg");
        files::write(&path, svg)?;
        args.show(format!("\nRoofline: {}\n", text::safe(&path.shown())));
    }
    // PyTorch gets the GPU to itself.
    drop(bench);

    if args.pytorch {
        status_line("Timing PyTorch");
        let compared = pytorch::compare(&args.python, challenges);
        status_line("");
        match compared {
            Ok(compared) => args.show(table::pytorch(report.pytorch.insert(compared))),
            Err(error) => {
                eprintln!("\n{}", text::safe(&error.to_string()));
                report.notes.push(error.to_string());
                exit = Exit::NotJudged;
            }
        }
    }
    let (path, json) = save(&report, roofline.as_ref(), &out)?;
    if args.json {
        println!("{json}");
    } else {
        println!("\nEvery figure is in {}", text::safe(&path.shown()));
    }
    Ok(exit)
}

/// The selected exercises that come in any size.
fn timeable<'a>(context: &'a Context, names: &[String]) -> Result<Vec<&'a Exercise>> {
    for name in names {
        if context.select(&[name])?.iter().all(|exercise| exercise.sized.is_none()) {
            let all = context.course.exercises().filter(|exercise| exercise.sized.is_some());
            let ids: Vec<_> = all.map(|exercise| exercise.id).collect();
            bail!("`{name}` has no large sizes to time. These have: {}", ids.join(", "));
        }
    }
    let mut selected = context.select(names)?;
    selected.retain(|exercise| exercise.sized.is_some());
    ensure!(!selected.is_empty(), "nothing here can be timed; see `{} list`", program());
    Ok(selected)
}

impl Args {
    /// Opens the device and warms it up, or returns `None` if only the simulator is to be had.
    fn open(&self, report: &mut Report) -> Result<Option<Bench>> {
        let Some(gpu) = self.device.open(Limits::Adapter)? else {
            let why = match self.device {
                Device::Sim => "The simulator's speed says nothing about a GPU",
                _ => "No hardware GPU was found",
            };
            report.device = "simulator".into();
            report.notes.push(format!(
                "{why}, so nothing is timed. There are no plots and no roofline. These are the \
                 simulator's counts of the work that each kernel does: fewer is usually faster."
            ));
            return Ok(None);
        };
        status_line("Warming up");
        let bench = Bench::new(&gpu, Settings { max_size: self.max_size, ..Settings::default() });
        status_line("");
        let bench = bench?;
        report.device = gpu.name();
        report.copy = Some(bench.bandwidth());
        report.notes = bench.notes();
        Ok(Some(bench))
    }

    fn field(&self, context: &Context, checker: &Checker, exercise: &Exercise) -> Option<Field> {
        let (course, mut field) = (&context.course, Field::new(exercise)?);
        status_line(&format!("Checking {} on the simulator", exercise.id));
        field.add_answer("yours", checker, exercise, &context.answer(exercise).path);
        let wgsl = [gpu_shader::Language::Wgsl];
        let solution = answers::find(course, &course.solutions(), exercise, &wgsl).path;
        // A handout has no solutions.
        if solution.exists() {
            field.add_answer("solution", checker, exercise, &solution);
        }
        field.add_tuned(course, exercise, self.steps);
        Some(field)
    }

    fn show(&self, text: String) {
        if !self.json {
            print!("{text}");
        }
    }
}

/// What results.json holds.
#[derive(serde::Serialize)]
struct Results<'a> {
    #[serde(flatten)]
    report: &'a Report,
    roofline: Option<&'a Roofline>,
}

fn save(report: &Report, roofline: Option<&Roofline>, out: &Path) -> Result<(PathBuf, String)> {
    let json = serde_json::to_string_pretty(&Results { report, roofline })?;
    let path = out.join("results.json");
    files::write(&path, &json)?;
    Ok((path, json))
}

fn reasons(sweep: &Sweep) -> impl Iterator<Item = Reason> {
    sweep.kernels.iter().filter_map(|series| Some(series.stop.as_ref()?.reason))
}

/// A sweep is meant to end at a limit, and the solutions are worth timing before yours is done.
fn exit_for(reason: Reason) -> Exit {
    match reason {
        Reason::Todo | Reason::Limit | Reason::Memory | Reason::Slow => Exit::Success,
        Reason::Wrong => Exit::Failed,
        Reason::Lost | Reason::Error => Exit::NotJudged,
    }
}

fn show_progress(place: &str, Progress { size, doing }: Progress) {
    let line = format!("{place}, {} elements", units::count(size));
    if std::io::stderr().is_terminal() {
        status_line(&format!("{line}: {doing}"));
    } else if doing == "inputs" && size >= 1 << 24 {
        // A log gets a line only for the sizes that take a while.
        eprintln!("{line}");
    }
}

/// Replaces the terminal's last line.
fn status_line(line: &str) {
    if std::io::stderr().is_terminal() {
        let width = report::width().saturating_sub(1);
        eprint!("\r{:width$.width$}\r", text::safe(line));
    }
}
