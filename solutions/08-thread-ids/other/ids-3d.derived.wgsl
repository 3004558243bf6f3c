// Derives every id from the global one, and takes the number of groups as a parameter.

@group(0) @binding(0) var<storage, read_write> ids: array<vec4u>;
@group(0) @binding(1) var<uniform> groups: vec3u;

@compute @workgroup_size(10, 8, 3)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec3u(10u, 8u, 3u);
    let local = id % size;
    let number = dot(id / size, vec3u(1u, groups.x, groups.x * groups.y));
    let cell = id.x + id.y * 10u * groups.x + id.z * 80u * groups.x * groups.y;
    ids[cell] = vec4u(local.x, local.y, local.z, 240u * number + dot(local, vec3u(1u, 10u, 80u)));
}
