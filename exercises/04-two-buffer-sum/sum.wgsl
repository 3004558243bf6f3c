// Add each of the n elements of `other` to the same element of `data`.
// The lesson is in lessons/04-two-buffer-sum/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
// TODO: declare `other`, a read-only array of floats.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    // TODO: guard, then add.
}
