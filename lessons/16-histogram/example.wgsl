// Sorts brightnesses from 0 to 1 into eight bands, and counts each band.

@group(0) @binding(0) var<storage, read> brightness: array<f32>;
@group(0) @binding(1) var<storage, read_write> bands: array<atomic<u32>, 8>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&brightness) {
        return;
    }
    // Pure white is 1.0, which would make band 8 of the bands 0 to 7.
    let band = min(u32(brightness[id.x] * 8.0), 7u);
    atomicAdd(&bands[band], 1u);
}
