// Gives the entry points different workgroup sizes, and has one invocation fill both of a pair.

@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(32)
fn mirror(@builtin(global_invocation_id) id: vec3u) {
    let n = arrayLength(&data);
    if 2u * id.x < n {
        let difference = data[id.x] - data[n - 1u - id.x];
        y[id.x] = difference;
        y[n - 1u - id.x] = -difference;
    }
}

@compute @workgroup_size(128)
fn square(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&data) {
        data[id.x] *= data[id.x];
    }
}
