//! The figures of lesson 28, and the numbers that its page quotes.

use checker::{Case, Counter, Half, Rng};

use crate::figures::svg::{Svg, colour};
use crate::figures::trace::Setup;
use crate::figures::{assert_drawn, keep};
use crate::support::{CHECKER, exercise};
use crate::worked_values::{first_trial, output, size_param, trials, wanted, wanted_floats};

const WORD: u32 = 0x6403_8132;

#[test]
fn a_word_holds_four_weights() {
    let setup = Setup::new("lessons/28-low-precision/bytes.wgsl", &[]).uints("word", [WORD]);
    let setup = setup.uints("without_sign", [0; 4]).uints("with_sign", [0; 4]);
    let trace =
        keep(setup.pass("main", [1, 1], &[]).trace(), |it| it.writes && it.array == "without_sign");
    let mut svg = Svg::default();
    svg.text([12, 49], "left", "the word");
    svg.text([12, 149], "left", "without sign");
    svg.text([12, 209], "left", "with sign");
    for access in &trace {
        let (b, byte) = (access.index, access.value.parse::<u8>().unwrap());
        let (from, to, class) = (132 + 84 * (3 - b), 132 + 84 * b, colour(b as u32));
        svg.text([from + 42, 22], "small", &format!("bits {} to {}", 8 * b + 7, 8 * b));
        svg.cell([from, 30], [84, 28], class, &format!("0x{byte:02X}"));
        svg.arrow([from + 42, 58], [to + 42, 130]);
        svg.cell([to, 130], [84, 28], class, &access.value);
        svg.arrow([to + 42, 158], [to + 42, 190]);
        svg.cell([to, 190], [84, 28], class, &byte.cast_signed().to_string().replace('-', "−"));
        svg.text([to + 42, 234], "small", &format!("column {b}"));
    }
    assert_drawn("28-low-precision/bytes.svg", svg);
}

#[test]
fn tiles_at_an_edge_are_filled_with_zeros() {
    // A trace counts words, so the sizes are even, and both halves of each word are 1.
    let ones = [0x3c00_3c00; 200];
    let setup = Setup::new("solutions/28-low-precision/matmul-units.wgsl", &[]);
    let setup = setup.uints("a", ones).uints("b", ones).floats("c", [0; 400]);
    let trace = setup.pass("main", [1, 2], &[20; 3]).trace();
    // The second round of the lower left workgroup, and what follows it.
    let trace = keep(trace, |it| it.who.group == [0, 1, 0] && it.stage.1 >= 2);
    let mut svg = Svg::default();
    for (class, name, in_word, x) in [(0, "a", 2, 14), (1, "b", 2, 170), (2, "c", 1, 326)] {
        let tile = format!("tile_{name}");
        for (array, [x, y], side) in [(name, [x, 32], 20), (&tile, [x + 14, 238], 16)] {
            svg.text([x + 7 * side / 2, y - 9], "", array);
            svg.rect([x, y], [7 * side; 2], "");
            for at in 0..side * side {
                let access = trace.iter().find(|it| it.array == array && it.index == at / in_word);
                if access.is_some_and(|it| it.value != "0") {
                    svg.rect([x + at % side * 7, y + at / side * 7], [7; 2], colour(class));
                }
            }
        }
        let (from, to) = if name == "c" { (210, 180) } else { (180, 210) };
        svg.arrow([x + 70, from], [x + 70, to]);
    }
    svg.text([162, 299], "", "×");
    svg.arrow([302, 294], [334, 294]);
    svg.text([240, 372], "small", "The part of a tile that has no colour is zeros.");
    assert_drawn("28-low-precision/edge.svg", svg);
}

#[test]
fn the_halves_on_the_page() {
    let rounded = [0.1, 2049.0, 2051.0, 65519.0, 65520.0].map(|it| f64::from(Half::new(it).get()));
    assert_eq!(rounded, [819.0 / 8192.0, 2048.0, 2052.0, 65504.0, f64::INFINITY]);
    assert_eq!(output::<f32>(&first_trial("matvec-half"), "y"), [7.0, 4.0]);
    assert_eq!(output::<f32>(&first_trial("matmul-units"), "c")[..4], [4.0, 5.0, 4.0, 14.0]);
    assert_eq!((0..32).map(|i| i * 16 * i).sum::<u32>(), 166_656);
}

