//! Runs two entry points of one file, and plays ping-pong between two buffers.

use gpu_core::{Gpu, Result, side_by_side};

const STEPS: usize = 3;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/example.wgsl");
    let ignite = gpu.kernel_named(file, "ignite")?;
    let spread = gpu.kernel_named(file, "spread")?;

    // Swapping the buffers' roles costs nothing: it is only a choice between two bind groups.
    let (a, b) = (gpu.zeros::<f32>(8)?, gpu.zeros::<f32>(8)?);
    let a_to_b = spread.bind(&[(0, &a), (1, &b)])?;
    let b_to_a = spread.bind(&[(0, &b), (1, &a)])?;

    let mut commands = gpu.commands();
    commands.dispatch(&ignite, &ignite.bind(&[(1, &a)])?, &[], [2, 1, 1])?;
    for step in 0..STEPS {
        let bindings = if step % 2 == 0 { &a_to_b } else { &b_to_a };
        commands.dispatch(&spread, bindings, &[], [2, 1, 1])?;
    }
    gpu.submit(commands)?;
    let from_gpu = gpu.read(&b)?; // the third step wrote b

    let mut heat = [0.0, 0.0, 0.0, 64.0, 0.0, 0.0, 0.0, 0.0_f32];
    for _ in 0..STEPS {
        heat =
            std::array::from_fn(|i| (heat[(i + 7) % 8] + 2.0 * heat[i] + heat[(i + 1) % 8]) / 4.0);
    }
    println!("{}", side_by_side(&gpu, &from_gpu, &heat));
    Ok(())
}
