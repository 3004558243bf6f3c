// expect: interface

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= arrayLength(&data) {
        return;
    }
    data[i] = 3u * data[i] + 1u;
}
