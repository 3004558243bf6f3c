// Move each vertex of a mesh `amount` along its normal, and then by `shift`.
// The lesson is in lessons/11-structs/README.md.

// TODO: this is not how the host lays a vertex out.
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
@group(0) @binding(0) var<storage, read_write> mesh: array<Vertex>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: guard, and move vertex id.x.
}
