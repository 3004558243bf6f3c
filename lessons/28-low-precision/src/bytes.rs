//! The cases of `matvec-int8`.

use std::hint::black_box;

use course_core::sizing::long_rows;
use course_core::{Case, Mistake, Rng, Workload};

use crate::rows;

const UNSIGNED: Mistake = Mistake {
    name: "the bytes are read without their sign",
    fix: "A byte of 128 or more stands for a negative weight. Convert the word to `i32` first, as \
          in `extractBits(i32(word), 8u * b, 8u)`, or use `unpack4xI8`.",
};
const NOT_TWOS_COMPLEMENT: Mistake = Mistake {
    name: "the sign is restored by the wrong rule",
    fix: "The bytes are in two's complement. A byte below 128 is the weight itself, and a byte of \
          128 or more is the weight plus 256.",
};
const LOWEST_BYTE: Mistake = Mistake {
    name: "the byte 0x80 is not read as -128",
    fix: "A weight may be -128. A test for a negative byte must include 128 itself, and \
          `unpack4x8snorm` cannot be used, since it takes -128 as -127.",
};
const HIGH_FIRST: Mistake = Mistake {
    name: "the bytes of a word are read in reverse order",
    fix: "The first column of a word is in its lowest 8 bits. Byte `b` starts at bit `8 * b`.",
};
const WHOLE_WORDS: Mistake = Mistake {
    name: "the number of words in a row is rounded down",
    fix: "`cols` may not be a multiple of 4. A row has `(cols + 3) / 4` words. Use that both for \
          the start of the row and for the end of the loop.",
};
const NO_GAPS: Mistake = Mistake {
    name: "the spare bytes between rows are not skipped",
    fix: "Each row starts a new word, so its first word is `row * ((cols + 3) / 4)`.",
};
const SPARE_BYTES: Mistake = Mistake {
    name: "the spare bytes of a row are used as weights",
    fix: "The bytes after a row's last column may hold any number. Skip each byte whose column is \
          not below `cols`.",
};
const NO_SCALE: Mistake = Mistake {
    name: "the sum is not multiplied by its row's scale",
    fix: "A byte stands for itself times `scales[row]`. Multiply the row's sum by that scale, once.",
};
const SCALED_TWICE: Mistake = Mistake {
    name: "the scale is applied twice",
    fix: "Multiply either each product or the row's sum by `scales[row]`, but not both.",
};

/// Reads a byte as a weight.
type Decode = fn(u8) -> i32;

const SIGNED: Decode = |byte| byte.cast_signed().into();

/// The inputs. Each row of `words` starts a new word.
struct Layer {
    words: Vec<u32>,
    scales: Vec<f32>,
    x: Vec<f32>,
}

impl Layer {
    /// Any bytes, the spare ones too. `x` is in quarters and the scales are powers of two, so the
    /// sums are exact in any order, whether the scale comes first or last.
    fn random(rng: &mut Rng, [rows, cols]: [u32; 2]) -> Self {
        let words = rng.uints(rows * cols.div_ceil(4), 0..=u32::MAX);
        let scales = rng.uints(rows, 2..=7).iter().map(|bits| 1.0 / (1 << bits) as f32).collect();
        Self { words, scales, x: rng.multiples(cols, -8..=8, 0.25) }
    }

    fn product_into(&self, y: &mut [f32]) {
        let rows = self.words.chunks(self.x.len().div_ceil(4));
        for ((y, words), &scale) in y.iter_mut().zip(rows).zip(&self.scales) {
            let mut sums = [0.0; 4];
            for (word, x) in words.iter().zip(self.x.chunks(4)) {
                for ((sum, byte), &x) in sums.iter_mut().zip(word.to_le_bytes()).zip(x) {
                    *sum += f64::from(byte.cast_signed()) * f64::from(x);
                }
            }
            *y = (sums.iter().sum::<f64>() * f64::from(scale)) as f32;
        }
    }

    fn plain_case(&self) -> Case {
        let mut y = vec![0.0; self.scales.len()];
        self.product_into(&mut y);
        let case = rows::begin(y.len(), self.x.len()).input("weights", &self.words);
        let case = case.width(self.x.len().div_ceil(4) as u32).input("scales", &self.scales);
        case.input("x", &self.x).output("y", &y)
    }

    /// The product of column `col` of `row`, if its byte is number `at` of the whole matrix.
    fn term(&self, row: usize, col: usize, at: usize, decode: Decode) -> f32 {
        let byte = self.words[at / 4].to_le_bytes()[at % 4];
        decode(byte) as f32 * self.scales[row] * self.x[col.min(self.x.len() - 1)]
    }

