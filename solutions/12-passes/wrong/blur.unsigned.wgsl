// expect: wrong-output
// mistake: an unsigned 0 - 1 is clamped to the far edge

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    var sum = vec4f(0.0);
    for (var dy = 0u; dy <= 2u; dy++) {
        for (var dx = 0u; dx <= 2u; dx++) {
            let at = clamp(id.xy + vec2u(dx, dy) - 1u, vec2u(0u), size - 1u);
            sum += textureLoad(source, at, 0);
        }
    }
    textureStore(image, id.xy, sum / 9.0);
}
