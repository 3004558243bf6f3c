// expect: wrong-output
// mistake: it adds to what `sums` held before

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    if id.x < params.n {
        atomicAdd(&sums[group.x], x[id.x]);
    }
}
