//! Every operator and built-in function gives what lavapipe gives, on seeded random operands.

use std::collections::BTreeSet;

use naga::{Expression, MathFunction};

use crate::gpu::Gpu;

const LANES: usize = 256;

/// `U`, `I`, `F` and `B` are scalars or vectors of the width under test. The operands are:
/// - `u`, `v`, `w` and `i`, `j`, `k`: any bits, often an extreme;
/// - `s`, `t`: from 0 to 39;
/// - `f`, `g`, `h`: eighths from -8 to 8, so that ties are common and sums exact;
/// - `p`, `q`: positive; `n`: inside (-1, 1); `a`, `b`: bools.
const OPERANDS: &str = "
    let raw = x[id.x];
    let u4 = raw[0]; let v4 = raw[1]; let w4 = raw[2];
    let f4 = vec4f(raw[3] % 129u) / 8.0 - 8.0;
    let g4 = vec4f(raw[4] % 129u) / 8.0 - 8.0;
    let h4 = vec4f(raw[5] % 129u) / 8.0 - 8.0;
    let e4 = vec4f(raw[6] % 129u) / 8.0 - 8.0;
    let u = u4.CUT; let v = v4.CUT; let w = w4.CUT;
    let i = bitcast<I>(u); let j = bitcast<I>(v); let k = bitcast<I>(w);
    let s = raw[3].CUT % 40u; let t = raw[4].CUT % 40u;
    let f = f4.CUT; let g = g4.CUT; let h = h4.CUT;
    let p = abs(f) + 0.125; let q = abs(g) + 0.125; let n = f / 8.5;
    let a = f > g; let b = h > F(0);
    let s1 = raw[5].x % 40u; let t1 = raw[6].x % 40u;";

const EXACT: &str = "
    u + v; u - v; u * v; u / v; u % v; u / s; u % s; u / 8u; u % 8u; u * u4.x;
    i + j; i - j; i * j; i / j; i % j; i / I(s); i % I(s); i / 4; i % 4; -i;
    u & v; u | v; u ^ v; ~u; i & j; i | j; i ^ j; ~i; u << s; u >> s; i << s; i >> s;
    U(u == v); U(u != v); U(u < v); U(u <= v); U(u > v); U(u >= v);
    U(i == j); U(i != j); U(i < j); U(i <= j); U(i > j); U(i >= j);
    U(f == g); U(f != g); U(f < g); U(f <= g); U(f > g); U(f >= g);
    U(a == b); U(a != b); U(a & b); U(a | b); U(!a); U(u32(all(a))); U(u32(any(a)));
    U(u32(all(a) && any(b))); U(u32(all(a) || all(b))); select(u, v, a); select(i, j, any(b));
    U(i); I(u); U(f); I(f); U(f * 1e9); I(f * 1e9); U(B(u)); U(B(i)); U(B(f)); I(a);
    abs(i); abs(u); sign(i); min(u, v); max(u, v); min(i, j); max(i, j); clamp(u, v, w); clamp(i, j, k);
    countOneBits(u); countOneBits(i); countLeadingZeros(u); countLeadingZeros(i); reverseBits(u);
    countTrailingZeros(u); countTrailingZeros(i); firstLeadingBit(u); firstLeadingBit(i);
    firstTrailingBit(u); firstTrailingBit(i); reverseBits(i);
    extractBits(u, s1, t1); extractBits(i, s1, t1); insertBits(u, v, s1, t1); insertBits(i, j, s1, t1);
    frexp(p).exp; U(dot(u4, v4)); I(dot(vec3i(u4.xyz), vec3i(v4.wzy)));
    U(dot4U8Packed(u4.x, v4.x)); I(dot4I8Packed(u4.x, v4.x));
    U(pack4x8snorm(f4 / 7.03)); U(pack4x8unorm(f4 / 7.03)); U(pack2x16float(f4.xy));
    U(pack2x16snorm(f4.xy / 7.03)); U(pack2x16unorm(f4.xy / 7.03));
    U(pack4xI8(vec4i(u4))); U(pack4xU8(u4)); U(pack4xI8Clamp(vec4i(f4 * 30.0)));
    U(pack4xU8Clamp(u4 % 400u)); unpack4xI8(u4.x).CUT; unpack4xU8(u4.x).CUT; U(u4.wzyx[s1 % 4u])";

