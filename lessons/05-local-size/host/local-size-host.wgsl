// The kernel that `local-size-host` is given.

struct Params {
    scale: f32,
    len: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.len {
        values[id.x] *= params.scale;
    }
}
