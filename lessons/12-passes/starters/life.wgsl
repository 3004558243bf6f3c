// Compute the next generation of Conway's Life, on a board whose edges wrap round.
// The lesson is in lessons/12-passes/README.md.

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> cells: array<u32>;
@group(0) @binding(1) var<storage, read_write> next: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.width || id.y >= params.height {
        return;
    }
    // TODO: count this cell's live neighbours, and write its fate to `next`.
}
