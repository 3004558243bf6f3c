// Adds a tip to each of six bills.

@group(0) @binding(0) var<storage, read_write> bills: array<f32>;
@group(0) @binding(1) var<storage, read> tips: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&bills) {
        bills[id.x] += tips[id.x];
    }
}
