// One step of a sorting network. The host lists its pairs, and each invocation takes one.

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
@group(0) @binding(1) var<storage, read> pairs: array<vec2u>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pair = pairs[id.x];
    let first = numbers[pair.x];
    let second = numbers[pair.y];
    numbers[pair.x] = min(first, second);
    numbers[pair.y] = max(first, second);
}
