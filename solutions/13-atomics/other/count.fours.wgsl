// Each invocation counts four elements by itself, and adds its total once.

struct Params {
    threshold: f32,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var found = 0u;
    for (var i = 4u * id.x; i < min(4u * id.x + 4u, arrayLength(&x)); i++) {
        found += u32(params.threshold < x[i]);
    }
    atomicAdd(&count, found);
}
