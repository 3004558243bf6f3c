//! Calls the answer to `{{id}}` on each case.

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let y = answer::run(gpu, &kernel, &case.input("x"))?;
        case.output::<f32>("y", &y)
    });
}
