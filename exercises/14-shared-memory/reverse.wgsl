// Reverse each workgroup's block of 64 elements in place. The last block may be shorter.
// The lesson is in lessons/14-shared-memory/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

// TODO: declare a tile in workgroup memory.

@compute @workgroup_size(64)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
) {
    // TODO: copy the block into the tile, and take it out in reverse.
}
