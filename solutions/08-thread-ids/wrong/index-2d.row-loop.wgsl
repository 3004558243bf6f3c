// expect: over-budget
// mistake: one invocation does the work of many

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x > 0u || id.y >= params.height {
        return;
    }
    for (var x = 0u; x < params.width; x++) {
        cells[id.y * params.width + x] = 100u * id.y + x;
    }
}
