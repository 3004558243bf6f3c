// 3x + 1 on exactly eight numbers, in two groups of four.

@group(0) @binding(0) var<storage, read_write> numbers: array<u32, 8>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    numbers[id.x] = 3u * numbers[id.x] + 1u;
}
