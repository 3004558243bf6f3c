// The square roots of eight numbers, by a route that many GPUs take.

@group(0) @binding(0) var<storage, read_write> numbers: array<f32, 8>;

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let x = numbers[id.x];
    numbers[id.x] = x * inverseSqrt(x);
}
