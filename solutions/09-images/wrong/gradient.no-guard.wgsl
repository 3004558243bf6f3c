// expect: out-of-bounds
// mistake: the guard is missing or off by one

@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    let t = vec2f(id.xy) / max(vec2f(size) - 1.0, vec2f(1.0));
    textureStore(image, id.xy, vec4f(t.x, t.y, (1.0 - t.x) * (1.0 - t.y), 1.0)); // here
}
