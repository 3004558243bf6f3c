// Builds the global id from the group and the local id, with groups of 5 x 3.

struct Params {
    width: u32,
    height: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(5, 3)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let p = group.xy * vec2u(5u, 3u) + local.xy;
    if all(p < vec2u(params.width, params.height)) {
        cells[dot(p, vec2u(1u, params.width))] = dot(p, vec2u(1u, 100u));
    }
}
