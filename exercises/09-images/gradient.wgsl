// Paint a gradient from corner to corner of an image of any size.
// The lesson is in lessons/09-images/README.md.

@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: stop the invocations outside the image, and store this texel's colour.
}
