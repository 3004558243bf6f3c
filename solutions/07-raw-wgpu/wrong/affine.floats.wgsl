// expect: wrong-output
// mistake: the sum goes through a float

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= arrayLength(&data) {
        return;
    }
    data[i] = u32(3.0 * f32(data[i]) + 1.0);
}
