//! `gpu-course`, which is `cargo xtask` in a checkout.

fn main() -> std::process::ExitCode {
    xtask::main(include_bytes!(concat!(env!("OUT_DIR"), "/course.pack")))
}
