#[compute]
#version 450

// Count the elements of `x` that are greater than `threshold`.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    float threshold;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer XBuffer {
    float x[];
};
layout(set = 0, binding = 1, std430) restrict buffer CountBuffer {
    uint count;
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    if (x[i] > params.threshold) {
        atomicAdd(count, 1u);
    }
}
