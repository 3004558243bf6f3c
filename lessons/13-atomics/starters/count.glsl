#[compute]
#version 450

// Count the elements of `x` that are greater than `threshold`.
// The lesson is in lessons/13-atomics/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    float threshold;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer XBuffer {
    float x[];
};
// TODO: declare `count`, a buffer of one uint that every invocation may add to.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: guard, compare and count.
}
