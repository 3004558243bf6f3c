// Reads one array and writes another, so that a round needs one barrier.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;

var<workgroup> running: array<array<u32, 256>, 2>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    var sum = 0u;
    if id.x < params.n {
        sum = x[id.x];
    }
    running[0][local] = sum;

    var side = 0u;
    for (var gap = 1u; gap < 256u; gap *= 2u) {
        workgroupBarrier();
        if local >= gap {
            sum += running[side][local - gap];
        }
        side = 1u - side;
        running[side][local] = sum;
    }

    if id.x < params.n {
        y[id.x] = sum;
    }
}
