//! One 32-bit number of a buffer or texture.

use std::fmt;

use gpu_shader::naga::ScalarKind;

/// The relative difference within which two floats count as one result. Sums depend on their
/// order, and a GPU's `sin` and `cos` are good to only 0.0005.
const CLOSE: f32 = 0.001;

/// A word, and the type that the shader gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Its type.
    pub kind: ScalarKind,
    /// Its bits.
    pub word: u32,
}

impl Value {
    /// `number` as a `kind`, or what it would have to be.
    pub(crate) fn new(number: f64, kind: ScalarKind) -> Result<Self, &'static str> {
        let whole = |low: f64, high: f64| number.fract() == 0.0 && (low..=high).contains(&number);
        let word = match kind {
            ScalarKind::Uint if whole(0.0, u32::MAX.into()) => number as u32,
            ScalarKind::Uint => return Err("a whole number from 0 to 4294967295"),
            ScalarKind::Sint if whole(i32::MIN.into(), i32::MAX.into()) => number as i32 as u32,
            ScalarKind::Sint => return Err("a whole number from -2147483648 to 2147483647"),
            ScalarKind::Bool if whole(0.0, 1.0) => number as u32,
            ScalarKind::Bool => return Err("true or false"),
            _ if number.is_finite() && (number as f32).is_infinite() => {
                return Err("a 32-bit float, which ends at 3.4e38");
            }
            _ => (number as f32).to_bits(),
        };
        Ok(Self { kind, word })
    }

    /// The number that it stands for.
    pub fn number(self) -> f64 {
        match self.kind {
            ScalarKind::Float => f32::from_bits(self.word).into(),
            ScalarKind::Sint => (self.word as i32).into(),
            _ => self.word.into(),
        }
    }

    /// Whether two runs gave the same result. Floats may differ by `slack`, and by rounding.
    pub(crate) fn is_like(self, other: Self, slack: f32) -> bool {
        let [a, b] = [self.word, other.word].map(f32::from_bits);
        let close = || (a - b).abs() <= slack + CLOSE * a.abs().min(b.abs()).max(1.0);
        self == other || (self.kind == ScalarKind::Float && ((a.is_nan() && b.is_nan()) || close()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ScalarKind::Float => {
                formatter.write_str(&checker::case::print_float(f32::from_bits(self.word)))
            }
            _ => write!(formatter, "{}", self.number()),
        }
    }
}
