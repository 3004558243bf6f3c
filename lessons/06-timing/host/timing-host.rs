//! Calls the answer to `timing-host` on each case, and checks what each lap timed.

use gpu_core::Lap;
use host_harness::Failure;

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = gpu.kernel(case.wgsl())?;
        let x = case.input("x");
        let earlier_dispatches = gpu.stopwatch()?.stop()?.before.dispatches;
        let (y, laps) = answer::measure(gpu, &kernel, &x)?;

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
                let fix = "A kernel's first run pays for setting it up. Run it once before timing.";
                return Err(Failure::mistake("there is no warm-up", fix));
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
