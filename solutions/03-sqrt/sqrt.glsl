#[compute]
#version 450

// Replace each of the n elements of `data` with its square root.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    data[i] = sqrt(data[i]);
}
