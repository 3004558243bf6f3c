// How many elements of x fall in each of 256 bins of width 1. README.md explains each choice.

struct Params {
    n: u32,
}

var<immediate> params: Params;
// The host pads x to whole vectors. The padding may hold anything.
@group(0) @binding(0) var<storage, read> x: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

// Both the number of bins and the size of a group, so that each invocation looks after one bin.
const SIZE = 256u;

var<workgroup> local_bins: array<atomic<u32>, SIZE>;

@compute @workgroup_size(SIZE)
fn clear(@builtin(local_invocation_index) t: u32) {
    atomicStore(&bins[t], 0u);
}

@compute @workgroup_size(SIZE)
fn count(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // A block is four vectors for each invocation. Whole blocks need no guard inside the loop.
    let blocks = params.n / (16 * SIZE);
    for (var block = group.x; block < blocks; block += groups.x) {
        // All four loads start before the first atomic.
        let i = block * 4 * SIZE + t;
        let values = mat4x4f(x[i], x[i + SIZE], x[i + 2 * SIZE], x[i + 3 * SIZE]);
        tally4(values[0]);
        tally4(values[1]);
        tally4(values[2]);
        tally4(values[3]);
    }
    for (var i = (blocks * 16 + group.x) * SIZE + t; i < params.n; i += groups.x * SIZE) {
        tally(x[i / 4][i % 4]);
    }
    workgroupBarrier();
    atomicAdd(&bins[t], atomicLoad(&local_bins[t]));
}

// A value below 0 counts in the first bin, and one past 255 in the last.
fn tally(value: f32) {
    atomicAdd(&local_bins[min(u32(value), SIZE - 1)], 1u);
}

fn tally4(values: vec4f) {
    tally(values.x);
    tally(values.y);
    tally(values.z);
    tally(values.w);
}
