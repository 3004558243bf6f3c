//! Subgroup operations, at each size and beside lavapipe.

use gpu_sim::{Options, Order};

use crate::gpu::Gpu;

const LANES: usize = 128;

fn kernel(guard: &str, expressions: &[&str]) -> String {
    let store = |(n, e)| format!("y[{n}u * {LANES}u + l] = u32({e});\n");
    let stores: String = expressions.iter().enumerate().map(store).collect();
    format!(
        "@group(0) @binding(0) var<storage> x: array<u32>;
        @group(0) @binding(1) var<storage, read_write> y: array<u32>;
        @compute @workgroup_size({LANES})
        fn main(
            @builtin(local_invocation_index) l: u32, @builtin(subgroup_size) size: u32,
            @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_id) subgroup: u32,
            @builtin(num_subgroups) subgroups: u32,
        ) {{
            let u = x[l]; let i = i32(u); let f = f32(u % 3u + 1u);
            if {guard} {{ {stores} }}
        }}"
    )
}

#[test]
fn only_the_active_lanes_of_a_subgroup_take_part() {
    let expressions = [
        "subgroupAdd(u)",
        "subgroupExclusiveAdd(u)",
        "subgroupBroadcastFirst(u)",
        "dot(countOneBits(subgroupBallot(true)), vec4u(1))",
        "subgroups * 1000u + subgroup",
    ];
    let (source, x) = (kernel("l % 3u != 0u", &expressions), Vec::from_iter(0..LANES as u32));
    for (size, order) in [4, 8, 16, 32, 64, 128]
        .into_iter()
        .flat_map(|s| [(s, Order::LockStep), (s, Order::SubgroupsReversed)])
    {
        let gpu = Gpu::with(Options { subgroup_size: size, order, ..Options::default() });
        let (y, _) = gpu.run(&source, 1, &[&x, &[0; 5 * LANES]]);
        for &l in x.iter().filter(|&l| l % 3 != 0) {
            let peers = || x.iter().filter(|&p| p % 3 != 0 && p / size == l / size);
            let expected = [
                peers().sum(),
                peers().filter(|&&p| p < l).sum(),
                *peers().next().unwrap(),
                peers().count() as u32,
                128 / size * 1000 + l / size,
            ];
            assert_eq!(
                [0, 1, 2, 3, 4].map(|n| y[n * LANES + l as usize]),
                expected,
                "{l} of {size}"
            );
        }
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn every_subgroup_operation_agrees_with_lavapipe() {
    let folds = "size; lane; subgroup; subgroups; subgroupAdd(u); subgroupAdd(f); subgroupMul(u | 1u);
        subgroupMul(f); subgroupMin(u); subgroupMin(i); subgroupMin(f); subgroupMax(u); subgroupMax(i);
        subgroupMax(f); subgroupAnd(u | 0xf0f0u); subgroupOr(u & 0x1111u); subgroupXor(u); subgroupAll(f > 1.0);
        subgroupAny(u % 9u == 0u); subgroupInclusiveAdd(u); subgroupExclusiveAdd(i); subgroupInclusiveMul(f);
        subgroupExclusiveMul(u); subgroupExclusiveAdd(f); subgroupAdd(vec2u(u, l)).y; subgroupBallot(i < 0).x;
        subgroupBroadcastFirst(u)";
    let shuffles = "subgroupBroadcast(u, 2u); subgroupShuffle(u, u % size); subgroupShuffleXor(u, 3u);
        subgroupShuffleUp(u, 1u) * u32(lane > 0u); subgroupShuffleDown(u, 2u) * u32(lane + 2u < size);
        quadBroadcast(u, 1u); quadSwapX(u); quadSwapY(u); quadSwapDiagonal(u)";
    let mut rng = fastrand::Rng::with_seed(2);
    let (lavapipe, x) = (Gpu::lavapipe(), [(); LANES].map(|()| rng.u32(..)));
    let subgroup_size = lavapipe.run(&kernel("true", &["size"]), 1, &[&x, &[0; LANES]]).0[0];
    let simulator = Gpu::with(Options { subgroup_size, ..Options::default() });
    for (guard, text) in [("true", folds), ("u % 5u < 3u", folds), ("true", shuffles)] {
        let expressions: Vec<_> = text.split(';').collect();
        let (source, y) = (kernel(guard, &expressions), vec![0; expressions.len() * LANES]);
        let [ours, theirs] = [&simulator, &lavapipe].map(|gpu| gpu.run(&source, 1, &[&x, &y]).0);
        for ((ours, theirs), expression) in
            ours.chunks(LANES).zip(theirs.chunks(LANES)).zip(expressions)
        {
            assert_eq!(ours, theirs, "{expression} if {guard}");
        }
    }
}
