// The kernel that `layout-host` is given. It moves each particle on by one tick.

struct Particle {
    position: vec3f,
    velocity: vec3f,
    drag: f32,
    age: f32,
}

struct World {
    dt: f32,
    gravity: vec3f,
}

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> world: World;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        var p = particles[id.x];
        p.velocity += (world.gravity - p.drag * p.velocity) * world.dt;
        p.position += p.velocity * world.dt;
        p.age += world.dt;
        particles[id.x] = p;
    }
}
