#[versions]
square = "#define SQUARE";

#[compute]
#version 450
#VERSION_DEFINES

// Square `data` in one entry point, and subtract its mirror image in a second.
// The lesson is in lessons/12-passes/README.md, and docs/godot.md has its GLSL.

// A GLSL file has one `main`. Godot compiles it once for each of the versions above.
// TODO: add the version `mirror`, which defines MIRROR.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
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
#ifdef SQUARE
    // TODO: square element i of `data`.
#endif
    // TODO: when MIRROR is defined, fill `y`.
}
