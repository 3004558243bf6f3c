// Counts in words, and picks the byte with `extractBits`.

struct Params {
    start: u32,
    stride: u32,
    level_at: u32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> raw: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    let record = (params.start >> 2u) + i * (params.stride >> 2u);
    let weight = bitcast<f32>(raw[record]);
    let level = extractBits(raw[record + (params.level_at >> 2u)], 8u * (params.level_at & 3u), 8u);
    y[i] = weight * f32(level);
}
