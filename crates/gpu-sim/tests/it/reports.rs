//! What a report says: the details of findings, counters, the trace and the words written.

use gpu_sim::{AccessKind, Counters, Fault, Options, Report, Site, Space};
use naga::{Barrier, Statement};

use crate::gpu::{Gpu, code};

fn source(body: &str) -> String {
    format!(
        "struct Body {{ position: vec3f, links: array<u32, 2> }}
        var<private> unused: u32;
        @group(0) @binding(0) var<storage, read_write> y: array<u32>;
        var<workgroup> tile: array<u32, 2112>;
        var<workgroup> quads: array<vec4u, 128>;
        var<workgroup> bodies: array<Body, 64>;
        @compute @workgroup_size(1) fn other() {{ unused = 1u; }}
        @compute @workgroup_size(64)
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {{
            _ = &y; {body}
        }}"
    )
}

fn report(groups: u32, body: &str) -> Report {
    report_with(Options::default(), groups, body)
}

fn report_with(options: Options, groups: u32, body: &str) -> Report {
    let (_, mut report) = Gpu::with(options).run(&source(body), groups, &[&[0; 4096]]);
    report.renumber(&naga::front::wgsl::parse_str(&source(body)).unwrap());
    report
}

fn text(body: &str, site: Site) -> String {
    source(body)[site.start as usize..site.end as usize].into()
}

#[test]
fn a_bad_index_names_its_own_array() {
    let body = "bodies[l].links[l / 30u] = 1u;";
    let findings = report(3, body).findings;
    let Fault::OutOfBounds { access, variable, path, index, length } = &findings[0].fault else {
        panic!()
    };
    assert_eq!((findings.len(), findings[0].count), (1, 12));
    assert_eq!(
        (&*variable.name, variable.global, variable.space),
        ("bodies", Some(4), Space::Workgroup)
    );
    assert_eq!((&**path, &index[..], &length[..]), ("[60].links", &[2][..], &[2][..]));
    assert_eq!((access.kind, access.invocation.local), (AccessKind::Write, [60, 0, 0]));
}

#[test]
fn a_race_names_both_invocations_however_far_apart() {
    let body = "if id.x == 70u { y[9] = 1u; } if id.x / 64u % 3u == 0u { storageBarrier(); } if id.x == 600u { y[8] = y[9]; }";
    let findings = report(10, body).findings;
    let Fault::DataRace { access, other, path, .. } = &findings[0].fault else { panic!() };
    assert_eq!(
        (access.kind, access.invocation.global[0], other.kind),
        (AccessKind::Read, 600, AccessKind::Write)
    );
    assert_eq!((other.invocation.group[0], other.invocation.local[0], &**path), (1, 6, "[9]"));
    assert_eq!(text(body, access.site), "y[9]");
}

#[test]
fn a_million_occurrences_are_one_finding() {
    let findings = report(16384, "y[0] = l;").findings;
    assert_eq!((findings.len(), findings[0].count), (1, (1 << 20) - 1));
}

#[test]
fn a_barrier_says_who_is_missing_and_whether_they_returned() {
    for (body, returned) in [
        ("if l >= 60u { return; } workgroupBarrier();", true),
        ("if l < 60u { workgroupBarrier(); }", false),
    ] {
        let Fault::DivergentBarrier { arrived, missing, returned_at, .. } =
            report(1, body).findings[0].fault
        else {
            panic!()
        };
        assert_eq!((arrived, missing.local[0]), (60, 60));
        assert_eq!(
            returned_at.is_some_and(|site| text(body, site).starts_with("return")),
            returned
        );
    }
}

/// GLSL's `memoryBarrierBuffer()` takes the place of each `textureBarrier()`.
#[test]
fn a_fence_orders_only_what_precedes_it_and_only_with_a_barrier() {
    let races = |body: &str| {
        let mut module = naga::front::wgsl::parse_str(&source(body)).unwrap();
        for statement in module.entry_points[1].function.body.iter_mut() {
            if let Statement::ControlBarrier(Barrier::TEXTURE) = statement {
                *statement = Statement::MemoryBarrier(Barrier::STORAGE);
            }
        }
        let gpu = Gpu::simulator();
        let pipeline =
            gpu.pipeline_from(wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)), None, &[]);
        let (_, report) = gpu.run_pipeline(&pipeline, [1; 3], &[&[0; 64]]);
        report.findings.iter().any(|finding| code(&finding.fault) == "data-race")
    };
    assert!(!races("y[l] = l; textureBarrier(); workgroupBarrier(); tile[l] = y[63u - l];"));
    assert!(races("y[l] = l; textureBarrier(); tile[l] = y[63u - l];"));
    assert!(races("textureBarrier(); y[l] = l; workgroupBarrier(); tile[l] = y[63u - l];"));
}

