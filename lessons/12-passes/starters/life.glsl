#[compute]
#version 450

// Compute the next generation of Conway's Life, on a board whose edges wrap round.
// The lesson is in lessons/12-passes/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    uint width;
    uint height;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer CellsBuffer {
    uint cells[];
};
layout(set = 0, binding = 1, std430) restrict buffer NextBuffer {
    uint next[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (id.x >= params.width || id.y >= params.height) {
        return;
    }
    // TODO: count this cell's live neighbours, and write its fate to `next`.
}
