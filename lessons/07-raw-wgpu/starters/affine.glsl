#[compute]
#version 450

// Replace each x in `data` with 3x + 1, in groups of 4.
// The lesson is in lessons/07-raw-wgpu/README.md, and docs/godot.md has its GLSL.

layout(local_size_x = 1) in;

// TODO: declare `data`, an array of uint of any length, to be read and written.

void main() {
    uvec3 id = gl_GlobalInvocationID;
    // TODO: set the workgroup size above, then guard and compute.
}
