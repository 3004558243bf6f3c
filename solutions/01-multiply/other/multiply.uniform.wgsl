// A uniform block, other bindings, another workgroup size, and no n.

struct Settings {
    factor: f32,
}

@group(1) @binding(4) var<uniform> settings: Settings;
@group(0) @binding(7) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(1)
fn scale(@builtin(workgroup_id) group: vec3u) {
    if group.x < arrayLength(&data) {
        data[group.x] *= settings.factor;
    }
}
