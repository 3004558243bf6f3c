// expect: host-failed
// mistake: a `Particle` takes 36 bytes in Rust, and 48 in the kernel

use bytemuck::{Pod, Zeroable};
use gpu_core::{Gpu, Kernel, Result};

/// The kernel has `struct Particle { position: vec3f, velocity: vec3f, drag: f32, age: f32 }`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Particle {
    pub position: [f32; 3],
    _before_velocity: f32,
    pub velocity: [f32; 3],
    pub drag: f32,
    pub age: f32,
}

/// The kernel has `struct World { dt: f32, gravity: vec3f }`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct World {
    dt: f32,
    _before_gravity: [f32; 3],
    gravity: [f32; 3],
    _end: f32,
}

/// Returns the particles as they are `dt` seconds later.
pub fn tick(
    gpu: &Gpu,
    kernel: &Kernel,
    particles: &[Particle],
    dt: f32,
    gravity: [f32; 3],
) -> Result<Vec<Particle>> {
    let buffer = gpu.buffer(particles)?;
    let world = gpu.uniform(&World { dt, gravity, ..World::zeroed() })?;
    let bindings = kernel.bind(&[(0, &buffer), (1, &world)])?;

    let mut commands = gpu.commands();
    commands.dispatch(kernel, &bindings, &[], [(particles.len() as u32).div_ceil(64), 1, 1])?;
    gpu.submit(commands)?;
    gpu.read(&buffer)
}
