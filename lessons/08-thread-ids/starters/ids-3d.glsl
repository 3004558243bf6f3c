#[compute]
#version 450

// In a 3D dispatch, store each invocation's local id and serial number in its cell.
// The lesson is in lessons/08-thread-ids/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 10, local_size_y = 8, local_size_z = 3) in;

layout(set = 0, binding = 0, std430) restrict buffer IdsBuffer {
    uvec4 ids[];
};

const uvec3 SIZE = gl_WorkGroupSize;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec3 group = gl_WorkGroupID;
    uvec3 local = gl_LocalInvocationID;
    // TODO: work out the cell's index and the serial number, and store the four numbers.
}
