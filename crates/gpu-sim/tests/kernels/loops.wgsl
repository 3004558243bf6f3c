// Loops that never end, and the line that gets the blame.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

// ---
// An unsigned counter is never below zero.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = 9u; i >= 0u; i--) { // here
        y[l] += 1u;
    }
}

// ---
// Halving never passes zero.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var half = 32u; half >= 0u; half /= 2u) { // here
        workgroupBarrier();
        y[l] = half;
    }
}

// ---
// The inner loop ends, and the outer does not.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    while y[255] == 0u { // here
        for (var i = 0u; i < 1000u; i++) {
            y[l] += i;
        }
    }
}

// ---
// The outer would end, and the inner does not.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = 0u; i < 9u; i++) {
        var j = 0u;
        while i == 5u && j != 7u { // here
            j += 2u;
        }
        y[l] = j;
    }
}

// ---
// A loop that ends, then one that does not.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = 0u; i < 99u; i++) { y[l] += 1u; }
    loop { // here
        if y[l] == 0u { break; }
    }
}

// ---
// One invocation of one group, inside a function.
// args: --groups 4 --buffer y=zeros:256
// expect: step-limit
fn steps(start: u32) -> u32 {
    var n = start;
    while n != 1u { // here
        n = select(n * 3u + 1u, n / 2u, n % 2u == 0u);
    }
    return n;
}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[id.x] = steps(u32(id.x != 200u));
}

// ---
// `continue` skips the increment.
// args: --groups 1 --buffer y=zeros:256
// expect: step-limit
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var i = 0u;
    while i < 4u { // here
        if i == l { continue; }
        i++;
    }
    y[l] = i;
}
