// Each workgroup adds eight numbers in three rounds, written out one by one.

@group(0) @binding(0) var<storage, read> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<u32>;

var<workgroup> partial: array<u32, 8>;

@compute @workgroup_size(8)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    partial[local] = numbers[id.x];
    workgroupBarrier();
    if local < 4u { partial[local] += partial[local + 4u]; }
    workgroupBarrier();
    if local < 2u { partial[local] += partial[local + 2u]; }
    workgroupBarrier();
    if local < 1u { totals[group.x] = partial[0] + partial[1]; }
}
