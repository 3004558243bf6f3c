// The lesson's solution, with its groups laid out in rows so that it takes any length.

struct Params { a: f32, b: f32, n: u32 }

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

const SIZE = 64u;

@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = id.y * groups.x * SIZE + id.x;
    if i < params.n {
        y[i] = params.a * x[i] + params.b;
    }
}
