// The kernel that `saxpy-host` is given.

struct Params {
    n: u32,
    a: f32,
    b: f32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.n {
        output[id.x] = params.a * input[id.x] + params.b;
    }
}
