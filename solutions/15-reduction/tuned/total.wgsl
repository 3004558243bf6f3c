// The total of x, in two dispatches. README.md explains each choice.

struct Params {
    n: u32,
}

var<immediate> params: Params;
// The host pads x to whole vectors. The padding may hold anything.
@group(0) @binding(0) var<storage, read> x: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> partials: array<f32>;
@group(0) @binding(2) var<storage, read_write> total: array<f32>;

const SIZE = 256u;
// The most groups that `add_up` is given: two partial sums for each invocation of `finish`.
const GROUPS = 2 * SIZE;

var<workgroup> sums: array<f32, SIZE>;

@compute @workgroup_size(SIZE)
fn add_up(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    var sum = vec4f();
    for (var i = group.x * 4 * SIZE + t; i < params.n / 4; i += groups.x * 4 * SIZE) {
        // None of these loads waits for another, so all four are on their way at once.
        sum += load(i) + load(i + SIZE) + load(i + 2 * SIZE) + load(i + 3 * SIZE);
    }
    let partial = group_sum(t, sum.x + sum.y + sum.z + sum.w);
    if t == 0 {
        partials[group.x] = partial;
    }
}

@compute @workgroup_size(SIZE)
fn finish(@builtin(local_invocation_index) t: u32) {
    var sum = partial(t) + partial(t + SIZE);
    // Up to three elements are left after the last whole vector.
    if t < params.n % 4 {
        sum += x[params.n / 4][t];
    }
    sum = group_sum(t, sum);
    if t == 0 {
        total[0] = sum;
    }
}

// Whole vector i of x, or zeros past the last.
fn load(i: u32) -> vec4f {
    if i < params.n / 4 {
        return x[i];
    }
    return vec4f();
}

// The sum that group i left, or zero if there was no such group.
fn partial(i: u32) -> f32 {
    if i < GROUPS && i * 16 * SIZE < params.n {
        return partials[i];
    }
    return 0.0;
}

// Gives invocation 0 the sum of every invocation's value: a tree with four branches at a node.
fn group_sum(t: u32, value: f32) -> f32 {
    var sum = value;
    for (var width = SIZE / 4; width > 0; width /= 4) {
        if t >= width && t < 4 * width {
            sums[t] = sum;
        }
        workgroupBarrier();
        if t < width {
            sum += sums[t + width] + sums[t + 2 * width] + sums[t + 3 * width];
        }
    }
    return sum;
}
