// Gives each invocation a run of neighbours, with a uniform block and groups of 32.

struct Settings {
    n: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<storage, read> x: array<f32>;

@compute @workgroup_size(32)
fn squares(@builtin(global_invocation_id) id: vec3u) {
    let each = (settings.n + 127u) / 128u;
    var i = id.x * each;
    while i < min((id.x + 1u) * each, settings.n) {
        y[i] = x[i] * x[i];
        i++;
    }
}
