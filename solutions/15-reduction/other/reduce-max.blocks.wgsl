// Gives each invocation a run of neighbours, and starts from a very low number.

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
    let size = arrayLength(&x);
    let share = (size + groups.x * 256u - 1u) / (groups.x * 256u);
    var best = -3.4e38f;
    for (var i = id.x * share; i < min((id.x + 1u) * share, size); i++) {
        best = max(best, x[i]);
    }

    partial[local] = best;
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
