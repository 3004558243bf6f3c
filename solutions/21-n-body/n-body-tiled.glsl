#[compute]
#version 450

// Take the step of `n-body`, reading the other bodies through a tile in workgroup memory.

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

// Each body is its position and its mass.
shared vec3 tile[64];

// The acceleration that a mass at `there` gives to a body at `here`.
vec2 pull(vec2 here, vec2 there, float mass) {
    vec2 d = there - here;
    float r2 = dot(d, d) + params.softening * params.softening;
    return d * (mass / (r2 * sqrt(r2)));
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec3 local = gl_LocalInvocationID;
    uint i = id.x;
    vec2 here = vec2(0.0, 0.0);
    if (i < params.n) {
        here = positions[i];
    }
    vec2 acceleration = vec2(0.0, 0.0);
    for (uint start = 0u; start < params.n; start += 64u) {
        uint j = start + local.x;
        vec3 body = vec3(0.0, 0.0, 0.0);
        if (j < params.n) {
            body = vec3(positions[j], masses[j]);
        }
        tile[local.x] = body;
        barrier();

        for (uint k = 0u; k < 64u; k++) {
            acceleration += pull(here, tile[k].xy, tile[k].z);
        }
        barrier();
    }

    if (i < params.n) {
        vec2 velocity = velocities[i] + acceleration * params.dt;
        next_velocities[i] = velocity;
        next_positions[i] = here + velocity * params.dt;
    }
}
