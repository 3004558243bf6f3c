// Square `data` in one entry point, and subtract its mirror image in a second.
// The lesson is in lessons/12-passes/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn square(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= params.n {
        return;
    }
    // TODO: square element i of `data`.
}

// TODO: add the entry point `mirror`, which fills `y`.
