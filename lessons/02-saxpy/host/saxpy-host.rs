//! Calls the answer to `saxpy-host` on each case.

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let y = answer::saxpy(gpu, &kernel, case.param("a"), &case.input("x"), case.param("b"))?;
        case.output::<f32>("y", &y)
    });
}
