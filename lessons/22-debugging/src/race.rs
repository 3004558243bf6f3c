//! `find-race`: subtracts each row's mean, which a tree of any length adds up.

use course_core::{Case, Code, Counter, Exercise, Mistake, Rng, Step};

const GROUP: usize = 256;

pub(crate) fn exercise() -> Exercise {
    let task = "Find and fix the bug. `y` must be `x` with the mean of each row subtracted from that \
                row. Keep the workgroups of 256. One invocation may take at most 500 steps.";
    let advice = "A barrier is the fix only if the two invocations should share that element, so \
                  first check that both should be there.";
    Exercise::new("find-race", task, cases)
        .hints(&[
            "The race is there for some lengths of a row, and not for others. Try one row of 2, 3, \
             4, 5 and 6 numbers with `run`, and keep the shortest that fails.",
            "Take the row 1, 10, 100, so that each digit of a sum shows one element. Trace \
             invocations 0 and 1. Which cells does each read and write, and which number never \
             reaches `partial[0]`?",
            "In a round of a tree, the cells that are written and the cells that others read must \
             be apart. With a `count` of 3, what is `stride`, and how many cells should be left \
             after the round?",
            "An odd count leaves one cell with no partner, and that cell must stay for the next \
             round. Round the stride up: `(count + 1u) / 2u`.",
        ])
        .advice(Code::DataRace, advice)
        .workgroup_size([GROUP as u32, 1, 1])
}

const LOSES: Mistake = Mistake {
    name: "a part of the row is missing from its sum",
    fix: "Some cell of `partial` never reaches `partial[0]`, and waiting at more barriers does not \
          change that. Find the shortest row that fails, and follow each of its numbers.",
};
const REPEATS: Mistake = Mistake {
    name: "a part of the row is added twice",
    fix: "A cell with no partner adds a cell that an earlier round has used already. Add only if \
          the partner is among the cells that are still in use.",
};
const SERIAL: Mistake = Mistake {
    name: "one invocation does the work of many",
    fix: "A loop in one invocation has no race, but it gives up the workgroup's speed. Keep the \
          tree, and find out why two invocations meet in one cell.",
};

fn sum(row: &[f32]) -> f64 {
    row.iter().map(|&value| f64::from(value)).sum()
}

/// The sum that a tree gives if every cell below the stride adds a partner, whatever the count.
fn careless_tree(row: &[f32], rounds_up: bool) -> f64 {
    let mut cells = [0.0; GROUP];
    for (col, &value) in row.iter().enumerate() {
        cells[col % GROUP] += f64::from(value);
    }
    let mut count = row.len().min(GROUP);
    while count > 1 {
        count = (count + usize::from(rounds_up)) / 2;
        for cell in 0..count {
            cells[cell] += cells[cell + count];
        }
    }
    cells[0]
}

fn centred(x: &[f32], cols: u32, sum: fn(&[f32]) -> f64) -> Vec<f32> {
    let mut y = Vec::new();
    for row in x.chunks(cols as usize) {
        let mean = sum(row) / f64::from(cols);
        y.extend(row.iter().map(|&value| (f64::from(value) - mean) as f32));
    }
    y
}

fn case(x: &[f32], cols: u32) -> Case {
    Case::new()
        .param("cols", cols)
        .input("x", x)
        .width(cols)
        .output("y", &centred(x, cols, sum))
        .width(cols)
        .mistake(LOSES, &centred(x, cols, |row| careless_tree(row, false)))
        .mistake(REPEATS, &centred(x, cols, |row| careless_tree(row, true)))
        .step(Step::groups([x.len() as u32 / cols]))
        .budget(Counter::Steps, 500, SERIAL)
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    let mut cases = vec![case(&[3.0, 1.0, 4.0, 8.0, 5.0, 9.0, 2.0, 6.0], 4)];
    cases.push(case(&rng.whole_floats(40, 1..=9), 40));
    let [short, long] = [rng.ragged(131..=253), rng.ragged(521..=700)];
    let shapes = [(3, 1), (14, 3), (6, 7), (1, 129), (1, 255), (1, 256), (2, 257)];
    for (rows, cols) in shapes.into_iter().chain([(2, short), (2, long)]) {
        // Eighths add exactly in any order, and also in the fixed point that an atomic sum needs.
        cases.push(case(&rng.multiples(rows * cols, 8..=72, 0.125), cols));
    }
    cases
}
