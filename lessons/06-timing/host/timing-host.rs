//! Calls the answer to `timing-host` on each case, and checks what each lap timed.

use gpu_core::{Gpu, Lap};
use host_harness::Failure;

/// How many elements each dispatch that a `Lap` counts has written. It is empty if that is unknown:
/// on a driver, or after a dispatch through plain wgpu.
fn written_by_each_dispatch(gpu: &Gpu) -> gpu_core::Result<Vec<u64>> {
    let all = gpu.simulator_handle().map(|simulator| simulator.counters()).unwrap_or_default();
    let started = all.iter().filter(|counters| counters.invocations > 0);
    let written: Vec<_> = started.map(|counters| counters.storage_writes).collect();
    let counted = gpu.stopwatch()?.stop()?.before.dispatches;
    Ok(if written.len() as u64 == counted { written } else { Vec::new() })
}

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let x = case.input("x");
        let earlier_dispatches = gpu.stopwatch()?.stop()?.before.dispatches;
        let (y, laps) = answer::measure(gpu, &kernel, &x)?;
        let written = written_by_each_dispatch(gpu)?;

        let laps = [
            ("upload", laps.upload, [true, false, false], "an upload alone"),
            ("compute", laps.compute, [false, true, false], "a dispatch alone"),
            ("readback", laps.readback, [false, false, true], "a readback alone"),
            ("together", laps.together, [true; 3], "an upload, a dispatch and a readback"),
        ];
        for (name, Lap { during, before, .. }, wanted, work) in laps {
            if [during.uploads, during.dispatches, during.readbacks].map(|n| n > 0) != wanted {
                let fix = format!("The lap `{name}` must hold {work}, but it held {during:?}.");
                return Err(Failure::mistake("a lap times the wrong work", &fix));
            }
            if during.dispatches > 0 && before.dispatches == earlier_dispatches {
                let fix = "A kernel's first run also sets it up, which takes time. Run it once, \
                           with at least 1 workgroup, before you start a stopwatch.";
                return Err(Failure::mistake("there is no warm-up", fix));
            }
            let timed =
                before.dispatches as usize..(before.dispatches + during.dispatches) as usize;
            let most = written.get(timed).and_then(|each| each.iter().max());
            if let Some(most) = most.filter(|&&most| most < x.len() as u64) {
                let n = x.len();
                let fix = format!(
                    "The dispatch in the lap `{name}` computed only {most} of the {n} elements. \
                     Start enough workgroups for all of them."
                );
                return Err(Failure::mistake("a lap times only part of the work", &fix));
            }
        }
        if x.len() == 1_000_000 {
            println!("1,000,000 elements on {}:", gpu.name());
            for (name, lap, ..) in laps {
                println!("{name:>10} {:>9.3} ms", lap.elapsed.as_secs_f64() * 1000.0);
            }
        }
        case.output::<f32>("y", &y)
    });
}
