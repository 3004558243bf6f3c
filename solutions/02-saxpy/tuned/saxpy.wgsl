// y = a * x + b, four elements at a time. README.md explains each choice.

struct Params {
    a: f32,
    b: f32,
    n: u32,
}

var<immediate> params: Params;
// The host pads both buffers to whole vectors, so the last one needs no special care.
@group(0) @binding(0) var<storage, read> x: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> y: array<vec4f>;

const SIZE = 256u;

@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    // One axis holds only 65,535 groups, so the host lays them out in rows.
    let i = id.y * groups.x * SIZE + id.x;
    if 4 * i < params.n {
        y[i] = params.a * x[i] + params.b;
    }
}
