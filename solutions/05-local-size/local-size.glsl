#[compute]
#version 450

// Multiply each of the n elements of `data` by `factor`, in workgroups of 256.

layout(local_size_x = 256) in;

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
    uint i = group.x * 256u + local.x;
    if (i >= params.n) {
        return;
    }
    data[i] *= params.factor;
}
