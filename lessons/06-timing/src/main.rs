//! Times 2x + 1 over 1,000,000 elements, step by step, against a CPU loop.
//!
//! Expect the GPU to lose: its kernel is quick, but the data must travel there and back.

use std::hint::black_box;
use std::time::{Duration, Instant};

use gpu_core::{Gpu, Result, side_by_side};

const N: u32 = 1_000_000;

fn main() -> Result<()> {
    let x: Vec<f32> = (0..N).map(|i| (i % 40) as f32).collect();

    let gpu = Gpu::open()?;
    let kernel = gpu.kernel_file(concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl"))?;
    let (before, after) = (gpu.zeros::<f32>(x.len())?, gpu.zeros::<f32>(x.len())?);
    let bindings = kernel.bind(&[(0, &before), (1, &after)])?;
    let groups = [N.div_ceil(256), 1, 1];
    let run_kernel = || {
        let mut commands = gpu.commands();
        commands.dispatch(&kernel, &bindings, &[], groups)?;
        gpu.submit(commands)
    };
    let round_trip = || {
        gpu.write(&before, &x)?;
        run_kernel()?;
        gpu.read(&after)
    };
    // The first time, the driver may still be compiling the kernel and finding memory.
    round_trip()?;

    let stopwatch = gpu.stopwatch()?;
    gpu.write(&before, &x)?;
    gpu.wait()?; // without this, we would time only the asking
    let upload = stopwatch.stop()?;

    // `time` submits and waits, and reads the device's own clock too where there is one.
    let compute = gpu.time(|commands| commands.dispatch(&kernel, &bindings, &[], groups))?;

    let stopwatch = gpu.stopwatch()?;
    gpu.read(&after)?; // this waits by itself
    let readback = stopwatch.stop()?;

    let stopwatch = gpu.stopwatch()?;
    let from_gpu = round_trip()?;
    let together = stopwatch.stop()?;

    // The CPU gets a warm-up too. `black_box` keeps the compiler from skipping the work.
    let mut from_cpu = vec![0.0; x.len()];
    let mut cpu_loop = || {
        let start = Instant::now();
        black_box(&mut from_cpu).iter_mut().zip(&x).for_each(|(y, x)| *y = 2.0 * x + 1.0);
        start.elapsed()
    };
    cpu_loop();
    let cpu = cpu_loop();

    println!("{}\n", side_by_side(&gpu, &from_gpu, &from_cpu));
    show("upload", upload.elapsed);
    show("kernel", compute.wall);
    if let Some(device) = compute.device {
        show("  by its own clock", device);
    }
    show("readback", readback.elapsed);
    show("all together", together.elapsed);
    show("CPU loop", cpu);
    match (gpu.is_hardware(), together.elapsed < cpu) {
        (false, _) => println!("This device is software, so there is no winner."),
        (true, true) => println!("The GPU wins, travel included."),
        (true, false) => println!("With the travel counted, the CPU wins."),
    }
    Ok(())
}

fn show(what: &str, time: Duration) {
    println!("{what:<18} {:>9.3} ms", time.as_secs_f64() * 1000.0);
}
