// A padded uniform block in another order, other bindings, groups of 48, and `fma`.

struct Settings {
    n: i32,
    b: f32,
    a: f32,
    _pad: u32,
}

@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> settings: Settings;
@group(2) @binding(0) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(48)
fn line(@builtin(global_invocation_id) id: vec3u) {
    let s = settings;
    if i32(id.x) < s.n {
        y[id.x] = fma(s.a, x[id.x], s.b);
    }
}
