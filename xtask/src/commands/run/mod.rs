//! `run`: any compute shader, with its inputs from the command line or from a job file.

mod times;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Context as _, Result, bail, ensure};
use checker::{Code, Device, Finding, Status};
use gpu_probe::debug::Report;
use gpu_probe::debug::wire::Keys;
use plain_text::ShowPath;
use runner::{Assignment, Examination, Extras, Outcome, Refusal, Request, Results, Workload};
use serde::Serialize;

use crate::debug_args::{self, DebugArgs};
use crate::macro_args::MacroArgs;
use crate::output::print;
use crate::{Exit, files, pictures, report, tools};

/// Run any compute shader on the simulator and your GPU, and show its results and mistakes
#[derive(clap::Args)]
#[command(after_help = "DATA is 1,2,3 or zeros:N, ramp:N (0 to N-1), random:N or @FILE.

Examples:
  cargo xtask run saxpy.wgsl --groups 4 --buffer x=ramp:200 --buffer y=zeros:200 --set a=2
  cargo xtask run blur.glsl --groups 8,8 --texture source=@cat.png --save blurred=out.png
  cargo xtask run sum.wgsl --generate --trace 'y[0]'
  cargo xtask run Boids.compute --print-job > boids.toml
  cargo xtask run boids.toml --expect boids=@reference.npy")]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    macros: MacroArgs,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    debug: DebugArgs,
    /// Print a job file with a pass for each of the shader's kernels, and run nothing
    #[arg(long, conflicts_with_all = ["ResultArgs", "entry", "groups", "buffer", "set", "texture",
        "sampler", "explain", "time", "json", "DebugArgs"])]
    print_job: bool,
    /// Time each pass on a GPU
    #[arg(long)]
    time: bool,
    /// Also draw what each invocation did, as a page [default: FILE.html, in this folder]
    #[arg(long, value_name = "PAGE")]
    explain: Option<Option<PathBuf>>,
    /// Where to run. auto: the simulator, then a GPU if there is one. sim: only the simulator.
    /// gpu: both. gpu-only: only a GPU
    #[arg(long, default_value = "auto")]
    device: Device,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct ResultArgs {
    /// Compare a result with your own values, and fail if they differ
    #[arg(long, value_name = "NAME=DATA", value_parser = assignment)]
    expect: Vec<Assignment>,
    /// The most that a float may differ from the expected one [default: 0.0001]
    #[arg(long, value_name = "NUMBER")]
    tolerance: Option<f64>,
    /// Accept a kind of finding that you intend, such as data-race, and go on
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Write a result as .csv, .png, .npy or .bin, or a texture's frames as .apng
    #[arg(long, value_name = "NAME=PATH", value_parser = assignment)]
    save: Vec<Assignment>,
}

#[derive(clap::Args)]
struct Inputs {
    /// The shader (.wgsl, .glsl, .comp, .compute or .hlsl), or a job file (.toml)
    file: PathBuf,
    /// The kernel to run, where the file has several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Workgroups along each axis [default: 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = groups)]
    groups: Option<[u32; 3]>,
    /// Fill a buffer's numbers in order, with padding skipped
    #[arg(long, value_name = "NAME=DATA", value_parser = assignment)]
    buffer: Vec<Assignment>,
    /// Give a parameter or an override its value; a vector is 1,2,3
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<Assignment>,
    /// Fill a texture from @FILE.png or @FILE.npy, or with zeros:WxH, ramp:WxH or random:WxH
    #[arg(long, value_name = "NAME=IMAGE", value_parser = assignment)]
    texture: Vec<Assignment>,
    /// Choose linear or nearest, and clamp, repeat or mirror [default: linear,clamp]
    #[arg(long, value_name = "NAME=MODES", value_parser = assignment)]
    sampler: Vec<Assignment>,
    /// Generate every input that is not given
    #[arg(long)]
    generate: bool,
}

fn assignment(text: &str) -> Result<Assignment, String> {
    let (name, value) =
        text.split_once('=').ok_or("write a name, `=` and a value, with no spaces")?;
    Ok((name.trim().into(), value.into()))
}

fn groups(text: &str) -> Result<[u32; 3], String> {
    let counts: Option<Vec<u32>> = text.split([',', 'x']).map(|n| n.trim().parse().ok()).collect();
    let counts = counts.filter(|counts| counts.len() <= 3);
    let counts = counts.ok_or("write one to three numbers from 1 to 65535, as in 4 or 8,8")?;
    Ok(std::array::from_fn(|axis| counts.get(axis).copied().unwrap_or(1)))
}

/// What `--json` prints.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    run: runner::wire::Run<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    times: Option<Vec<times::Time<'a>>>,
    #[serde(flatten)]
    debugged: Keys<'a>,
}

impl Inputs {
    fn request(self) -> Result<Request> {
        let Self { file, entry, groups, buffer, set, texture, sampler, generate } = self;
        ensure!(
            !runner::is_job_file(&file) || (entry.is_none() && groups.is_none() && !generate),
            "--entry, --groups and --generate are for a single shader. In a job file, each pass \
             has its own `entry` and `groups`."
        );
        let (groups, buffers, sets) = (groups.unwrap_or([1; 3]), buffer, set);
        Ok(Request {
            file,
            entry,
            groups,
            buffers,
            sets,
            textures: texture,
            samplers: sampler,
            generate,
        })
    }
}

