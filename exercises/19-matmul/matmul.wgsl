// Compute the matrix product c = a b, where a is m by k and b is k by n.
// The lesson is in lessons/19-matmul/README.md.

struct Params {
    m: u32,
    k: u32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.y;
    let col = id.x;
    // TODO: compute this cell of c, if there is one.
}
