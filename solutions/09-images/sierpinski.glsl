#[compute]
#version 450

// Paint Sierpinski's triangle, standing on the bottom edge, in squares of `zoom` texels.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    uint zoom;
} params;

layout(set = 0, binding = 0, rgba8) uniform restrict writeonly image2D image;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec2 size = uvec2(imageSize(image));
    if (id.x >= size.x || id.y >= size.y) {
        return;
    }
    uint column = id.x / params.zoom;
    uint row = (size.y - 1u - id.y) / params.zoom;
    float grey = (column & row) == 0u ? 1.0 : 0.0;
    imageStore(image, ivec2(id.xy), vec4(grey, grey, grey, 1.0));
}