impl ResultArgs {
    fn add_to(self, mut extras: Extras) -> Extras {
        (extras.expected, extras.tolerance) = (self.expect, self.tolerance);
        (extras.allowed, extras.saves) = (self.allow, self.save);
        extras
    }
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (request, extras) = (args.inputs.request()?, args.results.add_to(args.macros.extras()));
    let compiler = tools::shader_compiler();
    if args.print_job {
        ensure!(!runner::is_job_file(&request.file), "--print-job needs a shader, not a job file");
        return match runner::starter(&request.file, &extras, compiler) {
            Ok(text) => {
                print!("{text}");
                Ok(Exit::Success)
            }
            // The output is probably going to a file, where nobody would see the error.
            Err(refusal) => refused(refusal, &request.file).map(|examination| {
                eprintln!("{}", examination.report(None, pictures::ink(), report::width()));
                examination.outcome.status().into()
            }),
        };
    }
    let drawable = args.explain.is_none() || args.device.simulates();
    ensure!(drawable, "--explain draws what the simulator saw; drop `--device gpu-only`");
    let asked = args.debug.request(args.device)?;
    let device = match args.device {
        Device::Sim if args.time => bail!("--time needs a GPU; drop `--device sim`"),
        Device::Auto if args.time => Device::Gpu,
        device => device,
    };
    let workload = match Workload::new(&request, &extras, compiler) {
        Ok(workload) => workload,
        Err(refusal) => {
            let examination = refused(refusal, &request.file)?;
            let (run, nothing) = (examination.to_wire(None), Report::default());
            match args.json {
                true => print_json(&Document { run, times: None, debugged: nothing.to_wire() })?,
                false => print!("{}", examination.report(None, pictures::ink(), report::width())),
            }
            return Ok(examination.outcome.status().into());
        }
    };
    let mut results = workload.examine_on(device, &crate::cores::AllCores)?;
    let debugged = debug_args::of_workload(&workload, &mut results, &asked)?;
    let times = args.time.then(|| time(&workload, &mut results.examination, device)).flatten();
    save(&workload, &mut results);
    match args.explain {
        Some(page) => draw(&workload, &mut results, &request.file, page),
        None if results.examination.outcome.status() == Status::Fail && !args.json => {
            results
                .examination
                .outcome
                .notes
                .push("Add --explain for a page that draws this.".into());
        }
        None => {}
    }
    results.examination.set_file(&request.file);
    if args.json {
        print_json(&Document {
            run: workload.to_wire(&results),
            times,
            debugged: debugged.to_wire(),
        })?;
    } else {
        let mut more = debugged.blocks("", report::width());
        more.extend(debug_args::trace_advice(&debugged, "run it again with"));
        more.extend(times.iter().map(|times| times::text(times)));
        print!("{}", workload.report(&results, more, pictures::ink(), report::width()));
    }
    Ok(results.examination.outcome.status().into())
}

/// Wrong usage is an error, and a shader that cannot run is a finding.
fn refused(refusal: Refusal, file: &Path) -> Result<Examination> {
    let Refusal::Finding(finding) = refusal else { bail!(refusal) };
    let mut examination = Examination::from(Outcome::from(*finding));
    examination.set_file(file);
    Ok(examination)
}

fn print_json(document: &Document) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let written = serde_json::to_writer(&mut out, document);
    let written =
        written.map_err(Into::into).and_then(|()| writeln!(out)).and_then(|()| out.flush());
    written.context("cannot write to standard output")
}

/// As in `bench`, only a kernel with no error is timed.
fn time<'a>(
    workload: &'a Workload,
    examination: &mut Examination,
    device: Device,
) -> Option<Vec<times::Time<'a>>> {
    if examination.outcome.status() != Status::Pass {
        examination.outcome.notes.push("Nothing is timed until the errors are fixed.".into());
        return None;
    }
    let measured = times::measure(workload, device).inspect_err(|error| {
        let (message, help) =
            (format!("the passes could not be timed: {error:#}"), "Try another GPU.");
        examination.add(Finding::new(Code::NotJudged, message, help));
    });
    let (times, notes) = measured.ok()?;
    examination.outcome.notes.extend(notes);
    Some(times)
}

fn save(workload: &Workload, results: &mut Results) {
    let written = workload.files(results).map(|(path, bytes)| {
        (path.to_owned(), bytes.map_err(Into::into).and_then(|bytes| files::write(path, bytes)))
    });
    for (path, written) in written.collect::<Vec<_>>() {
        tell(&mut results.examination, &path, written);
    }
}

fn draw(workload: &Workload, results: &mut Results, file: &Path, page: Option<PathBuf>) {
    let outcome = &mut results.examination.outcome;
    if outcome.findings.iter().any(|finding| finding.code == Code::Unsupported) {
        return outcome.notes.push("There is nothing to draw until the kernel runs.".into());
    }
    let name = file.file_name().unwrap_or_default().shown();
    let path = page.unwrap_or_else(|| format!("{name}.html").into());
    let written = workload.with_part(results, |job, source, about, diagnoses| {
        let mut diagnoses = diagnoses.to_vec();
        diagnoses.retain(|diagnosis| diagnosis.finding.code.blames_answer());
        super::explain::write_to(&path, &explain::job(job, source, about, &diagnoses)?)
    });
    tell(&mut results.examination, &path, written);
}

/// A file that could not be written is a finding, so that the results are still shown.
fn tell(examination: &mut Examination, path: &Path, written: Result<()>) {
    match written {
        Ok(()) => examination.outcome.notes.push(format!("Wrote {}", path.shown())),
        Err(error) => {
            let help = "Give a path in a folder that you may write to.";
            examination.add(Finding::new(Code::NotJudged, format!("{error:#}"), help));
        }
    }
}
