//! Lends a buffer to the answer to `ranges-host`, and reads all of it afterwards.

use host_harness::Failure;

fn main() {
    host_harness::serve(|gpu, case| {
        let (device, queue) = (gpu.device(), gpu.queue());
        let kernel = case.kernel(gpu)?;
        let data = gpu.buffer(&case.input::<u32>("data"))?;
        let bindings = kernel.bind(&[(0, &data)])?;
        let double = |encoder: &mut wgpu::CommandEncoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(kernel.raw());
            pass.set_bind_group(0, &bindings.0[0], &[]);
            pass.dispatch_workgroups((data.len() as u32).div_ceil(64), 1, 1);
        };

        let mut values = case.input::<u32>("values").into_iter();
        let edits =
            case.input::<[u32; 2]>("edits").into_iter().map(|[first, count]| answer::Edit {
                first: first.into(),
                values: values.by_ref().take(count as usize).collect(),
            });
        answer::edit_and_double(device, queue, data.raw(), &edits.collect::<Vec<_>>(), &double);

        let (first, count) = (case.param::<u32>("first").into(), case.param::<u32>("count").into());
        let staged =
            || gpu.simulator_handle().map_or(0, |simulator| simulator.made().readable_bytes);
        let before = staged();
        let part = answer::read_range(device, queue, data.raw(), first, count)?;
        // The slack lets an answer round its staging buffer up.
        if staged() - before > 4 * count + 256 {
            return Err(Failure::mistake(
                "it copies far more than the range",
                "Make a staging buffer of `4 * count` bytes, and copy from byte `4 * first` of `data`.",
            ));
        }
        case.output("data", &gpu.read(&data)?)?;
        case.output("range", &part)
    });
}
