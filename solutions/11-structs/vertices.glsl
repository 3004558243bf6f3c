#[compute]
#version 450

// Move each vertex of a mesh `amount` along its normal, and then by `shift`.

layout(local_size_x = 64) in;

struct Vertex {
    float position[3];
    float normal[3];
};

layout(push_constant, std430) uniform Params {
    vec3 shift;
    float amount;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer MeshBuffer {
    Vertex mesh[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        mesh[i].position[axis] += params.amount * mesh[i].normal[axis] + params.shift[axis];
    }
}
