// Adds to one atomic in workgroup memory.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

var<workgroup> total: atomic<u32>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    if id.x < arrayLength(&x) {
        atomicAdd(&total, x[id.x]);
    }
    workgroupBarrier();
    if local == 255u {
        sums[group.x] = atomicLoad(&total);
    }
}
