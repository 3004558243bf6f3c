#[compute]
#version 450

// Replace each x in `data` with 3x + 1, in groups of 4.

layout(local_size_x = 4) in;

layout(set = 0, binding = 0, std430) restrict buffer DataBuffer {
    uint data[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= uint(data.length())) {
        return;
    }
    data[i] = 3u * data[i] + 1u;
}
