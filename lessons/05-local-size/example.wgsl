// Triples an array of any length, in workgroups of 128.

@group(0) @binding(0) var<storage, read_write> numbers: array<f32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&numbers) {
        numbers[id.x] *= 3.0;
    }
}
