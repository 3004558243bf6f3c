// Each invocation of a grid 6 wide signs its cell with the number of its workgroup.

@group(0) @binding(0) var<storage, read_write> owners: array<u32>;

@compute @workgroup_size(2, 2)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    owners[id.y * 6u + id.x] = group.y * groups.x + group.x;
}
