// Groups of one row, and indices worked out from the one in a.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.y * params.cols + id.x;
    if id.x < params.cols && i < arrayLength(&a) {
        b[i % params.cols * params.rows + i / params.cols] = a[i];
    }
}
