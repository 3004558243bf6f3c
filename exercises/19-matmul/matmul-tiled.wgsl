// Compute c = a b through tiles in workgroup memory, with far fewer storage reads.
// The lesson is in lessons/19-matmul/README.md.

struct Params {
    m: u32,
    k: u32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

const TILE = 16u;

var<workgroup> tile_a: array<array<f32, TILE>, TILE>;
var<workgroup> tile_b: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let row = id.y;
    let col = id.x;
    // TODO: for each pair of tiles along k, load one cell of each, then add TILE products.

    // TODO: write this cell of c, if there is one.
}
