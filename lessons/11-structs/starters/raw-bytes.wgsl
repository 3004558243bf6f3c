// From each record in a raw buffer, multiply the float at byte 0 by the byte at `level_at`.
// The lesson is in lessons/11-structs/README.md.

struct Params {
    start: u32,
    stride: u32,
    level_at: u32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> raw: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    // TODO: find record i, read its weight and its level, and store their product.
}
