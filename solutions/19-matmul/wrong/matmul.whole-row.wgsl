// expect: over-budget
// mistake: one invocation does the work of many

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
    if row >= params.m || id.x != 0u {
        return;
    }
    for (var col = 0u; col < params.n; col++) {
        var sum = 0.0;
        for (var i = 0u; i < params.k; i++) {
            sum += a[row * params.k + i] * b[i * params.n + col];
        }
        c[row * params.n + col] = sum;
    }
}
