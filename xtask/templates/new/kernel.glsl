#[compute]
#version 450

// Set each y[i] to x[i] + 1.
// The lesson is in lessons/{{folder}}/README.md, and docs/godot.md has its GLSL.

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
    uint i = gl_GlobalInvocationID.x;
    if (i >= params.n) {
        return;
    }
    {{body}}
}