#[test]
fn the_quantised_row_on_the_page() {
    let (row, x) = ([0.5, -1.27, 0.034, 1.0, -0.016], [2.0, 1.0, 4.0, 1.0, 3.0]);
    let bytes = row.map(|weight: f64| (weight / (1.27 / 127.0)).round() as i8);
    assert_eq!(bytes, [50, -127, 3, 100, -2]);
    let trial = first_trial("matvec-int8");
    let words = wanted::<u32>(&trial.case, "weights");
    let stored = words.iter().flat_map(|word| word.to_le_bytes()).map(u8::cast_signed);
    assert!(words[0] == WORD && stored.take(5).eq(bytes));
    let exact: f64 = row.iter().zip(x).map(|(weight, x)| weight * x).sum();
    let y = output::<f32>(&trial, "y");
    assert!((exact - 0.818).abs() < 1e-9 && (y[0] - 0.79).abs() < 1e-6 && y[1] == 17.5);
}

/// The numbers of a buffer of halves, by the definition of the format.
fn halves(case: &Case, name: &str) -> Vec<f64> {
    let value = |half: Half| {
        let bits = i32::from(half.to_bits());
        let (sign, exponent, fraction) = (1 - 2 * (bits >> 15), bits >> 10 & 31, bits & 1023);
        assert!(exponent > 0 || fraction == 0, "a GPU may flush a subnormal number");
        f64::from(sign * (1024 * exponent.signum() + fraction)) * 2_f64.powi(exponent - 25)
    };
    wanted(case, name).into_iter().map(value).collect()
}

/// Holds `result` to the product, and each sum to the tolerance in any order of addition.
fn assert_is_product(case: &Case, left: &[f64], right: &[f64], k: usize, result: &str) {
    let n = right.len() / k;
    for (index, got) in wanted_floats(case, result).into_iter().enumerate() {
        let term = |i| left[index / n * k + i] * right[i * n + index % n];
        let terms: Vec<f64> = (0..k).map(term).collect();
        assert!((terms.iter().sum::<f64>() - got).abs() < 2e-6, "{}", case.describe());
        // No partial sum is larger than this. It is exact if it is a small multiple of a unit.
        let size: f64 = terms.iter().map(|term| term.abs()).sum();
        let unit = 2_f64.powi(size.log2().ceil() as i32 - 24);
        let is_exact = size == 0.0 || terms.iter().all(|term| term % unit == 0.0);
        let worst_error = 2.0 * (k + 1) as f64 * unit;
        assert!(is_exact || worst_error < 0.00005, "{}", case.describe());
    }
}

/// The cases of an exercise, and its workloads of two sizes, which must have the given shapes.
fn each_case(id: &str, shapes: [&[(&str, usize)]; 2], check: impl Fn(&Case)) {
    CHECKER.cases(exercise(id)).iter().for_each(|case| check(case));
    for (elements, shape) in [1001, 13_000].into_iter().zip(shapes) {
        let case = exercise(id).sized.unwrap()(&mut Rng::new(1), elements).case;
        assert!(shape.iter().all(|&(name, size)| size_param(&case, name) == size), "{id}");
        check(&case);
    }
}

#[test]
fn the_references_agree_with_plain_products() {
    let rows: [&[_]; 2] = [&[("rows", 1), ("cols", 1001)], &[("rows", 3), ("cols", 4096)]];
    each_case("matvec-half", rows, |case| {
        let (weights, x) = (halves(case, "weights"), halves(case, "x"));
        assert_is_product(case, &weights, &x, x.len(), "y");
    });
    each_case("matvec-int8", rows, |case| {
        let (words, scales) = (wanted::<u32>(case, "weights"), wanted_floats(case, "scales"));
        let cols = size_param(case, "cols");
        let weight = |i: usize| {
            let (row, col) = (i / cols, i % cols);
            let byte = words[row * cols.div_ceil(4) + col / 4] / 256_u32.pow(col as u32 % 4) % 256;
            (f64::from(byte) - if byte < 128 { 0.0 } else { 256.0 }) * scales[row]
        };
        let weights: Vec<_> = (0..scales.len() * cols).map(weight).collect();
        assert_is_product(case, &weights, &wanted_floats(case, "x"), cols, "y");
    });
    let squares = [31, 114].map(|side| ["m", "k", "n"].map(|name| (name, side)));
    each_case("matmul-units", [&squares[0], &squares[1]], |case| {
        assert_is_product(case, &halves(case, "a"), &halves(case, "b"), size_param(case, "k"), "c");
    });
}

#[test]
fn the_solutions_are_far_inside_their_budgets() {
    for (id, most) in [("matvec-half", 40), ("matvec-int8", 40), ("matmul-units", 72)] {
        for trial in trials(id).iter().filter(|trial| !trial.case.budgets.is_empty()) {
            assert!(trial.cost(Counter::BusiestAccesses) <= most, "{}", trial.case.describe());
        }
    }
}
