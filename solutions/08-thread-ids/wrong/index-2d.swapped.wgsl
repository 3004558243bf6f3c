// expect: wrong-output
// mistake: x and y are swapped

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.width || id.y >= params.height {
        return;
    }
    cells[id.y * params.width + id.x] = 100u * id.x + id.y; // here
}
