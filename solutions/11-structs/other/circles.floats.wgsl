// Reads the circles as plain floats, compares squares, and stops at the first hit.

struct Colours {
    paper: vec4f,
    ink: vec4f,
}

@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var<storage, read> circles: array<f32>;
@group(0) @binding(2) var<uniform> colours: Colours;

fn covered(p: vec2f) -> bool {
    for (var i = 0u; i < arrayLength(&circles); i += 3u) {
        let d = p - vec2f(circles[i], circles[i + 1u]);
        if dot(d, d) < circles[i + 2u] * circles[i + 2u] {
            return true;
        }
    }
    return false;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(image)) {
        textureStore(image, id.xy, select(colours.paper, colours.ink, covered(vec2f(id.xy) + 0.5)));
    }
}
