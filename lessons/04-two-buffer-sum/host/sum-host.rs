//! Calls the answer to `sum-host` on each case.

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let data = answer::sum(gpu, &kernel, &case.input("data"), &case.input("other"))?;
        case.output::<f32>("data", &data)
    });
}
