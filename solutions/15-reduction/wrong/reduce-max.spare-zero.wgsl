// expect: wrong-output
// mistake: zero is taken as the identity of max

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> maxima: array<f32>;

var<workgroup> partial: array<f32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    var best = x[0];
    for (var i = id.x; i < params.n; i += groups.x * 256u) {
        best = max(best, x[i]);
    }

    if id.x < params.n {
        partial[local] = best;
    }
    workgroupBarrier();
    for (var stride = 128u; stride > 0u; stride /= 2u) {
        if local < stride {
            partial[local] = max(partial[local], partial[local + stride]);
        }
        workgroupBarrier();
    }
    if local == 0u {
        maxima[group.x] = partial[0];
    }
}
