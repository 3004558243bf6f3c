// Two ways to move a matrix of 32 x 32. Each workgroup reads one row.

@group(0) @binding(0) var<storage, read> source: array<array<f32, 32>, 32>;
@group(0) @binding(1) var<storage, read_write> moved: array<array<f32, 32>, 32>;

@compute @workgroup_size(32)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    moved[id.y][id.x] = source[id.y][id.x];
}

@compute @workgroup_size(32)
fn flip(@builtin(global_invocation_id) id: vec3u) {
    moved[id.x][id.y] = source[id.y][id.x];
}
