// expect: over-budget
// mistake: every element goes to the shared bins

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var i = id.x; i < params.n; i += groups.x * 256u) {
        atomicAdd(&bins[min(x[i], 255u)], 1u);
    }
}
