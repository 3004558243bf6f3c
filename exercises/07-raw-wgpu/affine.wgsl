// Write the whole shader: replace each x in `data` with 3x + 1, in groups of 4.
// The lesson is in lessons/07-raw-wgpu/README.md.

// TODO: declare `data`, an array of u32 of any length, which the kernel reads and writes.

// TODO: set the workgroup size, take the global id, guard, and compute.
@compute @workgroup_size(1)
fn main() {
}
