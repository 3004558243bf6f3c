// The lesson's private bins, in a loop so that any number of groups covers x. It is appended to
// histogram.wgsl, and reads the same buffer one element at a time.

@compute @workgroup_size(SIZE)
fn count_singly(
    @builtin(local_invocation_index) t: u32,
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let row = groups.x * SIZE;
    for (var i = id.y * row + id.x; i < params.n; i += groups.y * row) {
        tally(x[i / 4][i % 4]);
    }
    workgroupBarrier();
    atomicAdd(&bins[t], atomicLoad(&local_bins[t]));
}
