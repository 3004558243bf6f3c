// Paint Sierpinski's triangle, standing on the bottom edge, in squares of `zoom` texels.
// The lesson is in lessons/09-images/README.md.

struct Params {
    zoom: u32,
}

var<immediate> params: Params;
// TODO: declare `image`, a storage texture like the gradient's.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: guard, find this texel's square, and store white or black.
}
