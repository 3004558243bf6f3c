//! Sweeps on the simulator, which is a wgpu device like any other. No test depends on a time.

use std::time::Duration;

use bench::report::{CpuPoint, Point, Reason, Series, Spread, Stop, Sweep};
use bench::{Bench, Contender, Field, Settings, plot, units};
use checker::{Case, Rng, Step, Workload};
use gpu_core::{Choice, Gpu, Limits};
use gpu_shader::{Compiler, Language, Source};

/// In place, so that a second run is only right if the input is sent again.
fn doubling(rng: &mut Rng, n: u32) -> Workload {
    let before = rng.floats(n, 1.0..=9.0);
    let after: Vec<_> = before.iter().map(|value| 2.0 * value).collect();
    let case = Case::new().param("n", n).in_place("data", &before, &after).step(Step::cover([n]));
    Workload { case, cpu: Box::new(|| {}), flops: Some(n.into()) }
}

/// A field with a kernel for each name, workgroup size and guard.
fn field(kernels: &[(&str, u32, &str)]) -> Field {
    let entries = kernels.iter().map(|(name, size, guard)| {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> data: array<f32>;
             @compute @workgroup_size({size}) fn main(@builtin(global_invocation_id) id: vec3u) {{
                 if id.x < arrayLength(&data) && {guard} {{ data[id.x] *= 2.0; }}
             }}"
        );
        let shader = Compiler::default().compile(&Source::new("k.wgsl", Language::Wgsl, text));
        (name.to_string(), Ok(Contender::Answer(shader.unwrap())))
    });
    Field { id: "doubling", sized: doubling, entries: entries.collect(), plan: None }
}

fn settings() -> Settings {
    Settings { max_size: 20_001, time_cap: Duration::MAX, patience: Duration::ZERO, memory: None }
}

fn sweep_with(gpu: &Gpu, settings: Settings, field: &Field) -> Sweep {
    Bench::new(gpu, settings).unwrap().sweep(field, &mut |_| {})
}

fn sweep(settings: Settings, field: &Field) -> Sweep {
    sweep_with(&Gpu::simulator().unwrap(), settings, field)
}

#[track_caller]
fn assert_ends(series: &Series, sizes: &[u32], stop: Option<(Reason, &str)>) {
    assert_eq!(series.points.iter().map(|point| point.size).collect::<Vec<_>>(), sizes);
    assert_eq!(series.stop.as_ref().map(|stop| stop.reason), stop.map(|(reason, _)| reason));
    if let Some((got, (_, said))) = series.stop.as_ref().zip(stop) {
        assert!(got.message.contains(said), "{}", got.message);
    }
}

const ALL: [u32; 4] = [1024, 4096, 16_384, 20_001];

#[test]
fn a_wrong_result_at_one_size_stops_that_kernel_alone() {
    let swept = sweep(settings(), &field(&[("bad", 64, "id.x != 5000"), ("good", 64, "true")]));
    let said = "with n = 16384, 1 of `data` are wrong; the first, at 5000,";
    assert_ends(&swept.kernels[0], &ALL[..2], Some((Reason::Wrong, said)));
    assert_ends(&swept.kernels[1], &ALL, None);
    assert_eq!(swept.cpu.iter().map(|point| point.size).collect::<Vec<_>>(), ALL);

    // Each element is read and written, and multiplied once.
    let point = &swept.kernels[1].points[0];
    assert_eq!(point.gb_per_s, 8.0 * point.gflop_per_s.unwrap());
    assert_eq!(point.gb_per_s, 8192.0 / point.kernel.median_us / 1e3);
}

#[test]
fn a_kernel_goes_as_far_as_its_groups_cover() {
    let gpu = Gpu::request(Choice::Simulator, Limits::FewGroups(100)).unwrap();
    let swept = sweep_with(&gpu, settings(), &field(&[("64", 64, "true"), ("256", 256, "true")]));
    let said = "16,384 elements need 256 groups along one axis, and this device allows 100";
    assert_ends(&swept.kernels[0], &[1024, 4096, 6400], Some((Reason::Limit, said)));
    assert_ends(&swept.kernels[1], &ALL, None);
}

#[test]
fn a_size_past_the_buffer_limit_is_refused_before_its_inputs_are_made() {
    /// 36,000 bytes of scratch for each element, in one buffer.
    fn bulky(rng: &mut Rng, n: u32) -> Workload {
        assert!(n == 1024, "this size does not fit");
        let workload = doubling(rng, n);
        Workload { case: workload.case.scratch::<u32>("spare", n * 9000), ..workload }
    }
    let swept = sweep(settings(), &Field { sized: bulky, ..field(&[("a", 64, "true")]) });
    let said = "4,096 elements need a buffer of 147,456,000 bytes, and this device allows 134,2";
    assert_ends(&swept.kernels[0], &ALL[..1], Some((Reason::Limit, said)));
}

