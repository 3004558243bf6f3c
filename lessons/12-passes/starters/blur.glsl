#[compute]
#version 450

// Set each texel of `image` to the mean of the 3 x 3 around it in `source`, clamped at the edges.
// The lesson is in lessons/12-passes/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, rgba8) uniform restrict readonly image2D source;
layout(set = 0, binding = 1, rgba8) uniform restrict writeonly image2D image;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    // TODO: store the mean of nine texels, not just this one.
    imageStore(image, ivec2(id.xy), imageLoad(source, ivec2(id.xy)));
}
