// The three kernels that `indirect-host` is given.

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(2) var<storage, read_write> roots: array<f32>;
@group(0) @binding(3) var<storage, read_write> groups: array<u32, 3>;

// Appends each positive x to `roots`.
@compute @workgroup_size(64)
fn pick(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&x) && x[id.x] > 0.0 {
        roots[atomicAdd(&count, 1u)] = x[id.x];
    }
}

// Works out how many groups `root` needs.
@compute @workgroup_size(1)
fn plan() {
    groups = array((atomicLoad(&count) + 63u) / 64u, 1u, 1u);
}

// Stands for costly work, which only the chosen elements should pay for.
@compute @workgroup_size(64)
fn root(@builtin(global_invocation_id) id: vec3u) {
    if id.x < atomicLoad(&count) {
        roots[id.x] = sqrt(roots[id.x]);
    }
}
