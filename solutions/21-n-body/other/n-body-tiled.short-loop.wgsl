// Tiles of 16, a shorter last round in place of zeros, and `inverseSqrt`.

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

// Each body is its position and its mass.
var<workgroup> tile: array<vec3f, 16>;

// The acceleration that a mass at `there` gives to a body at `here`.
fn pull(here: vec2f, there: vec2f, mass: f32) -> vec2f {
    let d = there - here;
    let r2 = dot(d, d) + params.softening * params.softening;
    let inverse = inverseSqrt(r2);
    return d * (mass * inverse * inverse * inverse);
}

@compute @workgroup_size(16)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    let i = id.x;
    var here = vec2f(0.0);
    if i < params.n {
        here = positions[i];
    }
    var acceleration = vec2f(0.0);
    for (var start = 0u; start < params.n; start += 16u) {
        let j = start + local;
        if j < params.n {
            tile[local] = vec3f(positions[j], masses[j]);
        }
        workgroupBarrier();

        for (var k = 0u; k < min(16u, params.n - start); k++) {
            acceleration += pull(here, tile[k].xy, tile[k].z);
        }
        workgroupBarrier();
    }

    if i < params.n {
        let velocity = velocities[i] + acceleration * params.dt;
        next_velocities[i] = velocity;
        next_positions[i] = here + velocity * params.dt;
    }
}
