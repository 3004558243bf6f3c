// Scan an array of any length. The checker runs these two kernels on each level.
// The lesson is in lessons/17-scan/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;
@group(0) @binding(3) var<storage, read> offsets: array<u32>;

var<workgroup> running: array<u32, 256>;

@compute @workgroup_size(256)
fn scan_groups(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: scan this group's part of x into y, and write its total to `sums`.
}

@compute @workgroup_size(256)
fn add_offsets(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: add the total of all earlier groups to y. `offsets` is the scan of `sums`.
}
