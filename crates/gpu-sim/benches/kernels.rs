//! Times the simulator at three sizes, and how long it takes to stop endless loops.

mod workloads;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use gpu_sim::Fault;
use workloads::gpu::Gpu;
use workloads::{ELEMENTS, GROUP, WORKLOADS};

/// A workgroup size and the body of a loop, for each kind of operation whose work is counted.
const ENDLESS: [(&str, u32, &str); 15] = [
    ("empty", 1, ""),
    ("one-lane", 1, "y[1] += n; n++;"),
    ("arithmetic", 256, "n = n * 3u + l; f = f * 0.5 + 1.0;"),
    ("division", 256, "n = 1000000u / (n % 77u + l);"),
    ("functions", 256, "f = pow(abs(sin(f * 1e4)), 1.5) + floor(f);"),
    (
        "branches",
        256,
        "n = n * 1664525u + 1013904223u; if n > 0x80000000u { f += 1.0; } else if n > 0x10000000u { continue; }",
    ),
    ("own-array", 64, "n++; own[n % 64u] += own[l];"),
    (
        "barriers",
        1024,
        "tile[l] = n; workgroupBarrier(); n += tile[1023u - l]; workgroupBarrier();",
    ),
    ("scattered", 256, "n = n * 1664525u + 1013904223u; y[(n >> 12u) | 1u] += 1u;"),
    ("racing", 64, "y[1] += 1u;"),
    ("out-of-bounds", 64, "y[0x10000000u + l] += 1u;"),
    ("subgroups", 256, "n = subgroupShuffleXor(n, 1u) + subgroupAdd(n);"),
    ("vectors", 64, "let m = mat4x4f(v, v.yzwx, v.zwxy, v.wxyz); v = normalize(m * v);"),
    (
        "switch",
        1024,
        "n++; switch n % 3u { case 0u { f += 1.0; } case 1u { continue; } default {} }",
    ),
    ("atomics", 256, "n += atomicAdd(&bins[n % 64u], 1u);"),
];

fn sizes(criterion: &mut Criterion) {
    let gpu = Gpu::simulator();
    for workload in WORKLOADS {
        let mut group = criterion.benchmark_group(workload.name);
        for elements in [GROUP, ELEMENTS, 10 * ELEMENTS] {
            group
                .sampling_mode(SamplingMode::Flat)
                .throughput(Throughput::Elements(elements as u64));
            group.bench_function(BenchmarkId::from_parameter(elements), |b| {
                b.iter(|| workload.run(&gpu, elements))
            });
        }
    }
}

fn endless(criterion: &mut Criterion) {
    let (gpu, y) = (Gpu::simulator(), vec![0; ELEMENTS]);
    let mut group = criterion.benchmark_group("endless");
    for (name, size, body) in ENDLESS {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> y: array<u32>;
            var<workgroup> tile: array<u32, 1024>;
            var<workgroup> bins: array<atomic<u32>, 64>;
            @compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) l: u32) {{
                var n = l; var f = f32(l); var v = vec4f(1, 2, 3, f); var own: array<u32, 64>;
                let stop = y[0];
                while stop == 0u {{ {body} }}
            }}"
        );
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |b| {
            b.iter(|| {
                let last = gpu.run(&source, 1, &[&y]).1.findings.pop();
                assert!(matches!(last.map(|finding| finding.fault), Some(Fault::StepLimit { .. })));
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    sizes(&mut criterion);
    endless(&mut criterion);
    criterion.final_summary();
}