const CLOSE: &str = "
    f + g; f - g; f * g; f / q; f % 0.75; f % exp2(F(s % 3u)); -f; f * g4.x; g4.x * f; F(u); F(i); F(a);
    abs(f); sign(f); min(f, g); max(f, g); clamp(f, -q, p); saturate(f); select(f, g, a);
    ceil(f); floor(f); round(f); trunc(f); fract(f); modf(f).fract; modf(f).whole; frexp(f).fract;
    sin(f); cos(f); tan(n); asin(n); acos(n); atan(f); atan2(f, q); atan2(p, g);
    sinh(f); cosh(f); tanh(f); asinh(n); acosh(p + 1.0); atanh(n); radians(f); degrees(f);
    exp(f); exp2(f); log(p); log2(p); pow(p, g); sqrt(p); inverseSqrt(p); ldexp(f, I(s) - 20);
    fma(f, g, h); mix(f, g, n); mix(f, g, h4.x); step(f, g); smoothstep(f, f + q, h);
    quantizeToF16(f); F(length(f)); F(distance(f, g));
    F(dot(f4.xy, g4.xy)); F(dot(f4, g4)); vec4f(cross(f4.xyz, g4.xyz), 0).CUT;
    normalize(f4 + 0.01).CUT; faceForward(f4, g4, h4).CUT; reflect(f4, g4).CUT;
    refract(normalize(f4 + 0.01), normalize(g4 + 0.01), abs(h4.x) / 4.1).CUT;
    unpack4x8snorm(u4.x).CUT; unpack4x8unorm(u4.x).CUT; unpack2x16snorm(u4.x).xyxy.CUT;
    unpack2x16unorm(u4.x).xyxy.CUT; unpack2x16float(u4.x & 0xbbffbbffu).xyxy.CUT";

fn inputs(seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let extremes = [0, 1, 2, 31, 32, u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1];
    let word = |i: usize| match rng.u8(0..3) {
        0 if i / 4 % 7 < 3 => extremes[rng.usize(..extremes.len())],
        1 if i / 4 % 7 < 3 => rng.u32(..) >> rng.u32(0..32),
        _ => rng.u32(..),
    };
    (0..LANES * 28).map(word).collect()
}

fn shader(width: usize, expressions: &[String]) -> String {
    let alias = |(name, scalar)| match width {
        1 => format!("alias {name} = {scalar};"),
        _ => format!("alias {name} = vec{width}<{scalar}>;"),
    };
    let aliases = [("U", "u32"), ("I", "i32"), ("F", "f32"), ("B", "bool")].map(alias).concat();
    let store = |(n, e)| format!("y[{n}u * {LANES}u + id.x].value = bitcast<U>({e});\n");
    let stores: String = expressions.iter().enumerate().map(store).collect();
    let source = format!(
        "{aliases}
        struct Out {{ @size(16) value: U }}
        @group(0) @binding(0) var<storage> x: array<array<vec4u, 7>>;
        @group(0) @binding(1) var<storage, read_write> y: array<Out>;
        @compute @workgroup_size(64)
        fn main(@builtin(global_invocation_id) id: vec3u) {{ {OPERANDS} {stores} }}"
    );
    source.replace("CUT", &"xyzw"[..width])
}

fn list(text: &str) -> Vec<String> {
    text.split(';').map(|expression| expression.trim().into()).collect()
}

