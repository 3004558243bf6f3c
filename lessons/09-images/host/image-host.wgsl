// The kernel that `image-host` is given. It paints tiles of 16 x 16, which show any slip in a row.

@group(0) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(canvas)) {
        let within = vec2f(id.xy % 16u) / 15.0;
        let odd = (id.x / 16u + id.y / 16u) % 2u;
        textureStore(canvas, id.xy, vec4f(within, f32(odd), 1.0));
    }
}
