//! Copies, and when submitted work completes.

use std::sync::mpsc;

use wgpu::BufferUsages as Usage;

#[test]
fn a_copy_can_be_read_only_after_a_wait_or_repeated_polls() {
    for wait in [true, false] {
        let (adapter, handle) = gpu_sim::adapter();
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let [from, to] = [Usage::COPY_SRC, Usage::MAP_READ].map(|usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 8,
                usage: usage | Usage::COPY_DST,
                mapped_at_creation: false,
            })
        });
        queue.write_buffer(&from, 4, &[1, 2, 3, 4]);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&from, 0, &to, 0, 8);
        queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        to.map_async(wgpu::MapMode::Read, .., move |r| sender.send(r).unwrap());

        device.poll(wgpu::PollType::Poll).unwrap();
        assert!(handle.pending() && mapped.try_recv().is_err());
        let poll = match wait {
            true => wgpu::PollType::wait_indefinitely(),
            false => wgpu::PollType::Poll,
        };
        device.poll(poll).unwrap();
        assert!(!handle.pending() && mapped.try_recv().unwrap().is_ok());
        assert_eq!(*to.get_mapped_range(..).unwrap(), [0, 0, 0, 0, 1, 2, 3, 4]);
    }
}
