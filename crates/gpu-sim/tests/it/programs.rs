//! Generated race-free kernels, with tangled control flow, give the same result however they run.

use fastrand::Rng;
use gpu_sim::{Options, Order};

use crate::gpu::Gpu;

const GROUPS: u32 = 2;
/// The size of `Record` in words.
const RECORD: usize = 36;

const SHARED: &str = "
struct Inner { v: vec3u, w: u32, m: mat2x3f }
struct Record { a: u32, @align(8) list: array<vec2u, 3>, inner: array<Inner, 2>, @size(16) z: i32 }
@group(0) @binding(0) var<storage> x: array<Record>;
@group(0) @binding(1) var<storage, read_write> y: array<Record>;
const TABLE = array(vec2u(3, 1), vec2u(4, 1), vec2u(5, 9));
var<private> me: u32;
var<private> kept = vec4u(1, 2, 3, 4);
var<private> record: Record;
var<workgroup> tile: array<Inner, SIZE>;
var<workgroup> total: atomic<u32>;
";

#[derive(Clone, Copy)]
struct Scope {
    depth: u32,
    /// How many functions may be called.
    functions: u32,
    in_loop: bool,
    returns: bool,
}

struct Writer(Rng);

impl Writer {
    fn place(&mut self, depth: u32) -> String {
        let (i, j) = match depth {
            0 => (self.0.u32(0..12).to_string(), self.0.u32(0..12).to_string()),
            _ => (self.value(depth - 1), self.value(depth - 1)),
        };
        match self.0.u8(0..14) {
            0..3 => "a".into(),
            3..6 => "b".into(),
            6 => "(*p)".into(),
            7 => format!("own[{i} % 3][{j} % 2]"),
            8 => format!("kept[{i} % 4]"),
            9 => format!("record.list[{i} % 3].y"),
            10 => format!("record.inner[{i} % 2].v[{j} % 3]"),
            11 => format!("y[me].inner[{i} % 2].w"),
            12 => format!("y[me].list[{i} % 3][{j} % 2]"),
            _ => "record.a".into(),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.0.u8(0..4) {
                0 => "me".into(),
                1 => format!("(n + {}u)", self.0.u32(0..9)),
                _ => self.place(0),
            };
        }
        let (a, b) = (self.value(depth - 1), self.value(depth - 1));
        match self.0.u8(0..12) {
            0 => self.place(depth),
            1 => format!("TABLE[{a} % 3][{b} % 2]"),
            2 => format!("array({a}, {b}, 7u)[me % 3]"),
            3 => format!("select({a}, {b}, {})", self.condition(depth - 1)),
            4 => format!("x[{a} % arrayLength(&x)].list[{b} % 3].x"),
            5 => format!("(vec3u({a}, {b}, n).zxy * kept.wyx).y"),
            _ => format!(
                "({a} {} {b})",
                self.0.choice(["+", "-", "*", "^", "|", "/", "%", ">>"]).unwrap()
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.0.u8(0..6) {
            0 => format!("(me < {}u)", self.0.u32(0..140)),
            1 => format!("(me % {}u == 1u)", self.0.u32(2..20)),
            2 if depth > 0 => {
                format!("({} && {})", self.condition(depth - 1), self.condition(depth - 1))
            }
            3 if depth > 0 => {
                format!("({} || {})", self.condition(depth - 1), self.condition(depth - 1))
            }
            _ => format!("({} % 3u != 0u)", self.value(depth)),
        }
    }

    fn block(&mut self, scope: Scope) -> String {
        let inner = Scope { depth: scope.depth.saturating_sub(1), ..scope };
        (0..self.0.u8(1..4)).map(|_| self.statement(inner) + "\n").collect()
    }

    fn statement(&mut self, scope: Scope) -> String {
        let (value, condition, target) = (self.value(2), self.condition(1), self.place(1));
        let looping = Scope { in_loop: true, ..scope };
        match self.0.u8(0..if scope.depth > 0 { 16 } else { 9 }) {
            0 if scope.in_loop => format!("if {condition} {{ break; }}"),
            1 if scope.in_loop => format!("if {condition} {{ a += 1u; continue; }}"),
            2 if scope.returns => format!("if {condition} {{ return {value}; }}"),
            3 | 4 if scope.functions > 0 => {
                format!("{{ let r = f{}(&b, {value}); a ^= r; }}", self.0.u32(0..scope.functions))
            }
            5 => format!("record.inner[{value} % 2] = x[me].inner[a % 2];"),
            6 => format!("{{ let old = a; {target} = {value}; b += old; }}"),
            0..9 => format!("{target} += {value};"),
            9 => format!("if {condition} {{ {} }}", self.block(scope)),
            10 => format!(
                "if {condition} {{ {} }} else {{ {} }}",
                self.block(scope),
                self.block(scope)
            ),
            11 => format!(
                "for (var i = {value} % 4u; i > 0u; i--) {{ var fresh: u32; fresh += i; b += fresh; {} }}",
                self.block(looping)
            ),
            12 => format!(
                "{{ var i = 0u; loop {{ let seen = a; {} continuing {{ b ^= seen; i++; break if i > 2u || {condition}; }} }} }}",
                self.block(looping)
            ),
            13 | 14 => format!(
                "switch {value} % 5u {{ case 0u, 3u {{ {} }} case 1u, default {{ {} }} case 2u {{ if {condition} {{ break; }} {} }} }}",
                self.block(scope),
                self.block(scope),
                self.block(scope)
            ),
            _ => format!("{{ let n = {value}; {} a += n; }}", self.block(scope)),
        }
    }

    /// Returns a kernel and its workgroup size.
    fn kernel(&mut self, depth: u32) -> (String, u32) {
        let size = self.0.choice([1, 7, 64, 70, 200]).unwrap();
        let locals = "var a = n; var b = me; var own: array<vec2u, 3>;";
        let mut text = format!("const SIZE = {size}u; {SHARED}");
        for functions in 0..3 {
            let body = self.block(Scope { depth, functions, in_loop: false, returns: true });
            text += &format!(
                "fn f{functions}(p: ptr<function, u32>, n: u32) -> u32 {{ {locals} {body} return a ^ b ^ own[a % 3].x; }}\n"
            );
        }
        let scope = Scope { depth, functions: 3, in_loop: false, returns: false };
        let [first, second] = [(); 2].map(|()| self.block(scope));
        text += &format!(
            "@compute @workgroup_size(SIZE)
            fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {{
                me = id.x; record = x[me]; let n = record.a; {locals} var c = 1u; let p = &c;
                {first}
                tile[l] = record.inner[a % 2]; tile[l].w = b; atomicAdd(&total, a);
                workgroupBarrier();
                record.inner[0] = tile[(a + 1u) % SIZE]; b ^= atomicLoad(&total);
                {second}
                a += f2(&c, b);
                y[me].a = a + 3u * b + 5u * c + dot(kept, vec4u(7, 11, 13, 17)) + own[1].y + record.a;
                y[me].inner[1] = record.inner[a % 2]; y[me].z = i32(record.list[b % 3].y);
            }}"
        );
        (text, size)
    }
}

fn case(seed: u64, depth: u32) -> (String, [Vec<u32>; 2]) {
    let mut writer = Writer(Rng::with_seed(seed));
    let (source, size) = writer.kernel(depth);
    let words = (size * GROUPS) as usize * RECORD;
    // Each word is also a normal float, which every device copies unchanged.
    (source, [(0..words).map(|_| writer.0.u32(1 << 23..1 << 30)).collect(), vec![0; words]])
}

#[test]
fn lock_step_gives_what_one_invocation_at_a_time_gives() {
    let gpu = Gpu::simulator();
    for seed in 0..100 {
        let (source, [x, y]) = case(seed, 3);
        let pipeline = gpu.pipeline(&source);
        let [together, alone] = [Order::LockStep, Order::SubgroupsReversed].map(|order| {
            gpu.handle.set_options(Options { order, ..Options::default() });
            let (y, report) = gpu.run_pipeline(&pipeline, [GROUPS, 1, 1], &[&x, &y]);
            assert_eq!(report.findings, [], "seed {seed}:\n{source}");
            (y, report.counters.steps, report.counters.busiest_accesses)
        });
        assert!(together == alone, "seed {seed}:\n{source}");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn the_simulator_gives_what_lavapipe_gives() {
    let gpus = [Gpu::simulator(), Gpu::lavapipe()];
    // lavapipe takes seconds to compile a kernel of any more depth.
    for seed in 100..110 {
        let (source, [x, y]) = case(seed, 2);
        let [ours, theirs] = gpus.each_ref().map(|gpu| gpu.run(&source, GROUPS, &[&x, &y]).0);
        assert!(ours == theirs && ours != y, "seed {seed}:\n{source}");
    }
}
