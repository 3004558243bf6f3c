// expect: interface
// mistake: the shader's layout differs from the host's

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

struct Params {
    shift: vec3f,
    amount: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> mesh: array<Vertex>; // here

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    mesh[i].position += params.amount * mesh[i].normal + params.shift;
}
