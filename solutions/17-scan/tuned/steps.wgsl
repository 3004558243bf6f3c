// Two scans in several dispatches, where no group hears from another. It is appended to scan.wgsl.

@group(0) @binding(3) var<storage, read_write> totals: array<f32>;

// Elements for each group of the first and last dispatch.
const PER_GROUP = 4 * TILE;

fn group_number(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x + id.x;
}

// Replaces each group's total with the sum of those before it, 16 for each invocation at a time.
@compute @workgroup_size(SIZE)
fn scan_totals(@builtin(local_invocation_index) t: u32) {
    let count = (params.n + PER_GROUP - 1) / PER_GROUP;
    var carry = 0.0;
    for (var start = 0u; start < count; start += TILE) {
        let first = start + 16 * t;
        let end = min(first + 16, count);
        var sum = 0.0;
        for (var i = first; i < end; i++) {
            sum += totals[i];
        }
        let group = scan_group(t, sum);
        sum = carry + group.before;
        for (var i = first; i < end; i++) {
            let own = totals[i];
            totals[i] = sum;
            sum += own;
        }
        carry += group.total;
    }
}

// ---- As in the lesson: scan each tile into y, and then go over y again ----

@compute @workgroup_size(SIZE)
fn scan_alone(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let tile = group_number(id, groups);
    let held = load_share(tile, t);
    keep_total(tile, t, scan_sums(t, held));
    workgroupBarrier();
    store_share(tile, t, held, 0.0);
}

@compute @workgroup_size(SIZE)
fn add_before(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = id.y * groups.x * SIZE + id.x;
    if i < vector_count() {
        y[i] += totals[i / TILE];
    }
}

// ---- Only sum each tile first, so that y is written once ----

@compute @workgroup_size(SIZE)
fn sum_only(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let tile = group_number(id, groups);
    keep_total(tile, t, sum_tile(tile, t));
}

@compute @workgroup_size(SIZE)
fn scan_from_total(
    @builtin(local_invocation_index) t: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let tile = group_number(id, groups);
    if tile * TILE >= vector_count() {
        return;
    }
    let held = load_share(tile, t);
    scan_sums(t, held);
    workgroupBarrier();
    store_share(tile, t, held, totals[tile]);
}

fn keep_total(tile: u32, t: u32, total: f32) {
    if t == 0 && tile * TILE < vector_count() {
        totals[tile] = total;
    }
}
