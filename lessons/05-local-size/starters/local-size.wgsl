// Multiply each of the n elements of `data` by `factor`, in workgroups of 256.
// The lesson is in lessons/05-local-size/README.md.

struct Params {
    factor: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

// TODO: make the workgroups 256 wide.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    // TODO: work out the element's index from `group` and `local`, guard, and multiply.
}
