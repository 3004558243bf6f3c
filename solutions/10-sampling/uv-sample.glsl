#[compute]
#version 450

// Fill `image` by sampling `source` at each texel's centre, with the UVs multiplied by `tiles`.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    float tiles;
} params;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;
layout(set = 0, binding = 1) uniform sampler2D source;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    vec2 uv = (vec2(id.xy) + 0.5) / vec2(size) * params.tiles;
    imageStore(image, ivec2(id.xy), textureLod(source, uv, 0.0));
}