    fn case(&self) -> Case {
        let (rows, cols, mut case) = (self.scales.len(), self.x.len(), self.plain_case());
        let (up, down) = (cols.next_multiple_of(4), cols / 4 * 4);
        // The columns that a kernel adds, and the bytes that it takes a row to have.
        let read = |added, stride: usize, decode| {
            rows::sums(rows, added, &|row, col| self.term(row, col, row * stride + col, decode))
        };
        let decodings: [(Mistake, Decode); 6] = [
            (UNSIGNED, i32::from),
            (NOT_TWOS_COMPLEMENT, |byte| i32::from(byte) - 128),
            (NOT_TWOS_COMPLEMENT, |byte| SIGNED(byte) + i32::from(byte >> 7)),
            (NOT_TWOS_COMPLEMENT, |byte| i32::from(byte & 127) * SIGNED(byte).signum()),
            (LOWEST_BYTE, |byte| SIGNED(byte).max(-127)),
            (LOWEST_BYTE, |byte| if byte == 128 { 128 } else { SIGNED(byte) }),
        ];
        for (mistake, decode) in decodings {
            case = case.mistake(mistake, &read(cols, up, decode));
        }
        let right = |row: usize, col: usize| self.term(row, col, row * up + col, SIGNED);
        let reversed = |row, col| self.term(row, col, (row * up + col) ^ 3, SIGNED);
        let first_scale = self.scales[0];
        let scaled_by = |scale: &dyn Fn(f32) -> f32| {
            let term = |row, col| right(row, col) / self.scales[row] * scale(self.scales[row]);
            rows::sums(rows, cols, &term)
        };
        let from_word = |row, col| self.term(row, col, row * cols / 4 * 4 + col, SIGNED);
        case = case
            .mistake(HIGH_FIRST, &rows::sums(rows, cols, &reversed))
            .mistake(WHOLE_WORDS, &read(down, down, SIGNED))
            .mistake(WHOLE_WORDS, &read(down, up, SIGNED))
            .mistake(WHOLE_WORDS, &read(cols, down, SIGNED))
            .mistake(NO_GAPS, &read(cols, cols, SIGNED))
            .mistake(NO_GAPS, &rows::sums(rows, cols, &from_word))
            .mistake(SPARE_BYTES, &read(up, up, SIGNED))
            .mistake(NO_SCALE, &scaled_by(&|_| 1.0))
            .mistake(NO_SCALE, &scaled_by(&|scale| 1.0 / scale))
            .mistake(NO_SCALE, &scaled_by(&|_| first_scale))
            .mistake(SCALED_TWICE, &scaled_by(&|scale| scale * scale));
        rows::finish(case, [rows, cols, 4], &right)
    }
}

pub(crate) fn cases(rng: &mut Rng) -> Vec<Case> {
    let words = vec![0x6403_8132, 0x0909_09fe, 0x0403_0201, 0x0909_0905];
    let first = Layer { words, scales: vec![0.01, 0.5], x: vec![2.0, 1.0, 4.0, 1.0, 3.0] };
    // The two ends of the range, in each place of a word.
    let words = vec![0x7f80_7f80, 0x807f_807f, 0x8080_8080, 0x00ff_00ff];
    let ends = Layer { words, scales: vec![1.0; 4], x: vec![1.0, 2.0, 4.0, 8.0] };
    let mut cases = vec![first.case(), ends.case().about("weights of -128 and 127")];
    for shape in rows::shapes(rng) {
        cases.push(Layer::random(rng, shape).case());
    }
    // Numbers that need all 32 bits. The sums are so short that they round by less than 0.00001.
    let (scales, x) = (rng.floats(8, 0.005..=0.01), rng.floats(7, -2.0..=2.0));
    cases.push(Layer { scales, x, ..Layer::random(rng, [8, 7]) }.case());
    cases
}

pub(crate) fn workload(rng: &mut Rng, elements: u32) -> Workload {
    let [rows, cols] = long_rows(elements);
    let layer = Layer { x: rng.whole_floats(cols, -2..=2), ..Layer::random(rng, [rows, cols]) };
    let (case, mut y) = (layer.plain_case(), vec![0.0; rows as usize]);
    Workload { case, cpu: Box::new(move || layer.product_into(black_box(&mut y))), flops: None }
}
