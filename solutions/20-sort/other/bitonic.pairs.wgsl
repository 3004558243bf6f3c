// Numbers the pairs and not the elements, with division in place of bits.

struct Params {
    n: u32,
    span: u32,
    gap: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let gap = params.gap;
    let start = id.x / gap * 2u * gap;
    let low = start + id.x % gap;
    let high = select(low + gap, start + 2u * gap - 1u - id.x % gap, gap == params.span / 2u);
    if high < arrayLength(&data) && data[low] > data[high] {
        let larger = data[low];
        data[low] = data[high];
        data[high] = larger;
    }
}
