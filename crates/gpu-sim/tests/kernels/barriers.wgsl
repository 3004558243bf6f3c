// Barriers that some invocations miss, and ones that all reach.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

// ---
// Inside a guard.
// args: --groups 2 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x < 100u {
        y[id.x] = 1u;
        workgroupBarrier(); // here
    }
}

// ---
// A guard that takes whole groups.
// args: --groups 4 --buffer y=zeros:256
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x >= 128u { return; }
    y[id.x] = 1u;
    workgroupBarrier();
}

// ---
// One in each branch.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = 1u;
    if l < 32u {
        workgroupBarrier(); // here
    } else {
        workgroupBarrier(); // here
    }
}

// ---
// The same barrier through two calls.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
fn wait() {
    workgroupBarrier(); // here
}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = 1u;
    if l < 32u { wait(); } else { wait(); }
}

// ---
// The same number of times, but in different iterations.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = 1u;
    for (var i = 0u; i < 2u; i++) {
        if i == l / 32u { workgroupBarrier(); } // here
    }
}

// ---
// A grid-stride loop with a ragged end.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = l; i < 200u; i += 64u) {
        y[i] = i;
        storageBarrier(); // here
    }
}

// ---
// The same loop when the end is not ragged.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = l; i < 192u; i += 64u) {
        y[i] = i;
        storageBarrier();
    }
}

// ---
// Skipped by `continue`.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var half = 32u; half > 0u; half /= 2u) {
        if l >= half { continue; }
        y[l] += 1u;
        workgroupBarrier(); // here
    }
}

// ---
// In `continuing`, which `continue` does reach.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 6, 5, 4, 4, 3
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    var half = 32u;
    loop {
        if l >= half { continue; }
        y[l] += 1u;
        continuing {
            workgroupBarrier();
            half /= 2u;
            break if half == 0u;
        }
    }
}

// ---
// After a loop that invocations leave at different times.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 0, 1, 2
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    for (var i = 0u; ; i++) {
        if i == l { break; }
        y[l] += 1u;
    }
    workgroupBarrier();
}

// ---
// After an early return from a helper.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 0, 9, 1
fn half(n: u32) -> u32 {
    if n % 2u == 1u { return 9u; }
    return n / 2u;
}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    y[l] = half(l);
    workgroupBarrier();
}

// ---
// A return after the last barrier.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
// output: y = 1
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    workgroupBarrier();
    if l > 0u { return; }
    y[0] = 1u;
}

// ---
// In one case of a switch.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    switch l % 3u {
        case 0u { workgroupBarrier(); } // here
        default { y[l] = 1u; }
    }
}

// ---
// In a case that two selectors share.
// args: --groups 1 --buffer y=zeros:256
// expect: clean
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    switch l % 2u {
        case 0u, 1u { workgroupBarrier(); }
        default { y[l] = 1u; }
    }
}

// ---
// On the right of `&&`.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
fn wait() -> bool {
    workgroupBarrier(); // here
    return true;
}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l < 5u && wait() { y[l] = 1u; }
}

// ---
// A uniform load is a barrier too.
// args: --groups 1 --buffer y=zeros:256
// expect: divergent-barrier
var<workgroup> n: u32;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if l > 0u { y[l] = workgroupUniformLoad(&n); } // here
}

// ---
// A group of one cannot diverge.
// args: --groups 4 --buffer y=zeros:256
// expect: clean
// output: y = 0, 1, 0, 1
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    if id.x % 2u == 0u { return; }
    workgroupBarrier();
    y[id.x] = 1u;
}
