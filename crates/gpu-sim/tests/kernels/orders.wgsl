// Atomics whose result depends on the order of execution, and ones whose result does not.
@group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>>;
var<workgroup> total: atomic<u32>;

// ---
// A count.
// args: --groups 3 --buffer y=zeros:256
// expect: clean
// output: y = 96, 96
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicAdd(&y[id.x % 2u], 1u);
}

// ---
// A local count with its barrier.
// args: --groups 3 --buffer y=zeros:256
// expect: clean
// output: y = 192
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicAdd(&total, 1u);
    workgroupBarrier();
    if l == 0u { atomicAdd(&y[0], atomicLoad(&total)); }
}

// ---
// Without it.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicAdd(&total, 1u);
    if l == 0u { atomicAdd(&y[0], atomicLoad(&total)); }
}

// ---
// Without it, in a group no wider than a subgroup.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicAdd(&total, 1u);
    if l == 0u { atomicAdd(&y[0], atomicLoad(&total)); }
}

// ---
// No barrier after the clearing.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l == 0u { atomicStore(&total, 0u); }
    atomicAdd(&total, 1u);
    workgroupBarrier();
    if l == 0u { atomicStore(&y[0], atomicLoad(&total)); }
}

// ---
// A load and a store are not one operation.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicStore(&y[0], atomicLoad(&y[0]) + 1u);
}

// ---
// A compare-exchange loop is.
// args: --groups 2 --buffer y=zeros:256
// expect: clean
// output: y = 256
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var old = atomicLoad(&y[0]);
    loop {
        let result = atomicCompareExchangeWeak(&y[0], old, old + 2u);
        if result.exchanged { break; }
        old = result.old_value;
    }
}

// ---
// The last writer wins.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicExchange(&y[0], id.x);
}

// ---
// Appending gives an order of its own.
// args: --groups 1 --buffer y=zeros:256
// expect: order-dependent
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicStore(&y[1u + atomicAdd(&y[0], 1u)], id.x);
}

// ---
// Every other operation commutes.
// args: --groups 1 --buffer y=ramp:6
// expect: clean
// output: y = 63, 15, 2, 2, 3, 2
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    atomicMax(&y[0], l);
    atomicOr(&y[1], 1u << (l % 4u));
    atomicXor(&y[2], l | 64u);
    atomicAnd(&y[3], 2u);
    atomicMin(&y[4], l + 3u);
    atomicSub(&y[5], u32(l < 3u));
}
