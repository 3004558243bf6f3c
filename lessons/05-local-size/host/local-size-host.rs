//! Calls the answer to `local-size-host` on each case.

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let data = answer::multiply(gpu, &kernel, &case.input("data"), case.param("factor"))?;
        case.output::<f32>("data", &data)
    });
}
