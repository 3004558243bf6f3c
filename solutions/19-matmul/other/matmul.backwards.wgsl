// Adds straight into c, from the last term to the first, in groups of 32 x 2.

struct Params {
    m: u32,
    k: u32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

@compute @workgroup_size(32, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < vec2u(params.n, params.m)) {
        let cell = id.y * params.n + id.x;
        c[cell] = 0.0;
        for (var i = params.k; i > 0u; i--) {
            c[cell] = fma(a[id.y * params.k + i - 1u], b[(i - 1u) * params.n + id.x], c[cell]);
        }
    }
}
