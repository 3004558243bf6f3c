#[compute]
#version 450

// Take the step of `n-body`, reading the other bodies through a tile in workgroup memory.
// The lesson is in lessons/21-n-body/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

layout(push_constant, std430) uniform Params {
    uint n;
    float dt;
    float softening;
} params;

layout(set = 0, binding = 0, std430) restrict readonly buffer PositionsBuffer {
    vec2 positions[];
};
layout(set = 0, binding = 1, std430) restrict readonly buffer VelocitiesBuffer {
    vec2 velocities[];
};
layout(set = 0, binding = 2, std430) restrict readonly buffer MassesBuffer {
    float masses[];
};
layout(set = 0, binding = 3, std430) restrict buffer NextPositionsBuffer {
    vec2 next_positions[];
};
layout(set = 0, binding = 4, std430) restrict buffer NextVelocitiesBuffer {
    vec2 next_velocities[];
};

// TODO: declare a tile of bodies.

// The acceleration that a mass at `there` gives to a body at `here`.
vec2 pull(vec2 here, vec2 there, float mass) {
    // TODO: copy this from your `n-body`.
    return vec2(0.0, 0.0);
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec3 local = gl_LocalInvocationID;
    uint i = id.x;
    // TODO: add up the pulls on body i, one tile at a time.

    // TODO: write its next velocity and position, if there is such a body.
}
