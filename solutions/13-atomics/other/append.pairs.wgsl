// Each invocation looks at two elements, and claims their places with one addition.

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(2) var<storage, read_write> kept: array<f32>;

fn keeps(i: u32) -> bool {
    return i < params.n && x[i] > params.threshold;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = 2u * id.x;
    let first = u32(keeps(i));
    let place = atomicAdd(&count, first + u32(keeps(i + 1u)));
    if keeps(i) {
        kept[place] = x[i];
    }
    if keeps(i + 1u) {
        kept[place + first] = x[i + 1u];
    }
}
