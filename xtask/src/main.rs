//! `gpu-course`, which is `cargo xtask` in a checkout.

fn main() -> std::process::ExitCode {
    xtask::main()
}
