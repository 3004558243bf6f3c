#[compute]
#version 450

// Paint `ink` where a texel's centre is inside any of the circles, and `paper` elsewhere.
// The lesson is in lessons/11-structs/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

// TODO: declare the struct `Circle`, of 12 bytes.

layout(push_constant, std430) uniform Params {
    vec4 ink;
    vec4 paper;
    uint n;
} params;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;
// TODO: declare `circles`, an array of them.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    // TODO: find out whether any circle covers this texel, and store its colour.
}
