// Spreads a column over the banks with exclusive or, and has no spare column.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

var<workgroup> tile: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    if id.x < params.cols && id.y < params.rows {
        tile[local.y][local.x ^ local.y] = a[id.y * params.cols + id.x];
    }
    workgroupBarrier();

    let at = group.yx * 16u + local.xy;
    if at.x < params.rows && at.y < params.cols {
        b[at.y * params.rows + at.x] = tile[local.x][local.y ^ local.x];
    }
}
