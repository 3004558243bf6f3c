//! The CPU's matrix product, for the lessons that compute one.

use std::hint::black_box;

use super::{Case, Rng};
use crate::Workload;
use crate::sizing::on_all_cores;

/// The two factors of a matrix product, both row after row.
pub struct Product {
    /// The rows of `a`.
    pub m: u32,
    /// The columns of `a`, and the rows of `b`.
    pub k: u32,
    /// The columns of `b`.
    pub n: u32,
    /// The left factor.
    pub a: Vec<f32>,
    /// The right factor.
    pub b: Vec<f32>,
}

impl Product {
    /// Random quarters, whose products add exactly in any order.
    pub fn quarters(rng: &mut Rng, [m, k, n]: [u32; 3]) -> Self {
        let mut quarters = |count| rng.multiples(count, -8..=8, 0.25);
        Self { m, k, n, a: quarters(m * k), b: quarters(k * n) }
    }

    /// Fills `c` with rows of the product, from row `first` on. Its sums are in `f32`.
    pub fn rows_into(&self, c: &mut [f32], first: usize) {
        let (k, n) = (self.k as usize, self.n as usize);
        // Adding whole rows of `b` goes through memory in order, as a CPU likes.
        for (c_row, a_row) in c.chunks_mut(n).zip(self.a.chunks(k).skip(first)) {
            c_row.fill(0.0);
            for (a, b_row) in a_row.iter().zip(self.b.chunks(n)) {
                c_row.iter_mut().zip(b_row).for_each(|(c, b)| *c += a * b);
            }
        }
    }

    /// A case with the parameters `m`, `k` and `n`, the inputs `a` and `b`, and the output `c`.
    pub fn case(&self, c: &[f32]) -> Case {
        let &Self { m, k, n, .. } = self;
        let case = Case::new().param("m", m).param("k", k).param("n", n);
        case.input("a", &self.a).width(k).input("b", &self.b).width(n).output("c", c).width(n)
    }

    /// A square product with about this many elements in its result. The factors are small whole
    /// numbers, so it is exact. `case` is given the product and that result.
    pub fn workload(rng: &mut Rng, elements: u32, case: fn(&Self, &[f32]) -> Case) -> Workload {
        let n = elements.isqrt();
        let (a, b) = (rng.whole_floats(n * n, -2..=2), rng.whole_floats(n * n, -2..=2));
        let product = Self { m: n, k: n, n, a, b };
        let mut c = on_all_cores(n as usize, n as usize, &|c, first| product.rows_into(c, first));
        let case = case(&product, &c);
        let cpu = move || product.rows_into(black_box(&mut c), 0);
        Workload { case, cpu: Box::new(cpu), flops: Some(2 * u64::from(n).pow(3)) }
    }
}
