// In a 3D dispatch, store each invocation's local id and serial number in its cell.
// The lesson is in lessons/08-thread-ids/README.md.

const SIZE = vec3u(10u, 8u, 3u);

@group(0) @binding(0) var<storage, read_write> ids: array<vec4u>;

@compute @workgroup_size(SIZE.x, SIZE.y, SIZE.z)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    // TODO: ask for the other four built-ins.
) {
    // TODO: work out the cell's index and the serial number, and store the four numbers.
}
