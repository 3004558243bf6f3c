// expect: out-of-bounds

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
    let record = params.start + i * params.stride;
    let weight = bitcast<f32>(raw[record]); // here
    let at = record + params.level_at;
    let level = (raw[at / 4u] >> (8u * (at % 4u))) & 0xffu;
    y[i] = weight * f32(level);
}
