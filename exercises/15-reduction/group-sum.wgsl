// Add up each workgroup's 256 elements of x into sums[group], as a tree.
// The lesson is in lessons/15-reduction/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

var<workgroup> partial: array<u32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: store one value in `partial`. The last group may have too few elements.

    // TODO: halve the number of values until one is left.

    // TODO: let one invocation write it.
}
