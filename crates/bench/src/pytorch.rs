//! Has PyTorch do the tuned kernels' work, and sets the two side by side.

use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::Plan;
use crate::report::{Point, Spread, Sweep};

const SCRIPT: &str = include_str!("../pytorch.py");

/// The tuned kernels beside PyTorch.
#[derive(Clone, Debug, Serialize)]
pub struct Table {
    /// PyTorch's version.
    pub version: String,
    /// The GPU that it used.
    pub device: String,
    /// One for each piece of work.
    pub rows: Vec<Row>,
}

/// One piece of work, done by both.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Its name in `pytorch.py`.
    pub work: String,
    /// Elements.
    pub size: u32,
    /// The tuned kernel's time.
    pub ours: Spread,
    /// PyTorch's time.
    pub pytorch: Spread,
    /// Our speed over PyTorch's.
    pub ratio: f64,
}

/// Work that a tuned kernel has done, for PyTorch to do too.
#[derive(Clone, Debug)]
pub struct Challenge {
    work: String,
    size: u32,
    ours: Spread,
}

/// Why there is nothing to compare with.
#[derive(Debug, thiserror::Error)]
#[error("PyTorch was not timed: {0}")]
pub struct Error(String);

#[derive(Deserialize)]
struct Reply {
    version: String,
    device: String,
    times: Vec<Spread>,
}

/// What `plan` wants compared, at its own size or else at the largest that `sweep` reached.
pub fn challenges(plan: &Plan, sweep: &Sweep) -> Vec<Challenge> {
    let tuned = sweep.series("tuned").filter(|_| plan.exercises.last() == Some(&sweep.id));
    let challenge = |suffix: &str, size: Option<u32>, part: fn(&Point) -> Spread| {
        let point = tuned?.points.iter().rfind(|point| Some(point.size) <= size)?;
        let work = format!("{}{suffix}", plan.work);
        Some(Challenge { work, size: point.size, ours: part(point) })
    };
    let kernel = challenge("", Some(plan.size), |point| point.kernel);
    let round_trip = challenge("-round-trip", plan.round_trip_size, |point| point.together);
    kernel.into_iter().chain(round_trip).collect()
}

/// Runs the script with the interpreter `python`.
pub fn compare(python: &str, challenges: Vec<Challenge>) -> Result<Table, Error> {
    if challenges.is_empty() {
        return Err(Error("no tuned kernel was timed, so there is nothing to compare".into()));
    }
    let jobs = challenges.iter().map(|each| format!("{}={}", each.work, each.size));
    let output =
        Command::new(python).args(["-c", SCRIPT]).args(jobs).output().map_err(|error| {
            Error(format!("`{python}` could not be started ({error}); name another with --python"))
        })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let last = complaint.trim().lines().last().map(str::to_owned);
        return Err(Error(
            last.unwrap_or_else(|| format!("`{python}` ended with {}", output.status)),
        ));
    }
    let reply = serde_json::from_slice::<Reply>(&output.stdout).ok();
    let Reply { version, device, times } = reply
        .filter(|reply| reply.times.len() == challenges.len())
        .ok_or_else(|| Error(format!("`{python}` printed something other than the times")))?;
    let rows =
        challenges.into_iter().zip(times).map(|(Challenge { work, size, ours }, pytorch)| Row {
            work,
            size,
            ours,
            pytorch,
            ratio: pytorch.median_us / ours.median_us,
        });
    Ok(Table { version, device, rows: rows.collect() })
}
