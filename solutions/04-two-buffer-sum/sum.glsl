#[compute]
#version 450

// Add each of the n elements of `other` to the same element of `data`.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};
layout(set = 0, binding = 1, std430) restrict readonly buffer OtherBuffer {
    float other[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    data[i] += other[i];
}
