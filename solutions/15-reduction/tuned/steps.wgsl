// The lesson's tree, run three times to get down to one number. With a group for every 256
// elements each loop of `first` turns once; with fewer groups it adds in a register first.

struct Params { n: u32 }

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> many: array<f32>;
@group(0) @binding(2) var<storage, read_write> few: array<f32>;
@group(0) @binding(3) var<storage, read_write> total: array<f32>;

// The most groups that `first` is given.
const GROUPS = 1u << 22;

var<workgroup> tree: array<f32, 256>;

fn tree_sum(t: u32, value: f32) -> f32 {
    tree[t] = value;
    for (var half = 128u; half > 0; half /= 2) {
        workgroupBarrier();
        if t < half {
            tree[t] += tree[t + half];
        }
    }
    return workgroupUniformLoad(&tree[0]);
}

fn partial_count() -> u32 {
    return min((params.n + 255) / 256, GROUPS);
}

@compute @workgroup_size(256)
fn first(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let group = id.y * groups.x + id.x;
    var sum = 0.0;
    for (var i = group * 256 + t; i < params.n; i += partial_count() * 256) {
        sum += x[i];
    }
    sum = tree_sum(t, sum);
    if t == 0 && group < partial_count() {
        many[group] = sum;
    }
}

@compute @workgroup_size(256)
fn second(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) group: vec3u) {
    var sum = 0.0;
    if group.x * 256 + t < partial_count() {
        sum = many[group.x * 256 + t];
    }
    sum = tree_sum(t, sum);
    if t == 0 {
        few[group.x] = sum;
    }
}

@compute @workgroup_size(256)
fn third(@builtin(local_invocation_index) t: u32) {
    var sum = 0.0;
    for (var i = t; i * 256 < partial_count(); i += 256) {
        sum += few[i];
    }
    sum = tree_sum(t, sum);
    if t == 0 {
        total[0] = sum;
    }
}
