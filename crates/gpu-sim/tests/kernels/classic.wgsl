// ---
// A barrier holds one workgroup only. The advice is a second dispatch.
// args: run --groups 2 --buffer y=zeros:128
// expect: data-race
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    y[id.x] = id.x;
    storageBarrier();
    let partner = y[127u - id.x]; // here
    storageBarrier();
    y[id.x] = partner;
}

// ---
// Correct: nothing may be reported.
// args: run --groups 2 --buffer x=ramp:100 --buffer y=zeros:2
// expect: clean
// output: y = 2016, 2934
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
var<workgroup> part: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var value = 0u;
    if id.x < arrayLength(&x) { value = x[id.x]; }
    part[l] = value;
    for (var half = 32u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if l < half { part[l] += part[l + half]; }
    }
    if l == 0u { y[id.x / 64u] = part[0]; }
}

// ---
// Every access is atomic, yet the total depends on which workgroup runs first.
// args: run --groups 4 --buffer y=zeros:1
// expect: order-dependent
@group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u { atomicStore(&y[0], 0u); }
    atomicAdd(&y[0], 1u);
}

// ---
// The guard lets index 200 through.
// args: run --groups 4 --buffer x=ramp:200 --buffer y=zeros:200
// expect: out-of-bounds
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x > 200u { return; }
    y[id.x] = 3.0 * x[id.x] + 1.0; // here
}

// ---
// The address stays inside the variable, but the inner index passes its own dimension.
// args: run --groups 1 --buffer y=zeros:16
// expect: out-of-bounds
@group(0) @binding(0) var<storage, read_write> y: array<u32>;
var<workgroup> tile: array<array<u32, 4>, 5>;

@compute @workgroup_size(4, 4)
fn main(@builtin(local_invocation_id) l: vec3u) {
    tile[l.y][l.x + 1u] = l.x; // here
    workgroupBarrier();
    y[l.y * 4u + l.x] = tile[l.y][l.x];
}

// ---
// The step comes from a buffer and is zero. Such a kernel must never reach a real GPU.
// args: run --groups 1 --buffer y=zeros:2
// expect: step-limit
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let step = y[0];
    var total = 0u;
    for (var i = 0u; i < 10u; i += step) { total += 1u; } // here
    y[1] = total;
}

// ---
// 256 invocations for 200 elements, and no guard.
// args: run --groups 4 --buffer x=ramp:200 --buffer y=zeros:200
// expect: out-of-bounds
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    y[id.x] = 3.0 * x[id.x] + 1.0; // here
}

// ---
// A counter without an atomic: the line races with itself.
// args: run --groups 2 --buffer y=zeros:1
// expect: data-race
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(64)
fn main() {
    y[0] += 1u; // here
}

// ---
// No barrier between the steps of the tree.
// args: run --groups 1 --buffer x=ramp:64 --buffer y=zeros:1
// expect: data-race
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
var<workgroup> part: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) l: u32) {
    part[l] = x[l];
    workgroupBarrier();
    for (var half = 32u; half > 0u; half /= 2u) {
        if l < half {
            part[l] += part[l + half]; // here
        }
    }
    if l == 0u { y[0] = part[0]; }
}

// ---
// Four invocations leave before the barrier. The advice must not be 'return early'.
// args: run --groups 1 --buffer x=ramp:64 --buffer y=zeros:60
// expect: divergent-barrier
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
var<workgroup> tile: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) l: u32) {
    tile[l] = x[l];
    if l >= 60u { return; }
    workgroupBarrier(); // here
    y[l] = tile[63u - l];
}

// ---
// Eight invocations share each value of id.x.
// args: run --groups 1 --buffer y=zeros:8
// expect: data-race
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    y[id.x] += 1u; // here
}
