#[compute]
#version 450

// Move each vertex of a mesh `amount` along its normal, and then by `shift`.
// The lesson is in lessons/11-structs/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 64) in;

// TODO: this is not how the host lays a vertex out.
struct Vertex {
    vec3 position;
    vec3 normal;
};

layout(push_constant, std430) uniform Params {
    vec3 shift;
    float amount;
    uint n;
} params;

layout(set = 0, binding = 0, std430) restrict buffer MeshBuffer {
    Vertex mesh[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: guard, and move vertex id.x.
}
