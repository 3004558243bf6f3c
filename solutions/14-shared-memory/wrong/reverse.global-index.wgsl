// expect: out-of-bounds

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

var<workgroup> tile: array<u32, 64>;

@compute @workgroup_size(64)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    let len = min(64u, params.n - group.x * 64u);
    if local < len {
        tile[id.x] = data[id.x]; // here
    }
    workgroupBarrier();
    if local < len {
        data[id.x] = tile[len - 1u - local];
    }
}
