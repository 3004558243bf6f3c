//! Checks the layout of the answer's `Particle`, and calls `layout-host` on each case.

use std::mem::offset_of;

use answer::Particle;
use host_harness::Failure;

/// Wrong values would not say which field is out of place.
fn check_layout() -> host_harness::Result {
    let fields = [
        ("position", offset_of!(Particle, position), 0),
        ("velocity", offset_of!(Particle, velocity), 16),
        ("drag", offset_of!(Particle, drag), 28),
        ("age", offset_of!(Particle, age), 32),
    ];
    if let Some((name, rust, wgsl)) = fields.into_iter().find(|(_, rust, wgsl)| rust != wgsl) {
        return Err(Failure::mistake(
            &format!("`{name}` is at byte {rust} in Rust, and at byte {wgsl} in the kernel"),
            "A vec3f starts at a multiple of 16, so put a padding field before one that does not. \
             It takes only 12 bytes, and an f32 follows it with no gap.",
        ));
    }
    match size_of::<Particle>() {
        48 => Ok(()),
        size => Err(Failure::mistake(
            &format!("a `Particle` takes {size} bytes in Rust, and 48 in the kernel"),
            "A struct's size is rounded up to its largest alignment, here 16. Pad its end.",
        )),
    }
}

fn main() {
    host_harness::serve(|gpu, case| {
        check_layout()?;
        let before = case.input::<[f32; 8]>("particles").into_iter().map(|numbers| {
            let [x, y, z, dx, dy, dz, drag, age] = numbers;
            let mut p: Particle = bytemuck::Zeroable::zeroed();
            (p.position, p.velocity, p.drag, p.age) = ([x, y, z], [dx, dy, dz], drag, age);
            p
        });
        let (kernel, before) = (case.kernel(gpu)?, before.collect::<Vec<_>>());
        let after = answer::tick(gpu, &kernel, &before, case.param("dt"), case.param("gravity"))?;
        let numbers = after.iter().map(|p| {
            let ([x, y, z], [dx, dy, dz]) = (p.position, p.velocity);
            [x, y, z, dx, dy, dz, p.drag, p.age]
        });
        case.output("particles", &numbers.collect::<Vec<[f32; 8]>>())
    });
}
