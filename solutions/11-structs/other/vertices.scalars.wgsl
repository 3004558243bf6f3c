// Declares six scalars, and builds vectors from them.

struct Vertex {
    x: f32,
    y: f32,
    z: f32,
    nx: f32,
    ny: f32,
    nz: f32,
}

struct Params {
    shift: vec3f,
    amount: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> mesh: array<Vertex>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    let v = mesh[i];
    let p = vec3f(v.x, v.y, v.z) + params.shift + vec3f(v.nx, v.ny, v.nz) * params.amount;
    mesh[i] = Vertex(p.x, p.y, p.z, v.nx, v.ny, v.nz);
}
