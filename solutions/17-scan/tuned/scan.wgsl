// y[i] = x[0] + ... + x[i], reading x once and writing y once. README.md explains each choice.
//
// A group scans one tile, posts the tile's total, and adds up what earlier tiles have posted.
// It waits only briefly for a post. After that it sums the silent tile itself, so the kernel ends
// and is right in whatever order the groups run.

struct Params {
    n: u32,
}

var<immediate> params: Params;
// The host pads x and y to whole vectors. A prefix sum never looks ahead, so the padding is inert.
@group(0) @binding(0) var<storage, read> x: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> y: array<vec4f>;
// Two posts for each tile: its own total, and then the total of x up to the tile's end.
@group(0) @binding(2) var<storage, read_write> posts: array<atomic<u32>>;

const SIZE = 128u;
// Vectors in a tile: 16 for each invocation.
const TILE = 16 * SIZE;
// Words from one tile's posts to the next tile's: a 32-byte sector each.
const SPACING = 8u;
// Earlier tiles looked at in one round, and how often each is looked at before giving up.
const WINDOW = 16u;
const PATIENCE = 200u;

// One number for each vector of the tile: its sum, and later the sum of all before it.
var<workgroup> sums: array<f32, 17 * SIZE>;
var<workgroup> ladder: array<f32, SIZE>;
var<workgroup> seen: array<f32, WINDOW>;
var<workgroup> stop: atomic<u32>;

@compute @workgroup_size(SIZE)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    if id.x * TILE < vector_count() {
        atomicStore(&posts[SPACING * id.x], 0u);
        atomicStore(&posts[SPACING * id.x + 1], 0u);
    }
}

@compute @workgroup_size(SIZE)
fn scan(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let tile = id.y * groups.x + id.x;
    if tile * TILE >= vector_count() {
        return;
    }
    let held = load_share(tile, t);
    let total = scan_sums(t, held);
    post(t, SPACING * tile, total);
    let before = look_back(tile, t);
    post(t, SPACING * tile + 1, before + total);
    workgroupBarrier();
    store_share(tile, t, held, before);
}

// ---- Between groups ----

// A post is its own flag: it holds the number's bits inverted, and 0 means "not yet". So nothing
// depends on the order in which two writes become visible, which WGSL does not promise.
fn post(t: u32, at: u32, value: f32) {
    if t == 0 {
        atomicStore(&posts[at], ~bitcast<u32>(value));
    }
}

// The total of x before `tile`.
fn look_back(tile: u32, t: u32) -> f32 {
    var before = 0.0;
    // `before` covers the tiles from `end` up to this one.
    var end = tile;
    while end > 0 {
        if t == 0 {
            atomicStore(&stop, 2 * WINDOW);
        }
        workgroupBarrier();
        if t < min(WINDOW, end) {
            peek(end - 1 - t, t);
        }
        let code = workgroupUniformLoad(&stop);
        let count = (code + 1) / 2;
        before += seen4(0, count) + seen4(4, count) + seen4(8, count) + seen4(12, count);
        if code % 2 == 1 {
            break;
        }
        end -= count;
        if count < WINDOW {
            // The fallback. Posting the result spares other groups the same work.
            end -= 1;
            let total = sum_tile(end, t);
            post(t, SPACING * end, total);
            before += total;
        }
    }
    return before;
}

// Puts the best post of `tile` in seen[t]. The walk back stops at the nearest tile that is silent
// (code 2t), or whose post reaches back to the start of x (code 2t + 1).
fn peek(tile: u32, t: u32) {
    var own = 0u;
    var through = 0u;
    for (var tries = 0u; tries < PATIENCE && (own | through) == 0; tries++) {
        own = atomicLoad(&posts[SPACING * tile]);
        through = atomicLoad(&posts[SPACING * tile + 1]);
    }
    if (own | through) == 0 {
        atomicMin(&stop, 2 * t);
        return;
    }
    seen[t] = bitcast<f32>(~select(own, through, through != 0));
    if through != 0 || tile == 0 {
        atomicMin(&stop, 2 * t + 1);
    }
}

// The sum of seen[i] to seen[i + 3], leaving out those from `count` on.
fn seen4(i: u32, count: u32) -> f32 {
    let values = vec4f(seen[i], seen[i + 1], seen[i + 2], seen[i + 3]);
    return running(select(vec4f(), values, i + vec4u(0, 1, 2, 3) < vec4u(count))).w;
}

fn sum_tile(tile: u32, t: u32) -> f32 {
    var sum = vec4f();
    for (var i = t; i < TILE; i += SIZE) {
        sum += load(tile * TILE + i);
    }
    return scan_group(t, running(sum).w).total;
}

