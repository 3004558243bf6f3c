// expect: over-budget
// mistake: one invocation does the work of many

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        for (var i = 0u; i < params.n; i++) {
            atomicAdd(&count, u32(x[i] > params.threshold));
        }
    }
}
