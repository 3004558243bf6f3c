// Tiles of 32 x 32, with four elements for each invocation. Three groups in four have no tile.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

var<workgroup> tile: array<f32, 32 * 33>;

@compute @workgroup_size(32, 8)
fn main(
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    for (var y = local.y; y < 32u; y += 8u) {
        let at = group.xy * 32u + vec2u(local.x, y);
        if at.x < params.cols && at.y < params.rows {
            tile[y * 33u + local.x] = a[at.y * params.cols + at.x];
        }
    }
    workgroupBarrier();
    for (var y = local.y; y < 32u; y += 8u) {
        let at = group.yx * 32u + vec2u(local.x, y);
        if at.x < params.rows && at.y < params.cols {
            b[at.y * params.rows + at.x] = tile[local.x * 33u + y];
        }
    }
}
