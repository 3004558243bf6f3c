#[compute]
#version 450

// Paint a gradient from corner to corner of an image of any size.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    vec2 t = vec2(id.xy) / max(vec2(size) - 1.0, 1.0);
    imageStore(image, ivec2(id.xy), vec4(t.x, t.y, (1.0 - t.x) * (1.0 - t.y), 1.0));
}
