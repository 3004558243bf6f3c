#[compute]
#version 450

// Paint Sierpinski's triangle, standing on the bottom edge, in squares of `zoom` texels.
// The lesson is in lessons/09-images/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    uint zoom;
} params;

// TODO: declare `image`, a writable texture like the gradient's.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: guard, find this texel's square, and store white or black.
}
