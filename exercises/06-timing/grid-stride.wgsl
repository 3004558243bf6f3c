// Square each of the n elements of `x` into `y`. Only 4 workgroups run, however large n is.
// The lesson is in lessons/06-timing/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    // TODO: this reaches only the first 256 elements. Turn it into a loop.
    let i = id.x;
    if i < params.n {
        y[i] = x[i] * x[i];
    }
}
