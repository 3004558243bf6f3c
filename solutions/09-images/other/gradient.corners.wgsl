// Blends the four corners' colours, and takes the size as parameters.

struct Size {
    width: i32,
    height: i32,
}

var<immediate> size: Size;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let p = vec2i(id.xy);
    if p.x < size.width && p.y < size.height {
        let across = f32(p.x) / f32(max(size.width - 1, 1));
        let top = mix(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), across);
        let bottom = mix(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 1.0, 0.0), across);
        textureStore(image, p, vec4f(mix(top, bottom, f32(p.y) / f32(max(size.height - 1, 1))), 1.0));
    }
}
