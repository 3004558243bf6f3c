// What HLSL changes: workgroup memory starts undefined, and a discarded read is no mistake.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;
var<workgroup> tile: array<u32, 64>;

// ---
// Only some of the tile is filled.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: uninitialized-read
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 60u { tile[l] = l; }
    workgroupBarrier();
    y[l] = tile[63u - l]; // here
}

// ---
// The first group filled it, and the second did not.
// args: --groups 2 --buffer y=zeros:256 --hlsl
// expect: uninitialized-read
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x < 64u { tile[l] = l; }
    y[id.x] = tile[l]; // here
}

// ---
// All of it is filled.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 63
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = l;
    workgroupBarrier();
    y[l] = tile[63u - l];
}

// ---
// A counter that is never cleared.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: uninitialized-read
var<workgroup> total: atomic<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicAdd(&total, 1u); // here
    y[l] = 0u;
}

// ---
// One cleared by an exchange.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
var<workgroup> total: atomic<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { atomicExchange(&total, 0u); }
    workgroupBarrier();
    atomicAdd(&total, 1u);
    y[l] = 0u;
}

// ---
// The unfilled part is read and discarded.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 2
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 60u { tile[l] = 2u; }
    y[l] = select(0u, tile[l], l < 60u);
}

// ---
// Only the filled member of a struct is used.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 3
struct Pair { a: u32, b: u32 }
var<workgroup> pairs: array<Pair, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    pairs[l].a = 3u;
    let whole = pairs[l];
    y[l] = whole.a;
}

// ---
// A read out of bounds is discarded, after some arithmetic.
// args: --groups 1 --buffer y=ramp:128 --hlsl
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[64u + l] = select(0u, y[l - 1u] * 2u + 1u, l > 0u);
}

// ---
// The condition is off by one.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[64u + l] = select(0u, y[l - 2u], l > 0u); // here
}

// ---
// Discarded by `&`.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if (l > 0u) & (y[l - 1u] == 0u) { y[64u + l] = 1u; }
}

// ---
// Discarded by `|`.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if (l == 0u) | (y[l - 1u] == 0u) { y[64u + l] = 1u; }
}

// ---
// It steers a branch.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if y[l - 1u] == 0u { y[64u + l] = 1u; } // here
}

// ---
// Discarded by a later guard.
// args: --groups 2 --buffer y=zeros:100 --hlsl
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var value = y[id.x];
    value += 1u;
    if id.x < 100u { y[id.x] = value; }
}

// ---
// It reaches the output through a loop and an array.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var own: array<u32, 2>;
    for (var i = 0u; i < 2u; i++) {
        own[i] = y[l - i]; // here
    }
    y[64u + l] = own[1u - l % 2u];
}

// ---
// It is overwritten first.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var value = y[l - 1u];
    if l == 0u { value = 0u; }
    y[64u + l] = value;
}

// ---
// It is the index of a read that is discarded.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[64u + l] = select(0u, y[y[l - 1u]], l > 0u);
}

// ---
// It is the index of a read that is used.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let at = y[l - 1u]; // here
    y[64u + l] = y[at];
}

// ---
// A read that a condition discards does not race.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 4, 0
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { tile[0] = 3u; }
    let first = l == 0u;
    y[l] = select(0u, tile[0] + 1u, first);
}

// ---
// It does where the condition keeps it.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { y[200] = 3u; }
    let later = l > 1u;
    y[l] = select(y[200] + 1u, 0u, later); // here
}

// ---
// Or where it is also used apart from the condition.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { y[200] = 3u; }
    let first = l == 0u;
    let value = y[200]; // here
    y[l] = value;
    y[64u + l] = select(0u, value, first);
}

// ---
// A swizzle reads only its own components.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 3
var<workgroup> v: vec4u;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { v = vec4u(1); }
    workgroupBarrier();
    if l == 0u { v.w = 5u; }
    y[l] = dot(v.xyz, vec3u(1));
}

// ---
// And races on those.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: data-race
var<workgroup> v: vec4u;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { v = vec4u(1); }
    workgroupBarrier();
    if l == 0u { v.w = 5u; }
    y[l] = dot(v.xyw, vec3u(1)); // here
}

// ---
// A write is never discarded.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l - 1u] = 1u; // here
}
