// expect: out-of-bounds
// mistake: an index went below zero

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
        if local - gap >= 0u {
            sum += running[local - gap]; // here
        }
        workgroupBarrier();
        running[local] = sum;
    }

    if id.x < params.n {
        y[id.x] = sum;
    }
}
