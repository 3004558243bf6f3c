//! Has the answer to `image-host` paint a texture, and then read it back.

fn main() {
    host_harness::serve(|gpu, case| {
        let kernel = case.kernel(gpu)?;
        let texture = answer::paint(gpu, &kernel, case.param("width"), case.param("height"))?;
        case.output::<u8>("image", &answer::read_back(gpu.device(), gpu.queue(), texture.raw())?)
    });
}
