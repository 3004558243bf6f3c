// Names the eight neighbours, and wraps signed coordinates by testing them.

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> cells: array<u32>;
@group(0) @binding(1) var<storage, read_write> next: array<u32>;

fn cell(p: vec2i) -> u32 {
    let size = vec2i(i32(params.width), i32(params.height));
    let at = select(select(p, size - 1, p < vec2i(0)), vec2i(0), p == size);
    return cells[at.y * size.x + at.x];
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.width || id.y >= params.height {
        return;
    }
    let p = vec2i(id.xy);
    var count = cell(p + vec2i(-1, 0)) + cell(p + vec2i(1, 0));
    for (var dx = -1; dx <= 1; dx++) {
        count += cell(p + vec2i(dx, -1)) + cell(p + vec2i(dx, 1));
    }
    next[id.y * params.width + id.x] = u32((count | cell(p)) == 3u);
}
