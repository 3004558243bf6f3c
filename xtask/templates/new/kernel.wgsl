// Set each y[i] to x[i] + 1.
// The lesson is in lessons/{{folder}}/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    {{body}}
}
