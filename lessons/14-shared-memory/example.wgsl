// Replaces each number with the next one in its workgroup. The last takes the first.

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

var<workgroup> tile: array<u32, 4>;

@compute @workgroup_size(4)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    tile[local] = numbers[id.x];
    workgroupBarrier();
    numbers[id.x] = tile[(local + 1u) % 4u];
}
