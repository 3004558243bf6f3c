// expect: wrong-output
// mistake: a side of 1 divides 0 by 0

@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    let t = vec2f(id.xy) / vec2f(size - 1u);
    textureStore(image, id.xy, vec4f(t.x, t.y, (1.0 - t.x) * (1.0 - t.y), 1.0));
}