#[test]
fn a_size_past_memory_is_refused() {
    let swept =
        sweep(Settings { memory: Some(200_000), ..settings() }, &field(&[("a", 64, "true")]));
    assert_ends(&swept.kernels[0], &ALL[..2], Some((Reason::Memory, "16,384 elements need about")));
}

#[test]
fn a_device_that_runs_out_of_memory_is_not_blamed_on_the_kernel() {
    let stop = Stop::from(&checker::Finding::from(gpu_core::Error::OutOfMemory));
    assert_eq!(stop.reason, Reason::Memory);
}

#[test]
fn a_size_that_might_pass_the_time_cap_is_not_tried() {
    let settings = Settings { time_cap: Duration::ZERO, ..settings() };
    let swept = sweep(settings, &field(&[("a", 64, "true")]));
    assert_ends(&swept.kernels[0], &ALL[..1], Some((Reason::Slow, "the driver's timeout")));
}

fn loses_the_device(gpu: &Gpu) {
    let mut bench = Bench::new(gpu, settings()).unwrap();
    let swept = bench.sweep(&field(&[("a", 64, "true"), ("b", 64, "true")]), &mut |progress| {
        if (progress.size, progress.doing) == (4096, "b") {
            gpu.device().destroy();
        }
    });
    assert_ends(&swept.kernels[0], &ALL[..2], Some((Reason::Lost, "the device was lost")));
    assert_ends(&swept.kernels[1], &ALL[..1], Some((Reason::Lost, "the device was lost")));
}

#[test]
fn a_lost_device_keeps_what_was_measured() {
    loses_the_device(&Gpu::simulator().unwrap());
}

#[test]
#[ignore = "needs lavapipe"]
fn a_lost_driver_keeps_what_was_measured() {
    loses_the_device(&Gpu::request(Choice::AnyDriver, Limits::Adapter).unwrap());
}

#[test]
fn a_device_with_no_timestamps_is_timed_by_the_cpu_and_says_so() {
    let gpu = Gpu::simulator().unwrap();
    let mut bench = Bench::new(&gpu, settings()).unwrap();
    assert!(bench.notes().iter().any(|note| note.contains("no timestamps")));
    assert_ends(&bench.sweep(&field(&[("a", 64, "true")]), &mut |_| {}).kernels[0], &ALL, None);
}

fn spread(microseconds: &[u64]) -> Spread {
    Spread::of(microseconds.iter().copied().map(Duration::from_micros).collect())
}

#[test]
fn a_spread_is_the_median_and_the_quartiles() {
    let expected = Spread { median_us: 3.0, low_us: 2.0, high_us: 4.0, runs: 5 };
    assert_eq!(spread(&[900, 2, 4, 1, 3]), expected);
    assert_eq!(spread(&[1, 2]).median_us, 1.5);
    assert_eq!(spread(&[0]).rate(100), 0.0);
}

#[test]
fn figures_read_well() {
    let times = [0.0, 6.214, 99.96, 999.6, 2661.0, 1.2e6].map(units::time);
    assert_eq!(times, ["0.00 us", "6.21 us", "100 us", "1.00 ms", "2.66 ms", "1.20 s"]);
    let counts = [0_u32, 999, 1000, 123_456, 67_108_864].map(units::count);
    assert_eq!(counts, ["0", "999", "1,000", "123,456", "67,108,864"]);
}

#[test]
fn the_plot_rings_the_size_from_which_a_kernel_stays_ahead() {
    let point = |(size, kernel)| {
        let (kernel, slow) = (spread(&[kernel]), spread(&[5000]));
        let (upload, readback, together) = (slow, slow, slow);
        let (gb_per_s, share_of_copy, gflop_per_s) = (0.0, 0.0, None);
        Point { size, upload, kernel, readback, together, gb_per_s, share_of_copy, gflop_per_s }
    };
    // Ahead by luck at the first size, where the clock read zero.
    let points = ALL.into_iter().zip([0, 60, 30, 40]).map(point).collect();
    let sweep = Sweep {
        id: "doubling".into(),
        cpu: ALL.map(|size| CpuPoint { size, time: spread(&[50]) }).into(),
        kernels: vec![Series { name: "1. a <b> & c".into(), points, ..Series::default() }],
    };
    let svg = plot::svg(&sweep, "<script>").unwrap();
    assert!(svg.contains("1. a &lt;b&gt; &amp; c: ahead from 16,384") && svg.contains(": behind"));
    assert_eq!(svg.matches("class='ring'").count(), 1);
    assert!(!svg.contains("<script>") && !svg.contains("NaN") && !svg.contains("inf"));
    assert_eq!(plot::svg(&Sweep::default(), "simulator"), None);
}
