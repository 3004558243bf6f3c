#[compute]
#version 450

// Replace each of the n elements of `data` with its square root.
// The lesson is in lessons/03-sqrt/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: find this invocation's element, guard, and take the root.
}
