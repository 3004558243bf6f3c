// Do one step of a bitonic sort of `data`, whose length may be any number. The checker dispatches
// this once for each span and gap.
// The lesson is in lessons/20-sort/README.md.

struct Params {
    n: u32,
    span: u32,
    gap: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    // TODO: find the index that i is paired with in this step.

    // TODO: put the pair in order, once, if both of its elements exist.
}
