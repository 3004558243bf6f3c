//! The matrices that both layer norm tasks are tested on.
//!
//! A right kernel's mean may be a few ULP off, and that error reaches the result multiplied by the
//! scale and by the weight or `dy`. Where the mean or the scale is large, the weight or `dy` is
//! therefore small enough for that error to stay within the tolerance.

use course_core::{Case, Rng};

use crate::statistics::USUAL_EPSILON;

/// The weights of the first case.
pub(crate) const FIRST_WEIGHT: [f32; 5] = [2.0, 2.0, 1.0, 4.0, 2.0];

/// The input `x`, with its parameters.
pub(crate) struct Rows {
    pub x: Vec<f32>,
    pub cols: u32,
    pub epsilon: f32,
    /// The largest weight that is fair in the forward pass.
    pub largest_weight: f32,
    /// The largest `dy` that is fair in the backward pass.
    pub largest_dy: f32,
    about: Option<&'static str>,
}

impl Rows {
    fn new(x: Vec<f32>, cols: u32) -> Self {
        Self { x, cols, epsilon: USUAL_EPSILON, largest_weight: 2.0, largest_dy: 1.0, about: None }
    }

    /// The means are 5 and 60, and the standard deviations are 2 and 20.
    pub fn first() -> Self {
        Self::new(vec![2.0, 4.0, 5.0, 6.0, 8.0, 90.0, 30.0, 70.0, 50.0, 60.0], 5)
    }

    /// The mean of the squares rounds to the square of the mean. The sum is exact, so the mean has
    /// only the error of one division, which WGSL limits to 2.5 ULP.
    pub fn close_pair() -> Self {
        Self { about: Some("a large mean"), ..Self::new(vec![9999.0, 10_001.0], 2) }
    }

    /// Each row has a mean and a spread of its own.
    pub fn random(rng: &mut Rng, [rows, cols]: [u32; 2]) -> Self {
        let mut x = Vec::with_capacity(rows as usize * cols as usize);
        for _ in 0..rows {
            let (centre, spread) = (rng.float(-1.5..=1.5), rng.float(1.5..=3.0));
            x.extend(rng.floats(cols, centre - spread..=centre + spread));
        }
        Self::new(x, cols)
    }

    /// The inputs that follow the two fixed ones.
    pub fn others(rng: &mut Rng) -> Vec<Self> {
        let constant = [vec![0.09375; 7], vec![0.0; 7], vec![-0.046875; 7]].concat();
        let small = rng.floats(2 * 19, -0.005..=0.005);
        let mut all = vec![
            Self { about: Some("constant rows"), largest_dy: 0.01, ..Self::new(constant, 7) },
            Self {
                about: Some("a variance near epsilon"),
                largest_dy: 0.01,
                ..Self::new(small, 19)
            },
            Self { epsilon: 0.5, ..Self::random(rng, [3, 1]) },
            Self { epsilon: 0.25, ..Self::random(rng, [37, 21]) },
        ];
        // The last is longer than workgroup memory holds.
        for cols in [255, 256, 257, rng.ragged(600..=1000), rng.ragged(4200..=4500)] {
            all.push(Self::random(rng, [2, cols]));
        }
        all.push(Self::far_from_zero(rng));
        all
    }

    /// Quarters, whose sum is exact in any order. The variance is near 1.5, but the squares are so
    /// large that the difference of two of them is a whole number.
    fn far_from_zero(rng: &mut Rng) -> Self {
        let (cols, mut x) = (rng.ragged(900..=1000), Vec::new());
        for centre in [4000.0, -3500.0, 3000.0] {
            x.extend(rng.multiples(cols, -8..=8, 0.25).iter().map(|step| centre + step));
        }
        let about = Some("a large mean and a small variance");
        Self { about, largest_weight: 0.03, largest_dy: 0.01, ..Self::new(x, cols) }
    }

    pub fn count(&self) -> u32 {
        self.x.len() as u32 / self.cols
    }

    /// Whether its case describes the known mistakes. In the largest inputs that would be slow, and
    /// what cancellation gives would depend on the order of the sum.
    pub fn describes_mistakes(&self) -> bool {
        self.x.len() <= 2000
    }

    /// A case with the parameters and `x`.
    pub fn case(&self) -> Case {
        let case = Case { about: self.about.map(String::from), ..Case::new() };
        let case = case.param("rows", self.count()).param("cols", self.cols);
        case.param("epsilon", self.epsilon).input("x", &self.x).width(self.cols)
    }
}
