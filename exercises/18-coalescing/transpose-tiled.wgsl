// Transpose a through a tile, so that both reads and writes are coalesced.
// The lesson is in lessons/18-coalescing/README.md.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

// TODO: declare the tile.

@compute @workgroup_size(16, 16)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: read this group's square of a into the tile, along rows.

    // TODO: write the tile to its place in b, also along rows.
}
