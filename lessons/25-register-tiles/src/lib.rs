//! Lesson 25: the hints and cases of `matmul-registers`.

use std::ops::Range;

use course_core::case::Product;
use course_core::{
    Case, Code, Counter, Exercise, Lesson, Measure, Method, Mistake, Rng, Step, Workload, unwritten,
};

/// The lesson.
pub fn lesson() -> Lesson {
    let task = "Compute c = a b through tiles in workgroup memory. The dispatch has an invocation \
                for each block of 4 x 4 cells of c. With m = k = n = 64, you may make at most 49152 \
                storage reads, at most 196608 reads of workgroup memory, and at most 40000 steps \
                in the busiest invocation.";
    let exercise = Exercise::new("matmul-registers", task, cases)
        .hints(&[
            "The workgroup's tile of `c` starts at row `group.y * TILE` and column `group.x * TILE`. \
             Within it, your block starts at row `4u * local.y` and column `4u * local.x`. Keep the \
             16 sums in an `array<vec4f, 4>`, which you declare before the loop over `start`.",
            "Each tile has 256 cells, and there are 64 invocations. Loop with `for (var cell = t; \
             cell < TILE * DEPTH; cell += 64u)`. In `tile_a`, that cell is in row `cell / DEPTH` and \
             column `cell % DEPTH`. In `tile_b`, divide by `TILE` instead. Store 0 for a cell that \
             is outside its matrix.",
            "For each i below `DEPTH`, read `tile_b[i][4u * local.x]` and its three neighbours into \
             one `vec4f`. Add `tile_a[4u * local.y + r][i]` times that vector to `sums[r]`, for each \
             r below 4. At the end, guard each of the 16 writes by its own row and column.",
        ])
        .advice(
            Code::OutOfBounds,
            "A tile or a block may lie partly outside its matrix, so each cell needs its own guard. \
             A row of `a` has k elements, and a row of `b` or `c` has n.",
        )
        .advice(
            Code::DataRace,
            "Each round needs one barrier after loading the tiles, and another after using them. \
             The loop that loads them must step by the number of invocations in the workgroup. \
             Blocks start 4 cells apart, and a column from n on would land in the next row of `c`.",
        )
        .advice(
            Code::WrongOutput,
            "A tile has more cells than the workgroup has invocations, so each must load several. \
             Where a tile reaches past the edge of its matrix, store 0 in it. If only the first \
             workgroup is right, add the start of the tile to the rows of `a` and the columns of `b`.",
        )
        .sized(workload);
    Lesson::new("25-register-tiles", "Register tiles", vec![exercise])
}

const ONE_CELL: Mistake = Mistake {
    name: "each invocation computes only one cell",
    fix: "The dispatch has one invocation for each 4 x 4 cells. Compute the block that starts at \
          row `4u * id.y` and column `4u * id.x`.",
};
const TRANSPOSED: Mistake = Mistake {
    name: "each block is transposed",
    fix: "The values of `a` belong to the rows of your block, and those of `b` to its columns. Use \
          the same order of indices where you add to the sums and where you store them.",
};
const DIAGONAL: Mistake = Mistake {
    name: "the two vectors are multiplied component by component",
    fix: "That gives 4 products, and a block needs all 16. For each row, multiply one value of `a` \
          by the whole vector of `b`.",
};
const LAST_ROUND: Mistake = Mistake {
    name: "only the last round is kept",
    fix: "Declare the sums before the loop over the tiles, and write them to `c` after it.",
};
const WHOLE_TILES: Mistake = Mistake {
    name: "the last, partial tile is left out",
    fix: "k may not divide evenly into tiles. Continue while `start < k`.",
};
const NO_TILES: Mistake = Mistake {
    name: "the workgroup reads too much from storage",
    fix: "Load each number once for the workgroup, into tiles in workgroup memory, and multiply \
          from there. The workgroup should compute 16 x 16 cells or more.",
};
const NO_REGISTERS: Mistake = Mistake {
    name: "each value from workgroup memory is used for too few products",
    fix: "At each position along k, read 4 values of `a` and 4 of `b` into variables, once. Then \
          compute all 16 products from those variables.",
};
const SERIAL: Mistake = Mistake {
    name: "one invocation does the work of many",
    fix: "Let every invocation load its share of the tiles, and compute its own block of 4 x 4.",
};

