// Paint `ink` where a texel's centre is inside any of the circles, and `paper` elsewhere.
// The lesson is in lessons/11-structs/README.md.

// TODO: declare the struct `Circle`, of 12 bytes.

struct Params {
    ink: vec4f,
    paper: vec4f,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
// TODO: declare `circles`, an array of them.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    // TODO: find out whether any circle covers this texel, and store its colour.
}
