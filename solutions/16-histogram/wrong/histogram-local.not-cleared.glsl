#[compute]
#version 450

// expect: uninitialized-read

layout(local_size_x = 256) in;

layout(set = 0, binding = 0, std430) restrict readonly buffer X { uint x[]; };
layout(set = 0, binding = 1, std430) restrict buffer Bins { uint bins[]; };
layout(push_constant, std430) uniform Params { uint n; } params;

shared uint own[256];

void main() {
    uint bin = gl_LocalInvocationIndex;
    for (uint i = gl_GlobalInvocationID.x; i < params.n; i += gl_NumWorkGroups.x * 256u) {
        atomicAdd(own[min(x[i], 255u)], 1u); // here
    }
    barrier();
    atomicAdd(bins[bin], own[bin]);
}
