//! The mark of each kind of kernel, in the plot and in the list below it.

/// The class and the outline of the mark for each kind of kernel. The last is for any other.
pub(super) const MARKS: [(&str, &str); 4] = [
    ("yours", "m0 -6.5l6.5 6.5l-6.5 6.5l-6.5 -6.5z"),
    ("solution", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0"),
    ("tuned", "m0 -6l5.5 10h-11z"),
    ("step", "m-3.5 -3.5h7v7h-7z"),
];

/// The class and the outline for the kernel called `name`.
pub(super) fn kind(name: &str) -> (&'static str, &'static str) {
    MARKS.into_iter().find(|(kind, _)| *kind == name).unwrap_or(MARKS[MARKS.len() - 1])
}

pub(super) fn mark(name: &str, [x, y]: [f64; 2]) -> String {
    let (class, outline) = kind(name);
    format!("<path d='M{x:.1} {y:.1}{outline}' class='mark {class}'/>\n")
}
