//! A sweep reports the same on many cores as on one, in bounded memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use checker::{Device, Seed};
use gpu_probe::{Cores, OneCore};
use gpu_shader::Compiler;
use runner::{Extras, Request, Workload};

use crate::run::Desk;
use crate::support::{CHECKER, checker, exercise, solution, wrong_shaders};

/// It starts the last task first, and counts the tasks.
struct Threads {
    count: usize,
    most_at_once: AtomicUsize,
    in_all: AtomicUsize,
}

fn threads(count: usize) -> &'static Threads {
    Box::leak(Box::new(Threads { count, most_at_once: 0.into(), in_all: 0.into() }))
}

impl Cores for Threads {
    fn available(&self) -> usize {
        self.count
    }

    fn each(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        self.most_at_once.fetch_max(count, Ordering::Relaxed);
        self.in_all.fetch_add(count, Ordering::Relaxed);
        std::thread::scope(|scope| {
            for index in (0..count).rev() {
                scope.spawn(move || task(index));
            }
        });
    }
}

/// The JSON of `run`, for a kernel with this body and so many words in `y`.
fn run(body: &str, words: usize, cores: &'static dyn Cores) -> String {
    let text = format!(
        "enable subgroups;
        @group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>>;
        @compute @workgroup_size(64)
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(subgroup_size) size: u32) {{
            atomicAdd(&y[3], id.x * id.x + 1u);
            {body}
        }}"
    );
    let desk = Desk::new("k.wgsl", &text);
    let (file, buffers) = (desk.path("k.wgsl"), vec![("y".into(), format!("zeros:{words}"))]);
    let request = Request { file, groups: [400, 1, 1], buffers, ..Request::default() };
    let workload = Workload::new(&request, &Extras::default(), Compiler::default()).unwrap();
    let results = workload.examine_on(Device::Sim, cores).unwrap();
    let shown = match words {
        ..100 => serde_json::to_string(&workload.to_wire(&results)).unwrap(),
        _ => String::new(),
    };
    let all = format!("{shown} {:?}", results.examination.diagnoses());
    let folder = request.file.parent().unwrap().file_name().unwrap();
    all.replace(folder.to_str().unwrap(), "")
}

#[test]
fn run_reports_the_first_error_and_the_first_change_as_on_one_core() {
    for (body, expected) in [
        ("atomicAdd(&y[0], subgroupMax(1u));", "\"findings\":[]"),
        ("atomicStore(&y[0], id.x);", "order-dependent"),
        ("atomicAdd(&y[0], subgroupAdd(1u));", "subgroups of 4"),
        // Each of the last three sizes fails, and the one that comes first is reported.
        (
            "if size != 32u && size > 8u { atomicAdd(&y[size], subgroupAdd(1u)); }",
            "subgroups of 16,",
        ),
    ] {
        let alone = run(body, 4, &OneCore);
        assert!(alone.contains(expected), "{alone}");
        for cores in [threads(2), threads(16)] {
            assert_eq!(run(body, 4, cores), alone);
            assert!(cores.most_at_once.load(Ordering::Relaxed) >= 2, "{body}");
        }
    }
}

#[test]
fn a_large_job_has_few_runs_at_a_time() {
    let most = |words| {
        let cores = threads(16);
        run("", words, cores);
        cores.most_at_once.load(Ordering::Relaxed)
    };
    assert!(most(4) > 2);
    // 20 MiB of results may need 400 MiB in each run, and all together have 1 GiB.
    assert_eq!(most(5 << 20), 2);
}

#[test]
fn check_gives_the_same_verdicts_as_on_one_core() {
    let cores = threads(3);
    let shared = checker(Device::Sim, Seed::DEFAULT).with_cores(cores);
    for exercise in ["count", "append", "ballot-compact"].map(exercise) {
        let files = wrong_shaders(exercise, true);
        assert!(files.len() >= 5);
        for file in files.into_iter().chain([solution(exercise)]) {
            let [alone, together] = [&*CHECKER, &shared].map(|checker| {
                let assessment = checker.assess(exercise, &file, &mut |_| {});
                serde_json::to_string(&assessment.to_wire()).unwrap()
            });
            assert_eq!(alone, together, "{}", file.display());
        }
    }
    assert!(cores.in_all.load(Ordering::Relaxed) > 10);
}
