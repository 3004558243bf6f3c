// Write the largest element that each workgroup sees to maxima[group]. Between them, the workgroups
// must see all n elements.
// The lesson is in lessons/15-reduction/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> maxima: array<f32>;

var<workgroup> partial: array<f32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // TODO: find the largest of this invocation's share of x. The share may be empty.

    // TODO: reduce the group's 256 values to one, and write it.
}
