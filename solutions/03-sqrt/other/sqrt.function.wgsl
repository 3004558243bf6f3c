// A uniform, another binding and size, and the inverse root with 0 handled apart.

@group(0) @binding(0) var<uniform> n: u32;
@group(0) @binding(5) var<storage, read_write> data: array<f32>;

fn root(x: f32) -> f32 {
    if x == 0.0 {
        return 0.0;
    }
    return x * inverseSqrt(x);
}

@compute @workgroup_size(200)
fn roots(@builtin(global_invocation_id) id: vec3u) {
    if id.x < n {
        data[id.x] = root(data[id.x]);
    }
}
