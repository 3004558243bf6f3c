// Count x into private bins in each workgroup, then add those to the shared bins, which start at
// zero. Values above 255 count in the last bin.
// The lesson is in lessons/16-histogram/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

// TODO: declare the workgroup's own 256 bins.

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    // TODO: clear the private bins.

    // TODO: count this invocation's share of x into them.

    // TODO: add them to `bins`.
}
