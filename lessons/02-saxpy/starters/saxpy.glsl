#[compute]
#version 450

// Compute y[i] = a * x[i] + b for each i below n, and touch nothing beyond.
// The lesson is in lessons/02-saxpy/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    float a;
    // TODO: add b, a float, and n, an unsigned integer.
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer XBuffer {
    float x[];
};
layout(set = 0, binding = 1, std430) restrict buffer YBuffer {
    float y[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    // TODO: stop the invocations that have no element, then compute y[i].
}
