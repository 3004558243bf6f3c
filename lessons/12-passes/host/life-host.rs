//! Calls the answer to `life-host` on each case, and counts its trips to and from the device.

use host_harness::Failure;

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let size = [case.param("width"), case.param("height")];
        let (before, stopwatch) = (host_harness::readbacks(gpu)?, gpu.stopwatch()?);
        let cells =
            answer::evolve(gpu, &kernel, &case.input("cells"), size, case.param("generations"))?;
        gpu.wait()?;
        let uploads = stopwatch.stop()?.during.uploads;
        // Filling both buffers at the start is no fault, and nor is reading both at the end.
        let most = uploads.max(host_harness::readbacks(gpu)? - before);
        if most > 2 {
            return Err(Failure::mistake(
                match most >= case.param::<u32>("generations").into() {
                    true => "the board visits the CPU between generations",
                    false => "the board is copied to or from the device more than twice",
                },
                "Each trip costs more than the dispatch. Upload once, let two bind groups take \
                 turns, and read back once at the end.",
            ));
        }
        case.output::<u32>("cells", &cells)
    });
}