// ---- Within a group ----

struct Scanned {
    before: f32,
    total: f32,
}

// Fills `sums` with the sum of all that precedes each vector in the tile, and returns its total.
fn scan_sums(t: u32, held: Share) -> f32 {
    share4(t, held.a);
    share4(t + 4 * SIZE, held.b);
    share4(t + 8 * SIZE, held.c);
    share4(t + 12 * SIZE, held.d);
    workgroupBarrier();
    // Each invocation now takes 16 sums that are neighbours.
    let at = padded(16 * t);
    let mine = vec4f(sums4(at).w, sums4(at + 4).w, sums4(at + 8).w, sums4(at + 12).w);
    let group = scan_group(t, running(mine).w);
    rake(at + 12, rake(at + 8, rake(at + 4, rake(at, group.before))));
    return group.total;
}

// A gap after every 16 sums keeps those runs in different banks.
fn padded(i: u32) -> u32 {
    return i + i / 16;
}

fn share4(i: u32, vectors: mat4x4f) {
    sums[padded(i)] = running(vectors[0]).w;
    sums[padded(i + SIZE)] = running(vectors[1]).w;
    sums[padded(i + 2 * SIZE)] = running(vectors[2]).w;
    sums[padded(i + 3 * SIZE)] = running(vectors[3]).w;
}

fn sums4(at: u32) -> vec4f {
    return running(vec4f(sums[at], sums[at + 1], sums[at + 2], sums[at + 3]));
}

// Replaces four sums with what precedes each, and returns what precedes the next.
fn rake(at: u32, before: f32) -> f32 {
    let through = before + sums4(at);
    sums[at] = before;
    sums[at + 1] = through.x;
    sums[at + 2] = through.y;
    sums[at + 3] = through.z;
    return through.w;
}

// The lesson's doubling scan of one value an invocation, but the reach grows fourfold each round.
fn scan_group(t: u32, value: f32) -> Scanned {
    publish(t, climb(t, 64, climb(t, 16, climb(t, 4, climb(t, 1, value)))));
    return Scanned(behind(t, 1), ladder[SIZE - 1]);
}

fn climb(t: u32, reach: u32, value: f32) -> f32 {
    publish(t, value);
    return value + behind(t, reach) + behind(t, 2 * reach) + behind(t, 3 * reach);
}

fn publish(t: u32, value: f32) {
    workgroupBarrier();
    ladder[t] = value;
    workgroupBarrier();
}

fn behind(t: u32, distance: u32) -> f32 {
    if t >= distance {
        return ladder[t - distance];
    }
    return 0.0;
}

// ---- Within an invocation ----

// An invocation's 16 vectors, SIZE apart so that neighbours load neighbours. A matrix is just
// four vectors here. An array indexed in a loop might be moved out of registers.
struct Share {
    a: mat4x4f,
    b: mat4x4f,
    c: mat4x4f,
    d: mat4x4f,
}

fn vector_count() -> u32 {
    return (params.n + 3) / 4;
}

fn running(v: vec4f) -> vec4f {
    return vec4f(v.x, v.x + v.y, v.x + v.y + v.z, v.x + v.y + v.z + v.w);
}

fn load_share(tile: u32, t: u32) -> Share {
    let i = tile * TILE + t;
    return Share(load4(i), load4(i + 4 * SIZE), load4(i + 8 * SIZE), load4(i + 12 * SIZE));
}

fn load4(i: u32) -> mat4x4f {
    return mat4x4f(load(i), load(i + SIZE), load(i + 2 * SIZE), load(i + 3 * SIZE));
}

fn load(i: u32) -> vec4f {
    if i < vector_count() {
        return x[i];
    }
    return vec4f();
}

fn store_share(tile: u32, t: u32, held: Share, before: f32) {
    store4(tile, t, held.a, before);
    store4(tile, t + 4 * SIZE, held.b, before);
    store4(tile, t + 8 * SIZE, held.c, before);
    store4(tile, t + 12 * SIZE, held.d, before);
}

fn store4(tile: u32, i: u32, vectors: mat4x4f, before: f32) {
    store(tile, i, vectors[0], before);
    store(tile, i + SIZE, vectors[1], before);
    store(tile, i + 2 * SIZE, vectors[2], before);
    store(tile, i + 3 * SIZE, vectors[3], before);
}

fn store(tile: u32, i: u32, vector: vec4f, before: f32) {
    if tile * TILE + i < vector_count() {
        y[tile * TILE + i] = running(vector) + (before + sums[padded(i)]);
    }
}
