#[compute]
#version 450

// Adds neighbours first, with the adding invocations packed together.

layout(local_size_x = 256) in;

layout(set = 0, binding = 0, std430) restrict readonly buffer X { uint x[]; };
layout(set = 0, binding = 1, std430) restrict writeonly buffer Sums { uint sums[]; };
layout(push_constant, std430) uniform Params { uint n; } params;

shared uint partial[256];

void main() {
    uint i = gl_GlobalInvocationID.x;
    partial[gl_LocalInvocationID.x] = i < params.n ? x[i] : 0u;
    memoryBarrierShared();
    barrier();
    for (uint stride = 1u; stride < gl_WorkGroupSize.x; stride *= 2u) {
        uint at = 2u * stride * gl_LocalInvocationID.x;
        if (at < gl_WorkGroupSize.x && at + stride < gl_WorkGroupSize.x) {
            partial[at] = partial[at] + partial[at + stride];
        }
        memoryBarrierShared();
        barrier();
    }
    if (gl_LocalInvocationID.x == 0u) {
        sums[gl_WorkGroupID.x] = partial[0];
    }
}
