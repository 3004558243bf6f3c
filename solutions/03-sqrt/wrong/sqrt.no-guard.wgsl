// expect: out-of-bounds
// mistake: the guard is missing or off by one

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    data[i] = sqrt(data[i]); // here
}
