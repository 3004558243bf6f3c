// Write the transpose of a, which has `rows` rows of `cols` elements, to b.
// The lesson is in lessons/18-coalescing/README.md.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: move the element in column id.x and row id.y of a to its place in b.
}
