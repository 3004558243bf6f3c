//! The list below a roofline's plot. It has every kernel, also those that the plot has no place for.

use super::marks::{kind, mark};
use super::{Roofline, Standing};
use crate::plot::text;
use crate::units::figure;

const ROW: f64 = 19.0;
const BAR: f64 = 60.0;
const END: &str = "text-anchor='end'";
/// Up to this many kernels are listed in one column.
const ONE_COLUMN: usize = 6;

/// The list from `top` down, in a picture of this `width`, and where the picture ends.
pub(super) fn svg(roofline: &Roofline, width: f64, top: f64) -> (String, f64) {
    let (kernels, mut svg) = (&roofline.kernels, String::new());
    let rows = if kernels.len() <= ONE_COLUMN { kernels.len() } else { kernels.len().div_ceil(2) };
    for (index, kernel) in kernels.iter().enumerate() {
        let (left, place) = (20.0 + (index / rows) as f64 * (width / 2.0 - 10.0), index % rows);
        if place == 0 {
            for (x, heading) in [(275.0, "FLOP/byte"), (365.0, "speed"), (475.0, "of its roof")] {
                svg += &text(left + x, top, &format!("class='faint' {END}"), heading);
            }
        }
        svg += &row(index + 1, kernel, [left, top + ROW * (place + 1) as f64]);
    }
    let mut y = top + ROW * (rows + 1) as f64;
    for note in notes(roofline) {
        y += ROW;
        svg += &text(30.0, y, "class='faint'", note);
    }
    (svg, y + ROW)
}

fn row(number: usize, kernel: &Standing, [left, y]: [f64; 2]) -> String {
    let (intensity, speed) = match (kernel.place(), kernel.flops_per_byte) {
        (Some([intensity, speed]), _) => {
            let about = if kernel.is_estimate { "~" } else { "" };
            let speed = match speed < 1000.0 {
                true => format!("{} GFLOP/s", figure(speed)),
                false => format!("{} TFLOP/s", figure(speed / 1000.0)),
            };
            (format!("{about}{}", figure(intensity)), speed)
        }
        (None, known) => {
            let intensity = if known.is_some() { "none" } else { "?" };
            (intensity.into(), format!("{} GB/s", figure(kernel.gb_per_s)))
        }
    };
    let number_style = format!("class='label' {END}");
    let bar = |share: f64, class: &str| {
        let (x, y, width) = (left + 373.0, y - 9.0, BAR * share.min(1.0));
        format!("<rect x='{x}' y='{y}' width='{width:.1}' height='9' class='{class}'/>\n")
    };
    [
        text(left + 20.0, y, &number_style, &number.to_string()),
        mark(&kernel.name, [left + 32.0, y - 4.0]),
        text(left + 44.0, y, "class='label'", &kernel.title()),
        text(left + 275.0, y, &number_style, &intensity),
        text(left + 365.0, y, &number_style, &speed),
        bar(1.0, "track"),
        bar(kernel.share_of_roof, kind(&kernel.name).0),
        text(left + 475.0, y, &number_style, &format!("{:.0}%", 100.0 * kernel.share_of_roof)),
    ]
    .concat()
}

/// What a reader needs to know about these kernels.
fn notes(roofline: &Roofline) -> Vec<&'static str> {
    let any = |test: &dyn Fn(&Standing) -> bool| roofline.kernels.iter().any(test);
    let notes = [
        (
            true,
            "Each kernel is at its largest size. Its bytes are each input once and each result once.",
        ),
        (
            any(&|it| it.is_estimate && it.place().is_some()),
            "~ marks an estimate: the simulator counted the kernel's operations at a small size.",
        ),
        (
            any(&|it| it.flops_per_byte == Some(0.0)),
            "A kernel with no floating-point operations has no place in the plot. Its roof is the \
             speed of a copy.",
        ),
        (
            any(&|it| it.flops_per_byte.is_none()),
            "? marks a kernel that the simulator could not count. It is compared with a copy.",
        ),
        (
            any(&|it| it.gb_per_s > roofline.gb_per_s),
            "A kernel can be faster than a copy if its data fits in a cache, or if it mostly reads.",
        ),
        (
            any(&|it| it.gflop_per_s > Some(roofline.peak.gflop_per_s)),
            "A kernel can be above the f32 roof if it uses matrix units or f16, whose own limits are \
             not measured.",
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
