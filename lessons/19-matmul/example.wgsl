// Squares a matrix of 4 x 4, which is small enough to be a single tile.

@group(0) @binding(0) var<storage, read> grid: array<f32, 16>;
@group(0) @binding(1) var<storage, read_write> squared: array<f32, 16>;

var<workgroup> tile: array<array<f32, 4>, 4>;

@compute @workgroup_size(4, 4)
fn main(@builtin(local_invocation_id) local: vec3u) {
    let cell = local.y * 4u + local.x;
    tile[local.y][local.x] = grid[cell];
    workgroupBarrier();

    var sum = 0.0;
    for (var i = 0u; i < 4u; i++) {
        sum += tile[local.y][i] * tile[i][local.x];
    }
    squared[cell] = sum;
}
