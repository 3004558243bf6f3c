// Replace each of the n elements of `data` with its square root.
// The lesson is in lessons/03-sqrt/README.md.

struct Params {
    n: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main() {
    // TODO: ask for the global id as a parameter of `main`, guard, and take the root.
}
