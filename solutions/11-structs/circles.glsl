#[compute]
#version 450

// Paint `ink` where a texel's centre is inside any of the circles, and `paper` elsewhere.

layout(local_size_x = 8, local_size_y = 8) in;

struct Circle {
    float x;
    float y;
    float radius;
};

layout(push_constant, std430) uniform Params {
    vec4 ink;
    vec4 paper;
    uint n;
} params;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;
layout(set = 0, binding = 1, std430) restrict readonly buffer CirclesBuffer {
    Circle circles[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    vec2 centre = vec2(id.xy) + 0.5;
    vec4 colour = params.paper;
    for (uint i = 0u; i < params.n; i++) {
        Circle c = circles[i];
        if (distance(centre, vec2(c.x, c.y)) < c.radius) {
            colour = params.ink;
        }
    }
    imageStore(image, ivec2(id.xy), colour);
}
