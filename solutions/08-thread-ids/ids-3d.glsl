#[compute]
#version 450

// In a 3D dispatch, store each invocation's local id and serial number in its cell.

layout(local_size_x = 10, local_size_y = 8, local_size_z = 3) in;

layout(set = 0, binding = 0, std430) restrict buffer IdsBuffer {
    uvec4 ids[];
};

const uvec3 SIZE = gl_WorkGroupSize;

uint flat_index(uvec3 p, uvec3 size) {
    return (p.z * size.y + p.y) * size.x + p.x;
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec3 group = gl_WorkGroupID;
    uvec3 local = gl_LocalInvocationID;
    uint serial = flat_index(group, gl_NumWorkGroups) * SIZE.x * SIZE.y * SIZE.z + gl_LocalInvocationIndex;
    ids[flat_index(id, gl_NumWorkGroups * SIZE)] = uvec4(local, serial);
}
