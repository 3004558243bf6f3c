//! A [`Report`] as text, in ASCII with ANSI styles.

mod origin;
mod prints;
mod profile;
mod steps;

use super::Report;
use super::report::{Followed, WrongStep};
use crate::text::{STRONG, wrap};
use steps::Listing;

impl Report {
    /// A block of text for each of its parts. `case` describes the job's inputs, or is empty.
    pub fn blocks(&self, case: &str, width: usize) -> Vec<String> {
        let about: Vec<_> = [case].into_iter().chain(self.conditions.as_deref()).collect();
        let about = about.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
        let title = |title: &str, about: &str| match about {
            "" => format!("{STRONG}{title}{STRONG:#}\n"),
            _ => titled(title, about, width),
        };
        let mut blocks = Vec::new();
        blocks.extend(self.wrong_step.as_ref().and_then(|step| wrong_step(step, width)));
        if !self.prints.labels.is_empty() {
            blocks.push(title("Printed", &about) + &prints::text(&self.prints));
        }
        blocks.extend(self.followed.as_ref().map(|followed| match followed {
            Followed::Invocation { id, trace, is_part } => {
                let label = &trace.labels[trace.steps.first().map_or(0, |step| step.pass)];
                let mut text = title(&format!("Trace of invocation {}", label.id(*id)), &about);
                text += &steps::folded(trace, width);
                if *is_part {
                    let first = trace.labels[0].number;
                    let last = first + trace.labels.len() - 1;
                    text += &format!(
                        "Only dispatches {first} to {last} are traced. For dispatch N, add @N to the id.\n"
                    );
                }
                text
            }
            Followed::Element(target, found) => {
                let name = crate::text::safe(&target.to_string());
                title(&format!("Origin of {name}"), &about) + &origin::text(found, width)
            }
        }));
        blocks.extend(
            self.profile.as_ref().map(|it| title("Profile", case) + &profile::text(it, width)),
        );
        blocks
    }
}

/// The write, and the lines that last assigned the variables in it.
fn wrong_step(WrongStep { trace, write, about, .. }: &WrongStep, width: usize) -> Option<String> {
    let title = "First wrong step";
    let Some(write) = write else { return Some(titled(title, about.as_ref()?, width)) };
    let step = &trace.steps[*write];
    let label = &trace.labels[step.pass];
    let place = Some(&label.title).filter(|it| !it.is_empty()).map(|it| format!(" in {it}"));
    let mut text =
        format!("invocation {}{}", label.id(step.invocation.global), place.unwrap_or_default());
    text.extend(about.iter().map(|about| format!(". {about}")));
    let mut out = titled(title, &text, width);
    let sources = step.reads.iter().flat_map(|read| &read.sources);
    let earlier = sources.filter_map(|it| it.step()).filter(|&it| !trace.steps[it].is_start());
    let mut shown: Vec<_> = earlier.chain([*write]).collect();
    shown.sort_unstable();
    shown.dedup();
    let shown = &shown[shown.len().saturating_sub(4)..];
    let listing = Listing::new(trace, shown.iter().copied(), width);
    out.extend(shown.iter().map(|&index| listing.row(&trace.steps[index])));
    Some(out)
}

/// `text` after a title, with its further lines under its first.
fn titled(title: &str, text: &str, width: usize) -> String {
    wrap(text, &format!("{STRONG}{title}{STRONG:#}: "), &" ".repeat(title.len() + 2), width)
}
