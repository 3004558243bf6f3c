// Copy the values above the threshold to `kept`, in their order, and count them. The checker runs
// `mark`, then the scan of x into y, then `scatter`.
// The lesson is in lessons/17-scan/README.md.

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> kept: array<f32>;
@group(0) @binding(2) var<storage, read_write> count: u32;
@group(0) @binding(3) var<storage, read_write> x: array<u32>;
@group(0) @binding(4) var<storage, read_write> y: array<u32>;
@group(0) @binding(5) var<storage, read_write> sums: array<u32>;
@group(0) @binding(6) var<storage, read> offsets: array<u32>;

var<workgroup> running: array<u32, 256>;

@compute @workgroup_size(256)
fn mark(@builtin(global_invocation_id) id: vec3u) {
    // TODO: set x[i] to 1 if values[i] is to be kept, and to 0 if not.
}

@compute @workgroup_size(256)
fn scan_groups(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: copy this from your `scan`.
}

@compute @workgroup_size(256)
fn add_offsets(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: copy this from your `scan`.
}

@compute @workgroup_size(256)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    // TODO: move each kept value to its place, and write the count.
}
