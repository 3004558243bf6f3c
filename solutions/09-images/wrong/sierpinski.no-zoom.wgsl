// expect: wrong-output
// mistake: `zoom` is left out

struct Params {
    zoom: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    let column = id.x;
    let row = (size.y - 1u - id.y);
    let grey = select(0.0, 1.0, (column & row) == 0u);
    textureStore(image, id.xy, vec4f(grey, grey, grey, 1.0));
}
