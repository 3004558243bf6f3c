//! Pictures side by side, as lines of text.

use anstyle::{Ansi256Color, Style};

use crate::{Picture, height};

/// The most columns for one picture.
const COLUMNS: u32 = 32;
/// The most lines for one picture. A line is as high as two columns are wide.
const LINES: u32 = 12;
const GAP: &str = "  ";
/// From dark to bright.
const SHADES: &[u8] = b".:-=+*#%@";

/// What a terminal can draw with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Half blocks in 256 colours.
    Colour,
    /// Plain ASCII, one character for each shade.
    Ascii,
}

/// Pictures under their titles, in as many rows as `width` columns make necessary.
pub fn preview(pictures: &[(&str, &Picture)], ink: Ink, width: usize) -> String {
    let mut out = String::new();
    let abreast = (width / (GAP.len() + 16)).clamp(1, pictures.len().max(1));
    let room = (width / abreast).saturating_sub(GAP.len()).clamp(1, COLUMNS as usize);
    for row in pictures.chunks(abreast) {
        let panels: Vec<_> =
            row.iter().map(|(title, each)| panel(title, each, ink, room)).collect();
        for line in 0..panels.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0) {
            let cells = panels.iter().map(|(lines, columns)| match lines.get(line) {
                Some(text) => format!("{GAP}{text}"),
                None => " ".repeat(GAP.len() + columns),
            });
            out += cells.collect::<String>().trim_end();
            out.push('\n');
        }
    }
    out
}

/// A title and a picture as lines of one width, and that width.
fn panel(title: &str, picture: &Picture, ink: Ink, room: usize) -> (Vec<String>, usize) {
    let (wide, high) = (picture.width.max(1) as f32, height(picture).max(1) as f32);
    let scale = (room as f32 / wide).min(2.0 * LINES as f32 / high);
    // Whole multiples keep the pixels of a small picture equal.
    let scale = if scale >= 2.0 { (scale / 2.0).floor().min(2.0) * 2.0 } else { scale.min(1.0) };
    let columns = ((wide * scale).round() as u32).max(1);
    let lines = ((high * scale / 2.0).ceil() as u32).max(1);
    let width = title.chars().count().max(columns as usize);
    let cell = |x, y| match ink {
        Ink::Ascii => char::from(shade(mean(picture, [x, y], [columns, lines]))).to_string(),
        Ink::Colour => {
            let half = |y| Some(colour(mean(picture, [x, y], [columns, 2 * lines])).into());
            let style = Style::new().fg_color(half(2 * y)).bg_color(half(2 * y + 1));
            format!("{style}\u{2580}{style:#}")
        }
    };
    let padding = " ".repeat(width - columns as usize);
    let drawn = (0..lines).map(|y| (0..columns).map(|x| cell(x, y)).collect::<String>() + &padding);
    (std::iter::once(format!("{title:width$}")).chain(drawn).collect(), width)
}

/// The mean colour, over black, of one cell of a grid laid on the picture.
fn mean(picture: &Picture, cell: [u32; 2], cells: [u32; 2]) -> [u8; 3] {
    let span = |axis: usize, size: u32| {
        let edge =
            |cell: u32| (u64::from(cell) * u64::from(size) / u64::from(cells[axis])) as usize;
        edge(cell[axis])..edge(cell[axis] + 1).max(edge(cell[axis]) + 1)
    };
    let (mut sum, mut count) = ([0_u64; 3], 0);
    for y in span(1, height(picture)) {
        let row = picture.pixels.get(y * picture.width as usize..).unwrap_or_default();
        for pixel in row.get(span(0, picture.width)).unwrap_or_default() {
            (0..3).for_each(|i| sum[i] += u64::from(pixel[i]) * u64::from(pixel[3]));
            count += 255;
        }
    }
    sum.map(|sum| (sum / count.max(1)) as u8)
}

fn shade([red, green, blue]: [u8; 3]) -> u8 {
    let brightness =
        (3 * usize::from(red) + 6 * usize::from(green) + usize::from(blue)).div_ceil(10);
    // Rounding up leaves the first shade to black alone, so that a faint dot still shows.
    SHADES[(brightness * (SHADES.len() - 1)).div_ceil(255)]
}

/// The nearest of xterm's 216 colours and 24 greys.
fn colour(rgb: [u8; 3]) -> Ansi256Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let step = |level: u8| (0..6).min_by_key(|&i| LEVELS[i].abs_diff(level)).unwrap_or(0);
    let error = |to: [u8; 3]| (0..3).map(|i| u32::from(to[i].abs_diff(rgb[i])).pow(2)).sum::<u32>();
    let steps = rgb.map(step);
    let average = rgb.iter().map(|&level| u32::from(level)).sum::<u32>() / 3;
    let grey = (average.saturating_sub(3) / 10).min(23) as u8;
    Ansi256Color(match error([8 + 10 * grey; 3]) < error(steps.map(|i| LEVELS[i])) {
        true => 232 + grey,
        false => (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u8,
    })
}
