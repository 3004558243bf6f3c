// b = the transpose of a, through tiles of 64 by 64. README.md explains each choice.

struct Params {
    rows: u32,
    cols: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

const SIDE = 64u;
// Whether groups with neighbouring numbers write neighbouring tiles of b, or read such tiles of a.
const IN_ORDER_OF_B = true;
// Which bits of its row shuffle a column. 0 turns the shuffle off.
const SHUFFLE = 31u;

// 16 KiB: all the workgroup memory that every GPU has, with no room for a padding column.
var<workgroup> tile: array<f32, SIDE * SIDE>;

// Each invocation moves 16 elements, 4 rows apart.
@compute @workgroup_size(SIDE, 4)
fn main(
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let corner = corner_of(id.y * groups.x + id.x);
    let at = local.xy;

    // All 16 loads start before the first result is needed.
    let values = mat4x4f(
        load4(corner + at),
        load4(corner + at + vec2u(0, 16)),
        load4(corner + at + vec2u(0, 32)),
        load4(corner + at + vec2u(0, 48)),
    );
    keep4(at, values[0]);
    keep4(at + vec2u(0, 16), values[1]);
    keep4(at + vec2u(0, 32), values[2]);
    keep4(at + vec2u(0, 48), values[3]);
    workgroupBarrier();

    // Now neighbouring invocations go down a column of the tile, which is along a row of b.
    store4(corner, at.yx);
    store4(corner, at.yx + vec2u(16, 0));
    store4(corner, at.yx + vec2u(32, 0));
    store4(corner, at.yx + vec2u(48, 0));
}

// The column and row of a at which a group's tile starts.
fn corner_of(group: u32) -> vec2u {
    let tiles = (vec2u(params.cols, params.rows) + SIDE - 1) / SIDE;
    if IN_ORDER_OF_B {
        return vec2u(group / tiles.y, group % tiles.y) * SIDE;
    }
    return vec2u(group % tiles.x, group / tiles.x) * SIDE;
}

// Each row is shuffled in its own way, so that a column, like a row, is spread over all 32 banks.
fn slot(at: vec2u) -> u32 {
    return at.y * SIDE + (at.x ^ (at.y & SHUFFLE));
}

// Past an edge it loads the edge again, which needs no branch. `store` leaves those values out.
fn load4(at: vec2u) -> vec4f {
    let rows = min(at.y + vec4u(0, 4, 8, 12), vec4u(params.rows - 1));
    let i = rows * params.cols + min(at.x, params.cols - 1);
    return vec4f(a[i.x], a[i.y], a[i.z], a[i.w]);
}

fn keep4(at: vec2u, values: vec4f) {
    tile[slot(at)] = values.x;
    tile[slot(at + vec2u(0, 4))] = values.y;
    tile[slot(at + vec2u(0, 8))] = values.z;
    tile[slot(at + vec2u(0, 12))] = values.w;
}

fn store4(corner: vec2u, at: vec2u) {
    store(corner, at);
    store(corner, at + vec2u(4, 0));
    store(corner, at + vec2u(8, 0));
    store(corner, at + vec2u(12, 0));
}

fn store(corner: vec2u, at: vec2u) {
    let source = corner + at;
    if source.x < params.cols && source.y < params.rows {
        b[source.x * params.rows + source.y] = tile[slot(at)];
    }
}
