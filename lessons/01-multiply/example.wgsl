// Doubles eight numbers, all at once.

@group(0) @binding(0) var<storage, read_write> numbers: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    numbers[i] = numbers[i] * 2.0;
}
