// One level of a scan in place. A block is four numbers, which one invocation handles alone.

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<u32>;

@compute @workgroup_size(1)
fn scan_blocks(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0u;
    for (var i = 4u * id.x; i < 4u * id.x + 4u; i++) {
        sum += numbers[i];
        numbers[i] = sum;
    }
    totals[id.x] = sum;
}

// By now the host has had `totals` scanned too.
@compute @workgroup_size(1)
fn add_earlier_blocks(@builtin(global_invocation_id) id: vec3u) {
    let block = id.x + 1u;
    for (var i = 4u * block; i < 4u * block + 4u; i++) {
        numbers[i] += totals[block - 1u];
    }
}
