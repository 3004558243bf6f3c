#[compute]
#version 450

// Add each of the n elements of `other` to the same element of `data`.
// The lesson is in lessons/04-two-buffer-sum/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};
// TODO: declare `other`, a read-only array of floats.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    // TODO: guard, then add.
}
