// expect: wrong-output
// mistake: the groups are numbered with z fastest

const SIZE = vec3u(10u, 8u, 3u);

@group(0) @binding(0) var<storage, read_write> ids: array<vec4u>;

fn flatten(p: vec3u, size: vec3u) -> u32 {
    return (p.z * size.y + p.y) * size.x + p.x;
}

@compute @workgroup_size(SIZE.x, SIZE.y, SIZE.z)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let serial = flatten(group.zyx, groups.zyx) * SIZE.x * SIZE.y * SIZE.z + index;
    ids[flatten(id, groups * SIZE)] = vec4u(local, serial);
}
