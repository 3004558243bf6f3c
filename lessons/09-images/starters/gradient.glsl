#[compute]
#version 450

// Paint a gradient from corner to corner of an image of any size.
// The lesson is in lessons/09-images/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: stop the invocations outside the image, and store this texel's colour.
}
