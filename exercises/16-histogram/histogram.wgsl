// Clear 256 bins in one kernel, and count each value of x into them in another. Values above 255
// count in the last bin.
// The lesson is in lessons/16-histogram/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

@compute @workgroup_size(64)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    // TODO: this runs first, with an invocation for each bin.
}

@compute @workgroup_size(64)
fn tally(@builtin(global_invocation_id) id: vec3u) {
    // TODO: this runs next, with an invocation for each element.
}
