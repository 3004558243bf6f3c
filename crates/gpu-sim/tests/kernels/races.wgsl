// Data races, and correct kernels that look like them.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;
var<workgroup> tile: array<u32, 64>;

// ---
// A workgroup barrier does not order storage.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = l; // other
    workgroupBarrier();
    y[64u + l] = y[63u - l]; // here
}

// ---
// A storage barrier does.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = l;
    storageBarrier();
    y[64u + l] = y[63u - l];
}

// ---
// A storage barrier does not order workgroup memory.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = l; // other
    storageBarrier();
    y[l] = tile[63u - l]; // here
}

// ---
// The read comes first, and is still the line of the finding.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let next = y[l + 1u]; // here
    y[l] = next; // other
}

// ---
// Everyone writes the same value.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[0] = 1u; // here
}

// ---
// Two writes: the later is the finding.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { y[5] = 1u; } // other
    if l == 63u { y[5] = 2u; } // here
}

// ---
// The first invocation of every group writes the total.
// args: --groups 2 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { y[0] = id.x; } // here
}

// ---
// The first invocation of the dispatch does.
// args: --groups 2 --buffer y=zeros:256
// expect: clean
// output: y = 7, 0
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x == 0u { y[0] = 7u; }
}

// ---
// A local id indexes a buffer that all groups share.
// args: --groups 2 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = id.x; // here
}

// ---
// The second axis of the grid is ignored.
// args: --groups 1,2 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[id.x] = id.y; // here
}

// ---
// Only the two groups at the ends meet.
// args: --groups 4 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x == 0u { y[1] = y[0]; } // here
    if id.x == 255u { y[0] = 1u; } // other
}

// ---
// Everyone reads one word, and one of them later writes it.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let first = y[0]; // here
    if l == 63u { y[0] = first + 1u; }
}

// ---
// The same with a barrier between.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let first = y[0];
    storageBarrier();
    if l == 63u { y[0] = first + 1u; }
}

// ---
// A tiled loop lacks its second barrier.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var t = 0u; t < 3u; t++) {
        tile[l] = t; // other
        workgroupBarrier();
        y[l] += tile[63u - l]; // here
    }
}

// ---
// The tiled loop with both.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 3, 3
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var t = 0u; t < 3u; t++) {
        tile[l] = t;
        workgroupBarrier();
        y[l] += tile[63u - l];
        workgroupBarrier();
    }
}

// ---
// A scan in place, with one barrier a step.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = 1u;
    for (var d = 1u; d < 64u; d *= 2u) {
        workgroupBarrier();
        if l >= d { tile[l] += tile[l - d]; } // here
    }
    y[l] = tile[l];
}

// ---
// A scan between two halves needs only one.
// args: --groups 3 --buffer y=zeros:256
// expect: clean
// output: y = 1, 2, 3, 4, 5
var<workgroup> halves: array<array<u32, 64>, 2>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    halves[0][l] = 1u;
    var side = 0u;
    for (var d = 1u; d < 64u; d *= 2u) {
        workgroupBarrier();
        var sum = halves[side][l];
        if l >= d { sum += halves[side][l - d]; }
        side = 1u - side;
        halves[side][l] = sum;
    }
    y[id.x] = halves[side][l];
}

// ---
// The last steps of a reduction trust the subgroup to keep pace.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = l;
    workgroupBarrier();
    if l < 2u { tile[l] += tile[l + 2u]; } // other
    if l < 1u { y[0] = tile[0] + tile[1]; } // here
}

// ---
// A subgroup barrier orders a subgroup.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 1, 0, 3, 2
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = l;
    subgroupBarrier();
    y[l] = tile[l ^ 1u];
}

// ---
// It does not order two.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    tile[l] = l;
    subgroupBarrier();
    y[l] = tile[l ^ 32u]; // here
}

// ---
// Each group has its own workgroup memory, zeroed.
// args: --groups 4 --buffer y=zeros:256
// expect: clean
// output: y = 0, 0, 0, 0
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[id.x] = tile[63u - l];
    workgroupBarrier();
    tile[l] = 9u;
}

// ---
// An invocation may reuse its own words freely.
// args: --groups 4 --buffer y=zeros:256
// expect: clean
// output: y = 3, 3
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[id.x] = 1u;
    y[id.x] += y[id.x];
    tile[l] = y[id.x];
    y[id.x] = tile[l] + 1u;
}

// ---
// Swapping pairs is safe when one invocation owns each pair.
// args: --groups 1 --buffer y=ramp:64
// expect: clean
// output: y = 1, 0, 3, 2
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let other = l ^ 1u;
    if other > l {
        let mine = y[l];
        y[l] = y[other];
        y[other] = mine;
    }
}

// ---
// Writing one component may write the whole vector.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
var<workgroup> colour: vec4u;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 4u { colour[l] = l; } // here
    workgroupBarrier();
    y[l] = colour.x;
}

// ---
// Not in HLSL.
// args: --groups 1 --buffer y=zeros:256 --hlsl
// expect: clean
// output: y = 3
var<workgroup> colour: vec4u;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 4u { colour[l] = l; }
    workgroupBarrier();
    y[l] = colour.w;
}

// ---
// Members are apart, even one in the padding of a vec3.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 3
struct Body { position: vec3u, mass: u32 }
var<workgroup> body: Body;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { body.position.z = 1u; }
    if l == 1u { body.mass = 2u; }
    workgroupBarrier();
    y[l] = body.position.z + body.mass;
}

// ---
// Loading a struct reads all of it.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
struct Pair { a: u32, b: u32 }
var<workgroup> pairs: array<Pair, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let whole = pairs[63u - l]; // here
    pairs[l].b = whole.a;
    y[l] = whole.b;
}

// ---
// Bools have a word each.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 0, 1, 0
var<workgroup> flags: array<bool, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    flags[l] = l % 2u == 0u;
    workgroupBarrier();
    y[l] = u32(flags[63u - l]);
}

// ---
// The read is through a pointer made earlier.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let cell = &tile[63u - l];
    tile[l] = l;
    let sum = *cell + 1u; // here
    y[l] = sum;
}

// ---
// The race is inside a function, through a pointer.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
fn bump(i: u32) -> u32 {
    let cell = &tile[i];
    *cell += 1u; // here
    return i;
}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = bump(l / 2u);
}

// ---
// An atomic flag orders nothing else.
// args: --groups 1 --buffer y=zeros:256
// expect: data-race
var<workgroup> ready: atomic<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u {
        tile[0] = 5u; // other
        atomicStore(&ready, 1u);
    }
    let seen = atomicLoad(&ready);
    y[l] = tile[0] * seen; // here
}

// ---
// A uniform load has a barrier on each side.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 6, 6
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 9u { tile[0] = 5u; }
    let n = workgroupUniformLoad(&tile[0]);
    tile[l] = n + 1u;
    y[l] = tile[l];
}
