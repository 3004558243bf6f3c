// Stays unsigned by taking the larger first, and averages each row and then the rows.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;

fn row(x: u32, y: u32) -> vec4f {
    let left = textureLoad(source, vec2u(max(x, 1u) - 1u, y), 0);
    let right = textureLoad(source, vec2u(min(x + 1u, textureDimensions(source).x - 1u), y), 0);
    return (left + textureLoad(source, vec2u(x, y), 0) + right) / 3.0;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    let rows = row(id.x, max(id.y, 1u) - 1u) + row(id.x, id.y) + row(id.x, min(id.y + 1u, size.y - 1u));
    textureStore(image, id.xy, rows / 3.0);
}