/// WGSL cannot say this: its `&&` is a branch, so `&` is changed in the module.
#[test]
fn a_read_that_hlsl_discards_on_the_right_of_and_does_not_race() {
    let body =
        "let other = l ^ 1u; if (other > l) & (y[l] <= y[other]) { y[l] = 1u; y[other] = 2u; }";
    let mut module = naga::front::wgsl::parse_str(&source(body)).unwrap();
    for (_, expression) in module.entry_points[1].function.expressions.iter_mut() {
        if let naga::Expression::Binary { op: op @ naga::BinaryOperator::And, .. } = expression {
            *op = naga::BinaryOperator::LogicalAnd;
        }
    }
    for discarded_reads_allowed in [true, false] {
        let rules = gpu_sim::Rules { discarded_reads_allowed, ..Default::default() };
        let gpu = Gpu::with(Options { rules, ..Options::default() });
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module.clone()));
        let (_, report) =
            gpu.run_pipeline(&gpu.pipeline_from(source, None, &[]), [1; 3], &[&[0; 64]]);
        assert_eq!(report.findings.is_empty(), discarded_reads_allowed);
    }
}

#[test]
fn transactions_count_the_sectors_of_each_warp() {
    for (index, sectors) in [
        ("l", 8),
        ("63u - l", 8),
        ("l + 1u", 10),
        ("l * 2u", 16),
        ("l * 64u", 64),
        ("5u", 2),
        ("l % 2u * 64u", 4),
    ] {
        let counters = report(1, &format!("tile[l] = y[{index}];")).counters;
        assert_eq!((counters.transactions, counters.storage_reads), (sectors, 64), "{index}");
    }
    assert_eq!(report(1, "if l % 31u == 0u { y[l] = 1u; }").counters.transactions, 3);
}

#[test]
fn bank_conflicts_count_extra_turns() {
    let cases = [
        ("tile[l]", 0),
        ("tile[7]", 0),
        ("tile[l / 2u]", 0),
        ("tile[l * 2u]", 2),
        ("tile[l * 32u]", 62),
        ("tile[l * 33u]", 0),
        ("tile[l % 2u * 32u]", 2),
        ("dot(quads[l], vec4u(1))", 0),
        ("dot(quads[l * 2u], vec4u(1))", 8),
    ];
    for (read, turns) in cases {
        assert_eq!(report(1, &format!("y[l] = {read};")).counters.bank_conflicts, turns, "{read}");
    }
}

#[test]
fn steps_are_those_of_the_busiest_invocation() {
    let shared = report(4, "for (var i = id.x; i < 4096u; i += 256u) { y[i] += 1u; }").counters;
    let alone =
        report(4, "if id.x == 77u { for (var i = 0u; i < 4096u; i++) { y[i] += 1u; } }").counters;
    assert_eq!((shared.busiest_accesses, alone.busiest_accesses), (32, 8192));
    // A comparison, a branch, a load, an addition, a store, an increment and a jump.
    assert_eq!((shared.steps, alone.steps), (7 * 16 + 2, 7 * 4096 + 4));
    assert_eq!((shared.invocations, shared.storage_writes), (256, 4096));
}

#[test]
fn contention_is_the_most_atomics_on_one_word() {
    let source = "@group(0) @binding(0) var<storage, read_write> y: array<atomic<u32>>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) l: u32) { atomicAdd(&y[l / 48u], 1u); }";
    let (_, report) = Gpu::simulator().run(source, 2, &[&[0; 2]]);
    let Counters { storage_atomics, atomic_contention, .. } = report.counters;
    assert_eq!((storage_atomics, atomic_contention, report.order_may_matter), (128, 96, true));
}

#[test]
fn the_trace_and_the_written_words_show_what_happened() {
    let body = "if l < 2u { y[i32(l) * 2 - 1] = 7u + l; } workgroupBarrier(); if l == 5u { y[0] = y[1] + 1u; }";
    let run = |trace_limit| {
        report_with(Options { trace_limit, keep_written: true, ..Options::default() }, 1, body)
    };
    let report = run(4);
    let events = report.trace.iter().map(|e| {
        (
            e.access.invocation.local[0],
            e.global,
            e.offset,
            e.words[0],
            e.phase,
            e.out_of_bounds,
            e.races,
        )
    });
    let expected = [
        (0, 1, -4, 7, 0, true, false),
        (1, 1, 4, 8, 0, false, false),
        (5, 1, 4, 8, 1, false, true),
        (5, 1, 0, 9, 1, false, false),
    ];
    assert_eq!(events.collect::<Vec<_>>(), expected);
    assert_eq!(
        (report.written, report.trace_truncated, run(3).trace_truncated),
        (vec![9, 8], false, true)
    );
}

#[test]
fn an_extent_stops_at_the_largest_u32() {
    let (groups, workgroup_size) = ([u32::MAX / 2, 3, 1], [64, 2, 1]);
    let report = gpu_sim::Report { groups, workgroup_size, ..Default::default() };
    assert_eq!(report.extent(), [u32::MAX, 6, 1]);
}
