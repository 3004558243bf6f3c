// expect: wrong-output
// mistake: every element is counted

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(2) var<storage, read_write> kept: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    let place = atomicAdd(&count, 1u);
    if x[i] > params.threshold {
        kept[place] = x[i];
    }
}
