#[compute]
#version 450

// Multiply each of the n elements of `data` by `factor`, in place.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    float factor;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    float data[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    // The last workgroup may have more invocations than there are elements left.
    if (i >= params.n) {
        return;
    }
    data[i] = data[i] * params.factor;
}
