// Uses `pow`, skips the body itself, and adds from the last body to the first.

struct Params {
    n: u32,
    dt: f32,
    softening: f32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> positions: array<vec2f>;
@group(0) @binding(1) var<storage, read> velocities: array<vec2f>;
@group(0) @binding(2) var<storage, read> masses: array<f32>;
@group(0) @binding(3) var<storage, read_write> next_positions: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> next_velocities: array<vec2f>;

// The acceleration that a mass at `there` gives to a body at `here`.
fn pull(here: vec2f, there: vec2f, mass: f32) -> vec2f {
    let d = there - here;
    let r2 = dot(d, d) + params.softening * params.softening;
    return d * mass * pow(r2, -1.5);
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    let here = positions[i];
    var acceleration = vec2f(0.0);
    for (var j = i32(params.n) - 1; j >= 0; j--) {
        if j == i32(i) {
            continue;
        }
        acceleration += pull(here, positions[j], masses[j]);
    }

    let velocity = velocities[i] + acceleration * params.dt;
    next_velocities[i] = velocity;
    next_positions[i] = here + velocity * params.dt;
}
