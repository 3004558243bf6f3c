//! Draws a roofline as SVG, for a light and a dark screen.

use super::labels::{Area, NEAREST, Room};
use super::marks::{MARKS, kind, mark};
use super::{Roofline, Standing, list};
use crate::plot::{MIDDLE, fraction, text};
use crate::units::{count, figure};

const STYLE: &str = "
svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #e2e6ea;
  --yours: #d55e00; --solution: #0072b2; --tuned: #00875f; font: 13px sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --paper: #14181f; --ink: #f0f3f6; --faint: #a2acb8; --grid: #2d3440;
    --yours: #ff9a4d; --solution: #56b4e9; --tuned: #3ed1a2 }
}
text { fill: var(--ink) } .faint { fill: var(--faint) } .label { font-size: 12px }
.paper { fill: var(--paper) } .track { fill: var(--grid) } .grid { stroke: var(--grid) }
.roof { fill: none; stroke: var(--ink); stroke-width: 2 } .leader { stroke: var(--faint); stroke-width: 0.7 }
.yours { fill: var(--yours) } .solution { fill: var(--solution) } .tuned { fill: var(--tuned) }
.step { fill: var(--faint) } .mark { stroke: var(--paper); stroke-width: 0.7 }
";
const WIDTH: f64 = 1010.0;
const LEFT: f64 = 90.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 80.0;
const BOTTOM: f64 = 600.0;
/// With more points than this, each is labelled with its number in the list.
const MOST_NAMES: usize = 12;

/// The ranges of the intensity and of the speed, in powers of ten.
struct Axes([(f64, f64); 2]);

impl Roofline {
    /// The plot, above a list of every kernel. `None` if nothing was timed.
    pub fn svg(&self, device: &str) -> Option<String> {
        if self.kernels.is_empty() || self.gb_per_s <= 0.0 || self.peak.gflop_per_s <= 0.0 {
            return None;
        }
        let (axes, title) = (self.axes(), format!("Roofline of {device}"));
        let half = [(RIGHT - LEFT) / 2.0, (BOTTOM - TOP) / 2.0];
        let whole = Area { centre: [LEFT + half[0], TOP + half[1]], half };
        let mut room = Room { whole, taken: Vec::new() };
        let mut body = text(LEFT, 34.0, "style='font-size: 18px'", &title);
        for ((kind, _), x) in MARKS.iter().zip((LEFT as u32..).step_by(100)) {
            let x = f64::from(x);
            body += &(mark(kind, [x + 6.0, 56.0]) + &text(x + 18.0, 60.0, "", kind));
        }
        body += &axes.grid();
        body += &self.roofs(&axes, &mut room);
        body += &self.points(&axes, room);
        let (list, height) = list::svg(self, WIDTH, BOTTOM + 80.0);
        Some(format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' width='{WIDTH}'>\n\
             <style>{STYLE}</style>\n<rect width='100%' height='100%' class='paper'/>\n\
             {body}{list}</svg>\n"
        ))
    }

    /// They hold every point, and enough of each roof for its name.
    fn axes(&self) -> Axes {
        let (ridge, peak) = (self.ridge(), self.peak.gflop_per_s);
        let mut places: Vec<_> = self.kernels.iter().filter_map(Standing::place).collect();
        places.extend([[ridge / 20.0, peak / 20.0], [ridge * 10.0, peak]]);
        Axes([0, 1].map(|axis| {
            let powers = || places.iter().map(|place| place[axis].log10());
            (powers().fold(f64::MAX, f64::min) - 0.25, powers().fold(f64::MIN, f64::max) + 0.25)
        }))
    }

    fn roofs(&self, axes: &Axes, room: &mut Room) -> String {
        let [(least_intensity, _), (least_speed, _)] = axes.0;
        let first = 10_f64.powf(least_intensity).max(10_f64.powf(least_speed) / self.gb_per_s);
        let start = axes.at([first, first * self.gb_per_s]);
        let ridge = axes.at([self.ridge(), self.peak.gflop_per_s]);
        let ([x, y], [ridge_x, ridge_y]) = (start, ridge);
        let mut svg =
            format!("<path d='M{x:.1} {y:.1}L{ridge_x:.1} {ridge_y:.1}H{RIGHT}' class='roof'/>\n");
        // Each name stands above its roof, next to the ridge, where few kernels are.
        for (end, name, anchor) in [
            (start, format!("a copy: {} GB/s", figure(self.gb_per_s)), "end"),
            ([RIGHT, ridge_y], format!("f32: {} GFLOP/s", figure(self.peak.gflop_per_s)), "start"),
        ] {
            let length = (end[0] - ridge_x).hypot(end[1] - ridge_y);
            let along = |far: f64| [0, 1].map(|i| ridge[i] + (end[i] - ridge[i]) * far / length);
            for far in (0..length as u32).step_by(4).map(f64::from) {
                let [x, y] = along(far);
                room.taken.push(Area::square([x, y], 1.5));
                if far < 7.5 * name.len() as f64 + 20.0 {
                    room.taken.push(Area::square([x, y - 12.0], 8.0));
                }
            }
            let (angle, [x, y]) = (((end[1] - ridge_y) / (end[0] - ridge_x)).atan(), along(12.0));
            let turn = format!("transform='rotate({:.1} {x:.1} {y:.1})'", angle.to_degrees());
            svg += &text(x, y - 8.0, &format!("text-anchor='{anchor}' {turn}"), &name);
        }
        svg
    }

    fn points(&self, axes: &Axes, mut room: Room) -> String {
        let numbered = (1..).zip(&self.kernels);
        let placed = numbered.filter_map(|(number, it)| Some((number, it, axes.at(it.place()?))));
        let placed: Vec<(u32, _, _)> = placed.collect();
        room.taken.extend(placed.iter().map(|&(.., point)| Area::square(point, 6.0)));
        let (mut leaders, mut marks, mut labels) = (String::new(), String::new(), String::new());
        for &(number, kernel, point) in &placed {
            marks += &mark(&kernel.name, point);
            let name = (placed.len() <= MOST_NAMES).then(|| (kernel.title(), 60));
            let mut choices = name.into_iter().chain([(number.to_string(), WIDTH as u32)]);
            let found = choices.find_map(|(it, reach)| Some((room.take(&it, point, reach)?, it)));
            let Some((area, label)) = found else { continue };
            let ([x, y], [to_x, to_y]) = (point, area.nearest_to(point));
            if (x - to_x).abs().max((y - to_y).abs()) > NEAREST + 1.0 {
                leaders +=
                    &format!("<path d='M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}' class='leader'/>\n");
            }
            let attributes = format!("class='label {}' {MIDDLE}", kind(&kernel.name).0);
            labels += &text(area.centre[0], area.centre[1] + 4.0, &attributes, &label);
        }
        leaders + &marks + &labels
    }
}

