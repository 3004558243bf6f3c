#[compute]
#version 450

// Fill `image` by sampling `source` at each texel's centre, with the UVs multiplied by `tiles`.
// The lesson is in lessons/10-sampling/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    float tiles;
} params;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;
// TODO: declare the texture `source`, with its sampler.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: guard, work out the UV of this texel's centre, sample there, and store the colour.
}
