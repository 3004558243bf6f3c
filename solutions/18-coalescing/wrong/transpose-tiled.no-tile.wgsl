// expect: over-budget
// mistake: the accesses are not coalesced

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.cols || id.y >= params.rows {
        return;
    }
    b[id.x * params.rows + id.y] = a[id.y * params.cols + id.x];
}
