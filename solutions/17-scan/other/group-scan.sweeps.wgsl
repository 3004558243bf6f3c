// Blelloch's scan: up a tree and down again, with fewer additions in all.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;

var<workgroup> running: array<u32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    var sum = 0u;
    if id.x < params.n {
        sum = x[id.x];
    }
    running[local] = sum;

    for (var gap = 1u; gap < 256u; gap *= 2u) {
        workgroupBarrier();
        let right = (local + 1u) * 2u * gap - 1u;
        if right < 256u {
            running[right] += running[right - gap];
        }
    }
    workgroupBarrier();
    if local == 0u {
        running[255] = 0u;
    }
    for (var gap = 128u; gap > 0u; gap /= 2u) {
        workgroupBarrier();
        let right = (local + 1u) * 2u * gap - 1u;
        if right < 256u {
            let left = running[right - gap];
            running[right - gap] = running[right];
            running[right] += left;
        }
    }
    workgroupBarrier();
    sum += running[local];

    if id.x < params.n {
        y[id.x] = sum;
    }
}
