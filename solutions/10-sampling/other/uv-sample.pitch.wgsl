// Steps across the source by a texel's pitch, with the size as parameters.

struct Params {
    width: u32,
    height: u32,
    tiles: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(1) @binding(0) var blend: sampler;
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(params.width, params.height);
    let pitch = params.tiles / vec2f(size);
    let colour = textureSampleLevel(source, blend, vec2f(id.xy) * pitch + pitch / 2.0, 0.0);
    if all(id.xy < size) {
        textureStore(image, id.xy, colour);
    }
}
