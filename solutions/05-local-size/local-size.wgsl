// Multiply each of the n elements of `data` by `factor`, in workgroups of 256.

struct Params {
    factor: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let i = group.x * 256u + local.x;
    if i >= params.n {
        return;
    }
    data[i] *= params.factor;
}
