// Flips when it stores, and tests that adding the two numbers carries nothing.

struct Params {
    zoom: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if all(id.xy < size) {
        let square = id.xy / params.zoom;
        var colour = vec4f(0.0, 0.0, 0.0, 1.0);
        if square.x + square.y == (square.x ^ square.y) {
            colour = vec4f(1.0);
        }
        textureStore(image, vec2u(id.x, size.y - 1u - id.y), colour);
    }
}
