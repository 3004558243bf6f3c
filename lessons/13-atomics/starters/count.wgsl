// Count the elements of `x` that are greater than `threshold`.
// The lesson is in lessons/13-atomics/README.md.

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
// TODO: declare `count`, one number that every invocation may add to.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: guard, compare and count.
}
