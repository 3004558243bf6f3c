// Fill `image` by sampling `source` at each texel's centre, with the UVs multiplied by `tiles`.
// The lesson is in lessons/10-sampling/README.md.

struct Params {
    tiles: f32,
}

var<immediate> params: Params;
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
// TODO: declare the texture `source` and the sampler `source_sampler`.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // TODO: guard, work out the UV of this texel's centre, sample there, and store the colour.
}
