// Multiply each of the n elements of `data` by `factor`, in place.
// The lesson is in lessons/01-multiply/README.md.

struct Params {
    factor: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    // The last workgroup may have more invocations than there are elements left.
    if i >= params.n {
        return;
    }
    // TODO: multiply element i by the factor.
}
