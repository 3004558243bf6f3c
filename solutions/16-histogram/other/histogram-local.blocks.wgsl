// Gives each group a block of x, trusts WGSL's zeros, and skips empty bins.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

var<workgroup> own: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    let end = min((group.x + 1u) * 4096u, arrayLength(&x));
    for (var i = group.x * 4096u + local; i < end; i += 256u) {
        atomicAdd(&own[min(x[i], 255u)], 1u);
    }
    workgroupBarrier();
    let count = atomicLoad(&own[local]);
    if count != 0u {
        atomicAdd(&bins[local], count);
    }
}
