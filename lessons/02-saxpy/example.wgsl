// Celsius to Fahrenheit is a*x + b, with a = 1.8 and b = 32.

struct Scale {
    slope: f32,
    offset: f32,
    count: u32,
}

var<immediate> scale: Scale;
@group(0) @binding(0) var<storage, read> celsius: array<f32>;
@group(0) @binding(1) var<storage, read_write> fahrenheit: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= scale.count {
        return;
    }
    fahrenheit[i] = scale.slope * celsius[i] + scale.offset;
}
