// Set each texel of `image` to the mean of the 3 x 3 around it in `source`, clamped at the edges.
// The lesson is in lessons/12-passes/README.md.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    // TODO: store the mean of nine texels, not just this one.
    textureStore(image, id.xy, textureLoad(source, id.xy, 0));
}
