//! Prints, grouped by invocation.

use gpu_shader::plain_text::counted;

use crate::debug::Prints;
use crate::text::{MARGIN, safe};

/// The most prints that are shown.
const ROWS: usize = 48;
/// The most of one invocation, unless there is room for more.
const EACH: usize = 8;

pub(super) fn text(prints: &Prints) -> String {
    let groups = || prints.lines.chunk_by(|a, b| (a.pass, a.invocation) == (b.pass, b.invocation));
    if prints.lines.is_empty() {
        return "  Nothing, because no invocation came to a print.\n".into();
    }
    let each = if prints.lines.len() <= ROWS { ROWS } else { EACH.max(ROWS / groups().count()) };
    let (mut rows, mut shown) = (Vec::new(), 0);
    for group in groups() {
        let (label, room) = (&prints.labels[group[0].pass], each.min(ROWS - shown));
        if room == 0 {
            break;
        }
        let dispatch = (!label.title.is_empty()).then(|| format!("dispatch {}, ", label.number));
        let id = label.id(group[0].invocation.global);
        let mut who = format!("{}invocation {id}", dispatch.unwrap_or_default());
        for print in group.iter().take(room) {
            let mut line = format!("line {}", print.line);
            for text in safe(&print.text).split('\n').take(EACH) {
                rows.push([std::mem::take(&mut who), std::mem::take(&mut line), text.into()]);
            }
            shown += 1;
        }
        if group.len() > room {
            rows.push([String::new(), "...".into(), String::new()]);
        }
    }
    let [first, second] = [0, 1].map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let rows = rows.iter().map(|[who, line, text]| {
        format!("  {who:first$}  {MARGIN}{line:second$} |{MARGIN:#} {text}").trim_end().to_owned()
            + "\n"
    });
    let mut out: String = rows.collect();
    let more = (prints.lines.len() - shown) as u64 + prints.left_out;
    if more > 0 {
        let end = if prints.was_stopped { " before the kernel was stopped" } else { "" };
        let more = counted(more, "more print");
        out += &format!("  ... and {more}{end}. To see fewer, put the print in an `if`.\n");
    }
    out
}
