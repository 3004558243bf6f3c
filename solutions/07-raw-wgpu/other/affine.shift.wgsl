// Builds the index from the group and the lane, and triples with a shift.

@group(1) @binding(2) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4, 1, 1)
fn collatz(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let i = group.x * 4u + lane;
    if i < arrayLength(&data) {
        data[i] += (data[i] << 1u) | 1u;
    }
}
