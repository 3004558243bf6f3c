#[compute]
#version 450

// From each record in a raw buffer, multiply the float at byte 0 by the byte at `level_at`.
// The lesson is in lessons/11-structs/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint start;
    uint stride;
    uint level_at;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer RawBuffer {
    uint raw[];
};
layout(set = 0, binding = 1, std430) restrict buffer YBuffer {
    float y[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    // TODO: find record i, read its weight and its level, and store their product.
}
