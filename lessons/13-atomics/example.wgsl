// Collects the multiples of 13 among the invocations' own ids.

@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> found: array<u32>;

@compute @workgroup_size(25)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x % 13u == 0u {
        let ticket = atomicAdd(&total, 1u);
        found[ticket] = id.x;
    }
}