impl Axes {
    fn at(&self, [intensity, speed]: [f64; 2]) -> [f64; 2] {
        [
            LEFT + (RIGHT - LEFT) * fraction(intensity.log10(), self.0[0]),
            BOTTOM - (BOTTOM - TOP) * fraction(speed.log10(), self.0[1]),
        ]
    }

    fn grid(&self) -> String {
        let title = "Arithmetic intensity: floating-point operations for each byte";
        let mut svg = text((LEFT + RIGHT) / 2.0, BOTTOM + 42.0, MIDDLE, title);
        let middle = (TOP + BOTTOM) / 2.0;
        let upright = format!("{MIDDLE} transform='rotate(-90 22 {middle})'");
        svg += &text(22.0, middle, &upright, "GFLOP/s");
        for (value, label) in ticks(self.0[0]) {
            let [x, _] = self.at([value, 1.0]);
            svg += &format!("<path d='M{x:.1} {TOP}V{BOTTOM}' class='grid'/>\n");
            svg += &text(x, BOTTOM + 18.0, &format!("class='faint' {MIDDLE}"), &label);
        }
        for (value, label) in ticks(self.0[1]) {
            let [_, y] = self.at([1.0, value]);
            svg += &format!("<path d='M{LEFT} {y:.1}H{RIGHT}' class='grid'/>\n");
            svg += &text(LEFT - 8.0, y + 4.0, "class='faint' text-anchor='end'", &label);
        }
        svg
    }
}

/// Each power of ten in a range, with its label.
fn ticks((low, high): (f64, f64)) -> impl Iterator<Item = (f64, String)> {
    (low.ceil() as i32..=high.floor() as i32).map(|power| {
        let (value, decimals) = (10_f64.powi(power), power.unsigned_abs() as usize);
        (value, if power < 0 { format!("{value:.decimals$}") } else { count(value as u64) })
    })
}
