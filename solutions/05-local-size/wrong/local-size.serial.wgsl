// expect: over-budget
// mistake: one invocation does the work of many

struct Params {
    factor: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        for (var i = 0u; i < params.n; i++) {
            data[i] *= params.factor;
        }
    }
}
