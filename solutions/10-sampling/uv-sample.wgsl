// Fill `image` by sampling `source` at each texel's centre, with the UVs multiplied by `tiles`.

struct Params {
    tiles: f32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var source_sampler: sampler;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if id.x >= size.x || id.y >= size.y {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / vec2f(size) * params.tiles;
    textureStore(image, id.xy, textureSampleLevel(source, source_sampler, uv, 0.0));
}
