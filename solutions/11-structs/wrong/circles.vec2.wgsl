// expect: interface
// mistake: the shader's layout differs from the host's

struct Circle {
    centre: vec2f,
    radius: f32,
}

struct Params {
    ink: vec4f,
    paper: vec4f,
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var<storage, read> circles: array<Circle>; // here

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    let centre = vec2f(id.xy) + 0.5;
    var colour = params.paper;
    for (var i = 0u; i < params.n; i++) {
        let c = circles[i];
        if distance(centre, c.centre) < c.radius {
            colour = params.ink;
        }
    }
    textureStore(image, id.xy, colour);
}
