//! Runs the same kernels on the simulator and on Oclgrind, and compares time and peak memory.
//!
//! Each run is a whole process on one thread, from its start to its checked output. Linux only.

mod workloads;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use workloads::gpu::Gpu;
use workloads::{ELEMENTS, GROUP, WORKLOADS, Workload};

const RUNS: usize = 3;

struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn main() -> io::Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--simulate", name, elements] => {
            let workload = WORKLOADS.iter().find(|workload| workload.name == *name);
            workload
                .expect("a workload's name")
                .run(&Gpu::simulator(), elements.parse().expect("a number"));
            Ok(())
        }
        // `cargo test --all-targets` starts benchmarks without this flag.
        args if args.contains(&"--bench") => compare(),
        _ => Ok(()),
    }
}

fn compare() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "| Kernel | Oclgrind | Simulator | Ratio | Simulator, 10 times the size |\n|---|---|---|---|---|"
    );
    for workload in &WORKLOADS {
        let simulator = |elements: usize| {
            let mut command = Command::new(std::env::current_exe()?);
            command.args(["--simulate", workload.name, &elements.to_string()]);
            median(&mut command, &folder.path().join("output"))
        };
        let theirs = oclgrind(workload, folder.path())?;
        let (ours, large) = (simulator(ELEMENTS)?, simulator(10 * ELEMENTS)?);
        let ratio = theirs.seconds / ours.seconds;
        println!("| {} | {theirs} | {ours} | {ratio:.0} | {large} |", workload.name);
    }
    Ok(())
}

fn oclgrind(workload: &Workload, folder: &Path) -> io::Result<Cost> {
    let (name, results) = (workload.name, ELEMENTS / workload.per_result);
    let script = |dump| {
        let (x, y) = (ELEMENTS * 4, results * 4);
        format!(
            "kernels.cl\n{name}\n{ELEMENTS} 1 1\n{GROUP} 1 1\n<size={x} fill=1>\n<size={y} fill=0 {dump}>\n"
        )
    };
    fs::write(folder.join("kernels.cl"), include_str!("workloads/kernels.cl"))?;
    let mut command = Command::new("oclgrind-kernel");
    command.current_dir(folder).args(["--num-threads", "1", "run.sim"]);

    // Printing the output takes time, so it is checked in a run that is not counted.
    fs::write(folder.join("run.sim"), script("dump"))?;
    let output =
        command.output().map_err(|error| io::Error::other(format!("install oclgrind: {error}")))?;
    let expected = format!("] = {}\n", workload.result);
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches(&expected).count(), results);

    fs::write(folder.join("run.sim"), script(""))?;
    median(command.arg("--data-races"), &folder.join("output"))
}

fn median(command: &mut Command, errors: &Path) -> io::Result<Cost> {
    let mut costs = (0..RUNS).map(|_| measure(command, errors)).collect::<io::Result<Vec<_>>>()?;
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(costs.swap_remove(RUNS / 2))
}

fn measure(command: &mut Command, errors: &Path) -> io::Result<Cost> {
    let start = Instant::now();
    let mut child = command.stderr(File::create(errors)?).spawn()?;
    let mut kilobytes = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        kilobytes = peak.unwrap_or(kilobytes);
        std::thread::sleep(Duration::from_micros(500));
    }
    let seconds = start.elapsed().as_secs_f64();
    let errors = fs::read_to_string(errors)?;
    assert!(child.wait()?.success() && errors.is_empty(), "{errors}");
    Ok(Cost { seconds, megabytes: kilobytes * 1024.0 / 1e6 })
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} s, {:.0} MB", self.seconds, self.megabytes)
    }
}
