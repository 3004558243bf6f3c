// The lesson's loop, one element at a time. It is appended to histogram.wgsl.

@compute @workgroup_size(SIZE)
fn count_singly(
    @builtin(local_invocation_index) t: u32,
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var i = id.x; i < params.n; i += groups.x * SIZE) {
        tally(x[i / 4][i % 4]);
    }
    workgroupBarrier();
    atomicAdd(&bins[t], atomicLoad(&local_bins[t]));
}
