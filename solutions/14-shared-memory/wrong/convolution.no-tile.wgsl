// expect: over-budget
// mistake: neighbours read the same numbers again and again

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

// Element j of x, or 0 outside it.
fn element(j: i32) -> f32 {
    if j < 0 || j >= i32(params.n) {
        return 0.0;
    }
    return x[j];
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.n {
        var sum = 0.0;
        for (var k = 0u; k < 9u; k++) {
            sum += weights[k] * element(i32(id.x + k) - 4);
        }
        y[id.x] = sum;
    }
}
