// Indices outside their arrays, and guards that keep them in.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;
var<workgroup> tile: array<u32, 64>;

// ---
// The left neighbour of the first element.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[64u + l] = y[l - 1u]; // here
}

// ---
// A negative index.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = tile[i32(l) - 1]; // here
}

// ---
// A constant index into a buffer that is too short.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { y[256] = 1u; } // here
}

// ---
// An index that would wrap back into the array once multiplied.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
var<workgroup> wide: array<vec4u, 4>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = wide[0x40000000u + l % 4u].x; // here
}

// ---
// `select` evaluates both sides.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = select(0u, tile[l + 1u], l < 63u); // here
}

// ---
// `&&` does not.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 63u && tile[l + 1u] == 0u { y[l] = 1u; }
}

// ---
// Nor does `||`.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u || tile[l - 1u] == 0u { y[l] = 1u; }
}

// ---
// The guard comes after the read.
// args: --groups 2 --buffer y=zeros:100
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let value = y[id.x]; // here
    if id.x >= 100u { return; }
    y[id.x] = value;
}

// ---
// A pointer past the end that is never followed.
// args: --groups 2 --buffer y=zeros:100
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let cell = &y[id.x];
    if id.x < arrayLength(&y) { *cell = 1u; }
}

// ---
// A clamped index.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = tile[clamp(i32(l) - 1, 0, 63)] + tile[min(l + 1u, 63u)];
}

// ---
// A grid-stride loop that goes one too far.
// args: --groups 1 --buffer y=zeros:200
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = l; i <= arrayLength(&y); i += 64u) {
        y[i] = i; // here
    }
}

// ---
// An array of a function.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var own: array<u32, 4>;
    own[l % 5u] = 1u; // here
    y[l] = own[0];
}

// ---
// A private array.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
var<private> own: array<u32, 63>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = own[l]; // here
}

// ---
// A constant table.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
const TABLE = array(5u, 6u, 7u);
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = TABLE[l % 4u]; // here
}

// ---
// The table used properly.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 5, 6, 7, 5
const TABLE = array(5u, 6u, 7u);
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = TABLE[l % 3u];
}

// ---
// The fourth component of a vec3.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = id[l % 4u]; // here
}

// ---
// A column of a matrix.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var m = mat2x2f();
    y[l] = u32(m[l % 3u].x); // here
}

// ---
// An array in a struct, overflowing into the next member.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
struct Record { items: array<u32, 4>, count: u32 }
var<workgroup> record: Record;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 5u { record.items[l] = 1u; } // here
    y[l] = 0u;
}

// ---
// An atomic.
// args: --groups 1 --buffer y=zeros:256
// expect: out-of-bounds
var<workgroup> bins: array<atomic<u32>, 4>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = 0u;
    atomicAdd(&bins[l % 5u], 1u); // here
}

// ---
// The index comes from data.
// args: --groups 1 --buffer y=ramp:64
// expect: out-of-bounds
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = tile[y[l] * 2u]; // here
}
