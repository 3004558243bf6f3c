//! The child process: checks one answer, with a host answer's compiler and program in a jail.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use checker::host::{Builder, Libraries, Linked, Stage};
use checker::own::Cases;
use checker::{
    Assessment, Checker, Code, Course, Exercise, Lesson, Rng, Seed, Settings, Status, text,
};
use course_core::CaseScore;
use course_core::text::{details, summary};
use gpu_shader::{Compiler, Source};
use sandbox::{Jail, Role, User};
use serde::{Deserialize, Serialize};

use super::Judgement;
use crate::Outcome;

const NOBODY: User = User { uid: 65534, gid: 65534 };

/// What keeps a host answer from the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confinement {
    /// Landlock and seccomp.
    Sandbox,
    /// The user `nobody`, and as much of the sandbox as a container offers. It needs root.
    Nobody,
    /// Only limits, and as much of the sandbox as the machine has.
    None,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub course: PathBuf,
    pub exercise: String,
    /// Relative to the working folder, so that messages name no path of this machine.
    pub file: PathBuf,
    pub case_seed: u64,
    pub device: String,
    pub cache: PathBuf,
    pub host: Option<Host>,
    /// The cases of an own exercise.
    pub own: Option<Cases>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Host {
    pub libraries: Libraries,
    /// The folder of their shared library, if there is one.
    pub linked: Option<PathBuf>,
    pub confinement: Confinement,
    pub time: Duration,
    pub memory: Option<u64>,
}

/// Answers one request of a [`ChildJudge`](super::ChildJudge) with one line.
pub fn serve(request: impl io::Read, lessons: Vec<Lesson>) -> io::Result<String> {
    let request: Request = serde_json::from_str(&io::read_to_string(request)?)?;
    let course = Course { root: request.course, lessons };
    let bare = course_core::own::bare("", &request.exercise);
    let exercise = request.own.as_ref().map_or(course.exercise(bare.id), |_| Some(&bare));
    let exercise = exercise.ok_or(io::ErrorKind::InvalidInput)?;
    let mut builder = Builder::new(&course.root);
    builder.cache = request.cache;
    if let Some(host) = request.host {
        builder = builder.with_libraries(host.libraries.clone()).with_linked(host.linked.clone());
        builder.limits.time = host.time;
        builder.limits.memory = host.memory.unwrap_or(builder.limits.memory);
        let memory = builder.most_allocated();
        builder.confine = Some(Box::new(move |stage, scratch, command| {
            jail(&host, memory, stage, scratch, command).confine(command)
        }));
    }
    let settings = Settings {
        device: request.device.parse().map_err(io::Error::other)?,
        seed: Seed::Exercise(request.case_seed),
        compiler: Compiler::default().confine_includes(std::env::current_dir()?),
        host: Arc::new(builder),
    };
    let checker = Checker::new(&course, settings).map_err(io::Error::other)?;
    let assessment = match request.own.as_ref().map(|own| (own, Source::read(&request.file))) {
        Some((own, Ok(source))) => checker.assess_on(exercise, &source, own),
        _ => checker.assess(exercise, &request.file, &mut |_| {}),
    };
    let (id, device, seed) = (exercise.id, request.device, request.case_seed);
    let repeat = match request.own {
        Some(_) => format!(
            "`cargo xtask check {id}` runs the cases of your handout, which may differ from these."
        ),
        None => {
            format!(
                "To repeat these cases: cargo xtask check {id} --device {device} --case-seed {seed}"
            )
        }
    };
    let (outcome, cases) = (outcome(&assessment, &repeat), scores(&assessment, exercise, seed));
    Ok(serde_json::to_string(&Judgement { outcome, cases })?)
}

/// A failing answer's scores, in the order in which the lesson makes the cases. They ran from small
/// to large, and that order differs between seeds.
fn scores(assessment: &Assessment, exercise: &Exercise, case_seed: u64) -> Vec<CaseScore> {
    let scores = assessment.scores();
    if assessment.verdict.status != Status::Fail || !scores.iter().any(|score| score.right) {
        return Vec::new();
    }
    let places = Seed::running_order(&(exercise.cases)(&mut Rng::new(case_seed)));
    // An own exercise has no compiled cases. Its given code is judged with the same seed.
    if places.is_empty() {
        return scores.into();
    }
    let mut placed: Vec<_> = places.into_iter().zip(scores).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, score)| score.clone()).collect()
}

fn jail(host: &Host, memory: u64, stage: Stage, scratch: &Path, command: &Command) -> Jail {
    let mut jail = Jail {
        role: if stage == Stage::Drive { Role::GpuProgram } else { Role::Program },
        readable: vec![command.get_program().into()],
        listable: Vec::new(),
        scratch: scratch.into(),
        memory,
        file_size: 256 << 20,
        user: (host.confinement == Confinement::Nobody).then_some(NOBODY),
        required: host.confinement == Confinement::Sandbox,
    };
    jail.readable.extend(Linked::needed_by(command));
    if stage == Stage::Compile {
        let libraries = &host.libraries;
        jail.readable.extend(host.linked.clone());
        jail.role = Role::Compiler;
        jail.memory = 4 << 30;
        jail.file_size = 1 << 30;
        // File by file: the same folders hold the lessons and the tests, with their answers.
        jail.listable.extend(libraries.folders.iter().cloned());
        jail.readable.extend(libraries.files.iter().cloned());
        jail.readable.extend(["bin", "lib"].map(|folder| libraries.sysroot.join(folder)));
    }
    jail
}

fn outcome(assessment: &Assessment, repeat: &str) -> Outcome {
    let verdict = &assessment.verdict;
    let explanation = match verdict.status {
        Status::Pass if assessment.diagnoses().is_empty() => {
            format!("Passed {}.", summary(assessment))
        }
        Status::Pass => {
            let warnings = checker::text::diagnoses(assessment.diagnoses(), text::WIDTH).join("\n");
            let summary = summary(assessment);
            format!("Passed {summary}. A warning costs no marks.\n\n{}", text::plain(&warnings))
        }
        Status::Todo => "This is the unchanged starter.".into(),
        _ => format!("\n{}\n{repeat}", text::plain(&details(assessment, text::WIDTH))),
    };
    let wire = assessment.to_wire();
    Outcome {
        status: verdict.status,
        // A right result that no kernel wrote is not the device's output.
        output_right: verdict.output_right
            && verdict.findings.iter().all(|each| each.code != Code::HostFailed),
        findings: wire.findings,
        notes: wire.notes,
        devices: verdict.devices.clone(),
        explanation,
    }
}
