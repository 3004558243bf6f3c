#[compute]
#version 450

// Move each body one step under the gravity of all, into the next buffers.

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

// The acceleration that a mass at `there` gives to a body at `here`.
vec2 pull(vec2 here, vec2 there, float mass) {
    vec2 d = there - here;
    float r2 = dot(d, d) + params.softening * params.softening;
    return d * (mass / (r2 * sqrt(r2)));
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x;
    if (i >= params.n) {
        return;
    }
    vec2 here = positions[i];
    vec2 acceleration = vec2(0.0, 0.0);
    for (uint j = 0u; j < params.n; j++) {
        acceleration += pull(here, positions[j], masses[j]);
    }

    vec2 velocity = velocities[i] + acceleration * params.dt;
    next_velocities[i] = velocity;
    next_positions[i] = here + velocity * params.dt;
}
