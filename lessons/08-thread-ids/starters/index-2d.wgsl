// Write 100 * y + x into the cell at column x and row y of a grid.
// The lesson is in lessons/08-thread-ids/README.md.

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: stop the invocations outside the grid, find this one's cell, and fill it.
}
