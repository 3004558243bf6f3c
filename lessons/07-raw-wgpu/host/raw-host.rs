//! Makes one runner from the answer to `raw-host`, and gives it each of a case's inputs in turn.

use host_harness::Failure;

fn main() {
    host_harness::serve(|gpu, case| {
        let capacity = case.param::<u32>("capacity") as usize;
        let mut runner = answer::Runner::new(gpu.device(), gpu.queue(), case.wgsl(), capacity);
        let made = || gpu.simulator_handle().map(|simulator| simulator.made());
        let (x, mut y) = (case.input::<u32>("x"), Vec::new());
        let mut after_first = None;
        for length in case.input::<u32>("lengths") {
            let values = &x[y.len()..][..length as usize];
            let doubled = runner.run(values)?;
            if doubled.len() != values.len() {
                let (given, returned) = (values.len(), doubled.len());
                return Err(Failure::mistake(
                    &format!("`run` was given {given} values, and returned {returned}"),
                    "The buffers may be longer than the input. Read only `size_of_val(values)` bytes.",
                ));
            }
            y.extend(doubled);
            if length > 0 && *after_first.get_or_insert_with(made) != made() {
                return Err(Failure::mistake(
                    "each run makes a new pipeline or buffer",
                    "Making them costs far more than a dispatch. Make them in `new`, keep them in \
                     the `Runner`, and refill the storage buffer with `queue.write_buffer`.",
                ));
            }
        }
        case.output("y", &y)
    });
}
