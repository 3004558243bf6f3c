// A uniform block, two bind groups, and two elements an invocation.

struct Settings {
    n: u32,
}

@group(0) @binding(2) var<uniform> settings: Settings;
@group(1) @binding(1) var<storage, read_write> data: array<f32>;
@group(1) @binding(0) var<storage> other: array<f32>;

@compute @workgroup_size(32)
fn add(@builtin(global_invocation_id) id: vec3u) {
    for (var i = 2u * id.x; i < min(2u * id.x + 2u, settings.n); i++) {
        data[i] = other[i] + data[i];
    }
}
