// Other workgroup sizes, a fixed array of bins, and no n.

@group(0) @binding(0) var<storage, read_write> bins: array<atomic<u32>, 256>;
@group(0) @binding(1) var<storage, read> x: array<u32>;

@compute @workgroup_size(100)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    if id.x <= 255u {
        atomicAnd(&bins[id.x], 0u);
    }
}

@compute @workgroup_size(1)
fn tally(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&x) {
        return;
    }
    let value = x[id.x];
    atomicAdd(&bins[select(value, 255u, value > 255u)], 1u);
}
