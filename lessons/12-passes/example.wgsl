// A drop of heat spreads around a ring of eight cells.

@group(0) @binding(0) var<storage, read> before: array<f32, 8>;
@group(0) @binding(1) var<storage, read_write> after: array<f32, 8>;

@compute @workgroup_size(4)
fn ignite(@builtin(global_invocation_id) id: vec3u) {
    after[id.x] = select(0.0, 64.0, id.x == 3u);
}

@compute @workgroup_size(4)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    let left = (id.x + 8u - 1u) % 8u;
    let right = (id.x + 1u) % 8u;
    after[id.x] = (before[left] + 2.0 * before[id.x] + before[right]) / 4.0;
}
