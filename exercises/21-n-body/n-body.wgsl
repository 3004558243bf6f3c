// Move each body one step under the gravity of all, into the next buffers.
// The lesson is in lessons/21-n-body/README.md.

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
    // TODO: softened gravity.
    return vec2f(0.0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    // TODO: add up the pulls on body i, if there is one.

    // TODO: write its next velocity and position.
}
