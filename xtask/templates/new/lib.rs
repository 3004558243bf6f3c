//! Lesson {{n}}: its exercises, each in a module of its own.

use checker::Lesson;

/// The lesson.
pub fn lesson() -> Lesson {
    Lesson::new("{{folder}}", {{quoted_title}}, Vec::new())
}
