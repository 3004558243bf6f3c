#[compute]
#version 450

// Write 100 * y + x into the cell at column x and row y of a grid.

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant, std430) uniform Params {
    uint width;
    uint height;
} params;

layout(set = 0, binding = 0, std430) restrict buffer CellsBuffer {
    uint cells[];
};

void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (id.x >= params.width || id.y >= params.height) {
        return;
    }
    cells[id.y * params.width + id.x] = 100u * id.y + id.x;
}
