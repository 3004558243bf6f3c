#[compute]
#version 450

// Square each of the n elements of `x` into `y`. Only 4 workgroups run, however large n is.
// The lesson is in lessons/06-timing/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer XBuffer {
    float x[];
};
layout(set = 0, binding = 1, std430) restrict buffer YBuffer {
    float y[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: this reaches only the first 256 elements. Turn it into a loop.
    uint i = id.x;
    if (i < params.n) {
        y[i] = x[i] * x[i];
    }
}