/// Products, sums and transposes of every shape, each folded to a number by unequal weights.
fn matrix_expressions() -> Vec<String> {
    let cut = |name: &str, size| format!("{name}.{}", &"xyzw"[..size]);
    let matrix = |columns, rows, names: [&str; 4]| {
        let parts: Vec<_> = names[..columns].iter().map(|name| cut(name, rows)).collect();
        format!("mat{columns}x{rows}f({})", parts.join(", "))
    };
    let weights = |size| cut("vec4f(1, 3, 7, 17)", size);
    let fold =
        |m: String, columns, rows| format!("dot(({m}) * {}, {})", weights(columns), weights(rows));
    let mut all = Vec::new();
    for (c, r) in (2..5).flat_map(|c| (2..5).map(move |r| (c, r))) {
        let (a, other) =
            (matrix(c, r, ["f4", "g4", "h4", "e4"]), ["h4.wzyx", "e4", "f4.yxwz", "g4"]);
        let b = matrix(c, r, other);
        all.extend(
            [
                format!("{a} + {b}"),
                format!("{a} - {b}"),
                format!("{a} * f4.x"),
                format!("f4.y * {a}"),
            ]
            .map(|m| fold(m, c, r)),
        );
        all.push(fold(format!("transpose({a})"), r, c));
        all.push(format!("dot({} * {a}, {})", cut("e4", r), weights(c)));
        all.push(format!("{a}[s1 % {c}u][t1 % {r}u]"));
        all.extend((2..5).map(|k| fold(format!("{a} * {}", matrix(k, c, other)), k, r)));
        if c == r {
            all.push(format!("determinant({a})"));
        }
    }
    all
}

fn compare(
    gpus: &[Gpu; 2],
    width: usize,
    expressions: &[String],
    module: &naga::Module,
    tolerance: Option<f32>,
) {
    let (x, y) = (inputs(width as u64), vec![0; expressions.len() * LANES * 4]);
    let [ours, theirs] = gpus.each_ref().map(|gpu| {
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module.clone()));
        let (y, report) = gpu.run_pipeline(
            &gpu.pipeline_from(source, None, &[]),
            [LANES as u32 / 64, 1, 1],
            &[&x, &y],
        );
        assert_eq!(report.findings, []);
        y
    });
    let mut failures = Vec::new();
    for ((expression, ours), theirs) in
        expressions.iter().zip(ours.chunks(LANES * 4)).zip(theirs.chunks(LANES * 4))
    {
        let differs = |&(_, (&a, &b)): &(usize, (&u32, &u32))| match tolerance {
            None => a != b,
            Some(most) => {
                let (a, b) = (f32::from_bits(a), f32::from_bits(b));
                !approx::relative_eq!(a, b, epsilon = most, max_relative = most)
            }
        };
        if let Some((at, (&a, &b))) = ours.iter().zip(theirs).enumerate().find(differs) {
            let (floats, operands) = ([a, b].map(f32::from_bits), &x[at / 4 * 28..][..28]);
            failures.push(format!(
                "{expression}: {a:#x} and {b:#x} {floats:?}, component {} of {operands:x?}",
                at % 4
            ));
        }
    }
    assert!(failures.is_empty(), "width {width}:\n{}", failures.join("\n"));
}

fn parse(width: usize, expressions: &[String]) -> naga::Module {
    let source = shader(width, expressions);
    naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source)))
}

