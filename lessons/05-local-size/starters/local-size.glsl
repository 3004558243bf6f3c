#[compute]
#version 450

// Multiply each of the n elements of `data` by `factor`, in workgroups of 256.
// The lesson is in lessons/05-local-size/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    float factor;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};

void main() {
    uvec3 group = gl_WorkGroupID;
    uvec3 local = gl_LocalInvocationID;
    // TODO: make the workgroups 256 wide, above.
    // TODO: work out the element's index from `group` and `local`, guard, and multiply.
}
