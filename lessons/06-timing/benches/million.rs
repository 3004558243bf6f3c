//! 2x + 1 over 1,000,000 elements, on the GPU and in a CPU loop, timed many times over.
//!
//! Run it with `cargo bench -p lesson-06 --profile dev`. That profile reuses the course's build,
//! and optimises this crate in full.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use gpu_core::{Gpu, Result};

const N: u32 = 1_000_000;

fn main() -> Result<()> {
    let x: Vec<f32> = (0..N).map(|i| (i % 40) as f32).collect();
    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let (before, after) = (gpu.buffer(&x)?, gpu.zeros::<f32>(x.len())?);
    let bindings = kernel.bind(&[(0, &before), (1, &after)])?;
    let run_kernel = || {
        let mut commands = gpu.commands();
        commands.dispatch(&kernel, &bindings, &[], [N.div_ceil(256), 1, 1])?;
        gpu.submit(commands)
    };
    let round_trip = || {
        gpu.write(&before, &x)?;
        run_kernel()?;
        gpu.read(&after)
    };
    let cpu_loop = |y: &mut [f32]| y.iter_mut().zip(&x).for_each(|(y, x)| *y = 2.0 * x + 1.0);

    // A fast wrong answer is worth nothing. These small whole numbers are exact everywhere.
    let mut y = vec![0.0; x.len()];
    cpu_loop(&mut y);
    assert!(round_trip()? == y, "{} disagrees with the CPU", gpu.name());
    println!("Device: {}", gpu.name());

    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("1,000,000 elements");
    group.throughput(Throughput::Elements(N.into()));
    group.bench_function("CPU loop", |b| b.iter(|| cpu_loop(black_box(&mut y))));
    group.bench_function(format!("{} kernel", gpu.heading()), |b| {
        b.iter(|| run_kernel().and_then(|()| gpu.wait()).expect("it ran before"));
    });
    group.bench_function(format!("{} round trip", gpu.heading()), |b| {
        b.iter(|| round_trip().expect("it ran before"));
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