/// For each cell, the sum of these of its k terms.
fn sums(product: &Product, terms: Range<u32>) -> Vec<f32> {
    let (k, n) = (product.k as usize, product.n as usize);
    let mut c = vec![0.0; product.m as usize * n];
    for (c_row, a_row) in c.chunks_mut(n).zip(product.a.chunks(k)) {
        for i in terms.clone().map(|i| i as usize) {
            let (a, b_row) = (f64::from(a_row[i]), &product.b[i * n..]);
            c_row.iter_mut().zip(b_row).for_each(|(c, &b)| *c += a * f64::from(b));
        }
    }
    c.iter().map(|&sum| sum as f32).collect()
}

fn plain_case(product: &Product, c: &[f32], grid: fn([u32; 2]) -> Step) -> Case {
    product.case(c).step(grid([product.n.div_ceil(4), product.m.div_ceil(4)]))
}

fn case(product: &Product, grid: fn([u32; 2]) -> Step) -> Case {
    let (&Product { m, k, n, .. }, c) = (product, sums(product, 0..product.k));
    let cells = |cell: &dyn Fn(u32, u32) -> f32| -> Vec<f32> {
        (0..m * n).map(|i| cell(i / n, i % n)).collect()
    };
    let at =
        |row: u32, col: u32| if row < m && col < n { c[(row * n + col) as usize] } else { 0.0 };
    let mut case = plain_case(product, &c, grid)
        .mistake(TRANSPOSED, &cells(&|row, col| at(row / 4 * 4 + col % 4, col / 4 * 4 + row % 4)))
        .mistake(DIAGONAL, &cells(&|row, col| at(row / 4 * 4 + col % 4, col)));

    for size in [8, 16] {
        let [cols, rows, _] = case.steps[0].grid.groups([size, size, 1]).map(|count| count * size);
        let reached = |row, col| if row < rows && col < cols { at(row, col) } else { unwritten() };
        case = case.mistake(ONE_CELL, &cells(&reached));
    }
    for depth in [4, 8, 16, 32] {
        case = case
            .mistake(LAST_ROUND, &sums(product, (k - 1) / depth * depth..k))
            .mistake(WHOLE_TILES, &sums(product, 0..k / depth * depth));
    }
    case
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    let a = vec![1.0, 2.0, 2.0, 0.0, 3.0, 1.0, 4.0, 1.0];
    let b = vec![1.0, 10.0, 100.0, 2.0, 3.0, 0.0, 1.0, 5.0];
    let mut cases = vec![case(&Product { m: 4, k: 2, n: 4, a, b }, Step::cover)];
    // Numbers that need all 32 bits. The sums are so short that they round by less than 0.00001.
    let (a, b) = (rng.floats(6 * 5, -2.0..=2.0), rng.floats(5 * 7, -2.0..=2.0));
    cases.push(case(&Product { m: 6, k: 5, n: 7, a, b }, Step::overshoot));
    let (short, middle, long) = (rng.ragged(9..=15), rng.ragged(33..=39), rng.ragged(65..=71));
    for shape in [[1, 1, 1], [1, 37, 2], [middle, short, long], [long, middle, short]] {
        cases.push(case(&Product::quarters(rng, shape), Step::cover));
    }
    // Each is 1.5 times what is needed: by tiles of 16 x 16, and by blocks of 4 x 4.
    let products = 64 * 64 * 64;
    let square = case(&Product::quarters(rng, [64; 3]), Step::cover)
        .budget(Counter::StorageReads, products / 8 * 3 / 2, NO_TILES)
        .budget(Measure::WorkgroupReads, products / 2 * 3 / 2, NO_REGISTERS)
        // Right answers take up to about 20,000 steps, and a single loading invocation 70,000.
        .budget(Counter::Steps, 40_000, SERIAL);
    cases.push(square.requires(Method::WorkgroupMemory).requires(Method::SharedTile));
    // A tile that meets the budget does not fit in workgroup memory with rows of this length.
    cases.push(case(&Product::quarters(rng, [5, 263, 6]), Step::cover));
    cases
}

fn workload(rng: &mut Rng, elements: u32) -> Workload {
    Product::workload(rng, elements, |product, c| plain_case(product, c, Step::cover))
}