fn compare_all(expressions: &[String], widths: &[usize], tolerance: Option<f32>) {
    let gpus = [Gpu::simulator(), Gpu::lavapipe()];
    for &width in widths {
        compare(&gpus, width, expressions, &parse(width, expressions), tolerance);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn integers_and_bools_agree_exactly() {
    compare_all(&list(EXACT), &[1, 2, 3, 4], None);
}

#[test]
#[ignore = "needs lavapipe"]
fn floats_agree() {
    // WGSL allows sin and cos an error of 2^-11, and lavapipe uses much of that in asin and acos.
    compare_all(&list(CLOSE), &[1, 2, 3, 4], Some(5e-4));
}

#[test]
#[ignore = "needs lavapipe"]
fn matrices_agree() {
    compare_all(&matrix_expressions(), &[1], Some(1e-6));
}

/// These four have no name in WGSL, so they take the place of others in the module.
#[test]
#[ignore = "needs lavapipe"]
fn functions_that_only_glsl_and_hlsl_have_agree() {
    let expressions = list(
        "dot(transpose(mat2x2f(f4.xy, g4.xy) + mat2x2f(20, 0, 0, 20)) * h4.xy, e4.xy);
        dot(transpose(mat3x3f(f4.xyz, g4.xyz, h4.xyz) + mat3x3f(30, 0, 0, 0, 30, 0, 0, 0, 30)) * e4.xyz, f4.xyz);
        dot(transpose(mat4x4f(f4 + vec4f(40, 0, 0, 0), g4 + vec4f(0, 40, 0, 0), h4 + vec4f(0, 0, 40, 0), e4 + vec4f(0, 0, 0, 40))) * e4, f4);
        dot((mat3x3f(f4.xyz, g4.xyz, h4.xyz) * 1.0) * e4.xyz, h4.xyz);
        f32(bitcast<f32>(u | 0x7f000000u) < 0.0); f32(bitcast<f32>(u & 0xff800000u) <= 0.0)",
    );
    let mut module = parse(1, &expressions);
    let arena = &mut module.entry_points[0].function.expressions;
    let (before, mut replaced) = (arena.clone(), 0);
    for (_, expression) in arena.iter_mut() {
        use naga::{BinaryOperator as B, RelationalFunction as R};
        let math = |fun, arg, arg1| Expression::Math { fun, arg, arg1, arg2: None, arg3: None };
        *expression = match *expression {
            Expression::Math { fun: MathFunction::Transpose, arg, .. } => {
                math(MathFunction::Inverse, arg, None)
            }
            Expression::Binary { op: B::Less, left, .. } => {
                Expression::Relational { fun: R::IsNan, argument: left }
            }
            Expression::Binary { op: B::LessEqual, left, .. } => {
                Expression::Relational { fun: R::IsInf, argument: left }
            }
            Expression::Binary { op: B::Multiply, left, .. } => match &before[left] {
                Expression::Compose { components, .. } => {
                    math(MathFunction::Outer, components[0], Some(components[1]))
                }
                _ => continue,
            },
            _ => continue,
        };
        replaced += 1;
    }
    assert_eq!(replaced, 6);
    compare(&[Gpu::simulator(), Gpu::lavapipe()], 1, &expressions, &module, Some(1e-4));
}

#[test]
fn the_lists_have_every_function_and_operator() {
    let module = parse(1, &[list(EXACT), list(CLOSE), matrix_expressions()].concat());
    let (mut functions, mut operators) = (BTreeSet::new(), BTreeSet::new());
    for (_, expression) in module.entry_points[0].function.expressions.iter() {
        match *expression {
            Expression::Math { fun, .. } => functions.insert(fun as usize),
            Expression::Binary { op, .. } => operators.insert(op as usize),
            _ => false,
        };
    }
    functions.extend([MathFunction::Outer, MathFunction::Inverse].map(|fun| fun as usize));
    assert_eq!(functions, (0..=MathFunction::Unpack4xU8 as usize).collect());
    // naga turns `&&` and `||` into branches.
    operators.extend(
        [naga::BinaryOperator::LogicalAnd, naga::BinaryOperator::LogicalOr].map(|op| op as usize),
    );
    assert_eq!(operators, (0..=naga::BinaryOperator::ShiftRight as usize).collect());
}

#[test]
fn corner_cases_are_those_of_the_specification() {
    let cases = [
        ("7u / zero", 7),
        ("7u % zero", 0),
        ("u32(i32(1u << (31u + zero)) / (i32(zero) - 1))", 1 << 31),
        ("1u << (33u + zero)", 2),
        ("u32(round(2.5 + f32(zero)))", 2),
        ("u32(1e20 + f32(zero))", 4_294_967_040),
        ("u32(i32(1e20 + f32(zero)))", 2_147_483_520),
        ("u32(f32(zero) - 3.0)", 0),
        ("u32(extractBits(-16, 4u + zero, 40u + zero))", u32::MAX),
        ("u32(frexp(f32(zero)).exp)", 0),
        ("u32(ldexp(0x1p-120 + f32(zero), 123))", 8),
        ("firstLeadingBit(zero)", u32::MAX),
    ];
    let stores = cases.iter().enumerate().map(|(i, (text, _))| format!("y[{i}] = {text};"));
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> y: array<u32>;
        @compute @workgroup_size(1) fn main() {{ let zero = y[0]; {} }}",
        stores.collect::<String>()
    );
    assert_eq!(Gpu::simulator().run(&source, 1, &[&cases.map(|_| 0)]).0, cases.map(|case| case.1));
}
