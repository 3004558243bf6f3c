//! The hints and cases of `wide-loads`.

use std::hint::black_box;
use std::ops::Range;

use course_core::{Case, Code, Counter, Exercise, Measure, Mistake, Rng, Step, Workload};

pub(crate) fn exercise() -> Exercise {
    let task = "Subtract `rate * g[i]` from `w[i]` for each i below n, and leave the rest of `w` as \
                it is. The dispatch has an invocation for each four elements. From n = 1000 on, you \
                may make at most 7 * n / 8 storage loads and at most 5 * n / 8 memory transactions. \
                One invocation may make at most 64 storage accesses.";
    Exercise::new("wide-loads", task, cases)
        .hints(&[
            "Declare both buffers as `array<vec4f>`. `w[id.x]` is then the four elements from `4u * \
             id.x` on, and the invocation has work to do if the first of them is below n.",
            "In the last vector, only some components may change. `4u * id.x + vec4u(0u, 1u, 2u, \
             3u)` gives the four indices. Compare that with `vec4u(params.n)` to get a mask.",
            "Load `let old = w[id.x];`, and store `select(old, old - params.rate * g[id.x], mask)` \
             in `w[id.x]`. That is two loads and one store.",
        ])
        .advice(
            Code::OutOfBounds,
            "An index into an `array<vec4f>` counts vectors, but n counts floats. Vector q starts \
             at element 4 * q.",
        )
        .advice(
            Code::DataRace,
            "Let one invocation write all that changes in a vector, also in the last one.",
        )
        .sized(workload)
}

const ONE_FLOAT: Mistake = Mistake {
    name: "each invocation updates only one float",
    fix: "The dispatch has one invocation for each four elements. Declare both buffers as \
          `array<vec4f>`, and update the whole vector `w[id.x]`.",
};
const EVERY_FOURTH: Mistake = Mistake {
    name: "only every fourth vector is updated",
    fix: "An index into an `array<vec4f>` counts vectors, so use `w[id.x]`. Multiply by 4 only to \
          compare with n.",
};
const NO_TAIL: Mistake = Mistake {
    name: "the last, partial vector is left out",
    fix: "A vector has work in it whenever its first element is below n, even if its last one is \
          not. If your guard uses `n / 4`, note that it rounds down.",
};
const LAST_WHOLE: Mistake = Mistake {
    name: "the last vector is left out when it is whole",
    fix: "When n is a multiple of 4, `n % 4` is 0, but all four components of the last vector \
          count. Compare each component's own index with n.",
};
const NO_MASK: Mistake = Mistake {
    name: "the whole of the last vector is updated",
    fix: "The elements from n on belong to other data. Keep their old values, with `select` and a \
          mask of the components whose index is below n.",
};
const ONE_TOO_MANY: Mistake = Mistake {
    name: "element n is updated too",
    fix: "The last element to update is n - 1. Compare each index with `<`.",
};
const CLEARS: Mistake = Mistake {
    name: "the rest of the last vector is set to zero",
    fix: "A store writes all four components. Give those from n on the values that they had.",
};
const REVERSED: Mistake = Mistake {
    name: "the mask chooses the wrong components",
    fix: "`select` takes the value for false first: `select(old, updated, index < n)`.",
};
const NARROW: Mistake = Mistake {
    name: "there are too many load instructions",
    fix: "Declare both buffers as `array<vec4f>`, and load each whole vector once, into a `let`. \
          `w[q].x` loads only one float, and so does each element of an `array<f32>`.",
};
const SCATTERED: Mistake = Mistake {
    name: "the accesses use only a part of each sector",
    fix: "Use workgroups of 32 or more, let neighbouring invocations take neighbouring vectors, \
          and store each vector whole. Four stores of one component move a sector four times.",
};

/// One step of gradient descent on the first `n` of some weights.
struct Update {
    n: usize,
    rate: f32,
    w: Vec<f32>,
    g: Vec<f32>,
}

impl Update {
    /// Buffers that reach to the end of the last vector, and `spare` vectors further.
    fn random(rng: &mut Rng, n: u32, spare: u32) -> Self {
        let len = n.next_multiple_of(4) + 4 * spare;
        let (rate, w) = (rng.float(0.25..=1.0), rng.floats(len, -4.0..=4.0));
        // No gradient is near 0, so an element that is wrongly updated or skipped always shows.
        let mut g = rng.floats(len, -2.0..=2.0);
        g.iter_mut().for_each(|g| *g += g.signum());
        Self { n: n as usize, rate, w, g }
    }

    /// The weights after those in `range` are updated.
    fn after(&self, range: Range<usize>) -> Vec<f32> {
        let mut w = self.w.clone();
        for i in range {
            w[i] = (f64::from(w[i]) - f64::from(self.rate) * f64::from(self.g[i])) as f32;
        }
        w
    }

    fn plain_case(&self, grid: fn([u32; 1]) -> Step) -> Case {
        let n = self.n as u32;
        let case = Case::new().param("n", n).param("rate", self.rate).input("g", &self.g);
        case.in_place("w", &self.w, &self.after(0..self.n)).step(grid([n.div_ceil(4)]))
    }

    fn case(&self, grid: fn([u32; 1]) -> Step) -> Case {
        let (n, end) = (self.n, self.n.next_multiple_of(4));
        let mut cleared = self.after(0..n);
        cleared[n..end].fill(0.0);
        let mut fourths = self.after(0..n);
        (0..n).filter(|i| i % 16 >= 4).for_each(|i| fourths[i] = self.w[i]);
        let mut case = (self.plain_case(grid))
            .mistake(EVERY_FOURTH, &fourths)
            .mistake(NO_TAIL, &self.after(0..n / 4 * 4))
            .mistake(LAST_WHOLE, &self.after(0..if n == end { n - 4 } else { n }))
            .mistake(NO_MASK, &self.after(0..end))
            .mistake(ONE_TOO_MANY, &self.after(0..end.min(n + 1)))
            .mistake(CLEARS, &cleared)
            .mistake(REVERSED, &self.after(n..end))
            .most_accesses(64);
        for size in [32, 64, 128, 256] {
            let invocations = case.steps[0].grid.groups([size, 1, 1])[0] * size;
            case = case.mistake(ONE_FLOAT, &self.after(0..n.min(invocations as usize)));
        }
        if n < 1000 {
            return case;
        }
        // Room for loading `w` twice. Vectors of two take n loads, and single floats 2 n.
        let case = case.budget(Measure::StorageLoads, (7 * n as u32).div_ceil(8), NARROW);
        case.budget(Counter::Transactions, (5 * n as u32).div_ceil(8), SCATTERED)
    }
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    let (w, g) = (vec![10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0], vec![2.0; 8]);
    let mut cases = vec![Update { n: 6, rate: 0.5, w, g }.case(Step::cover)];
    for (n, spare) in [(1, 0), (3, 0), (4, 0), (8, 2), (13, 2), (1000, 0)] {
        cases.push(Update::random(rng, n, spare).case(Step::cover));
    }
    let n = rng.ragged(2049..=2303);
    cases.push(Update::random(rng, n, 0).case(Step::overshoot));
    cases
}

fn workload(rng: &mut Rng, n: u32) -> Workload {
    let update = Update::random(rng, n, 0);
    let case = update.plain_case(Step::cover);
    let Update { n, rate, mut w, g } = update;
    let cpu = move || black_box(&mut w[..n]).iter_mut().zip(&g).for_each(|(w, g)| *w -= rate * g);
    Workload { case, cpu: Box::new(cpu), flops: None }
}
