// Write the running sums of each workgroup's 256 elements of x to y.
// The lesson is in lessons/17-scan/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;

var<workgroup> running: array<u32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    // TODO: load this invocation's element. The last group may have too few.

    // TODO: add the sums from 1, 2, 4 ... 128 places to the left.

    // TODO: write the result.
}
