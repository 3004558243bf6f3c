// The size as an override, a uniform block, another binding, and the global id.

struct Settings {
    n: u32,
    factor: f32,
}

override SIZE: u32 = 256;
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(SIZE, 1, 1)
fn scale(@builtin(global_invocation_id) id: vec3u) {
    if id.x < settings.n {
        data[id.x] = settings.factor * data[id.x];
    }
}
