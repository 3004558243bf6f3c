// Filter x with nine weights. This gives the right result, but reads storage 18 times for each
// element. Read x and the weights through workgroup memory.
// The lesson is in lessons/14-shared-memory/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

// TODO: declare the workgroup memory.

// Element j of x, or 0 outside it.
fn element(j: i32) -> f32 {
    if j < 0 || j >= i32(params.n) {
        return 0.0;
    }
    return x[j];
}

@compute @workgroup_size(64)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: load all that the group needs, and make the loop below use it.

    if id.x < params.n {
        var sum = 0.0;
        for (var k = 0u; k < 9u; k++) {
            sum += weights[k] * element(i32(id.x + k) - 4);
        }
        y[id.x] = sum;
    }
}
