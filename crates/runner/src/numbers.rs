//! Reads a list of numbers, as typed or as saved by a spreadsheet, NumPy or a JSON writer.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use gpu_probe::Value;
pub(crate) use gpu_probe::formula::number;
use gpu_shader::naga::{Scalar, ScalarKind};
use half::f16;

/// The numbers in a text.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Numbers {
    pub values: Vec<f64>,
    /// Lines of titles above the first number.
    pub headings: usize,
    /// Whether a first column that only numbers the rows was left out.
    pub has_row_numbers: bool,
    /// The first line like `1,5`, if every line has that form or none of its comma.
    pub doubtful: Option<(usize, String)>,
}

/// `number` as a `scalar`, or what it would have to be.
#[inline]
pub(crate) fn value(number: f64, scalar: Scalar) -> Result<Value, &'static str> {
    let kind = scalar.kind;
    let word = match kind {
        ScalarKind::Uint if number as u32 as f64 == number => number as u32,
        ScalarKind::Uint => return Err("a whole number from 0 to 4294967295"),
        ScalarKind::Sint if number as i32 as f64 == number => number as i32 as u32,
        ScalarKind::Sint => return Err("a whole number from -2147483648 to 2147483647"),
        ScalarKind::Bool if number == 0.0 || number == 1.0 => number as u32,
        ScalarKind::Bool => return Err("true or false"),
        _ if scalar == Scalar::F16 => match f16::from_f64(number) {
            half if number.is_finite() && half.is_infinite() => {
                return Err("a 16-bit float, which ends at 65504");
            }
            half => half.to_f32().to_bits(),
        },
        _ if number.is_finite() && (number as f32).is_infinite() => {
            return Err("a 32-bit float, which ends at 3.4e38");
        }
        _ => (number as f32).to_bits(),
    };
    Ok(Value { kind, word })
}

/// A list typed on the command line.
pub(crate) fn list(text: &str) -> Result<Vec<f64>, String> {
    let text = text.replace(['(', ')', '[', ']'], " ");
    let cells = cells(&mut csv_reader(','), &text.replace(['\r', '\n'], " "));
    let words = cells.iter().flat_map(|cell| match cell.is_empty() {
        true => vec![""],
        false => cell.split_whitespace().collect(),
    });
    words.map(|word| number(word).ok_or_else(|| not_a_number(word))).collect()
}

/// The text of a file.
pub(crate) fn file(text: &str) -> Result<Numbers, String> {
    if let Some((at, cell)) = in_parentheses(text) {
        return Err(format!(
            "line {at}: `{cell}` may be negative; write it with a minus sign, or \
                            without brackets"
        ));
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with("```"));
    let lines = lines.map(|(at, line)| {
        let code = line.split('#').next().and_then(|line| line.split("//").next());
        // A spreadsheet's `#N/A` is a cell, and no comment.
        let is_cell = line.split('#').nth(1).is_some_and(is_spreadsheet_error);
        (at, code.filter(|_| !is_cell).unwrap_or(line).replace(['(', ')', '[', ']'], " "))
    });
    let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
    let headings = lines.iter().take_while(|(_, line)| is_heading(line)).count();
    let titles = lines[..headings].last().map(|(at, line)| (*at, line.as_str()));
    let lines = &lines[headings..];
    let has = |mark| lines.iter().any(|(_, line)| line.trim().contains(mark));
    let spaced = lines.iter().any(|(_, line)| line.contains(",\t") || line.contains(", "));
    let separator = [';', '\t', '|'].into_iter().find(|&mark| has(mark) && !spaced).unwrap_or(',');
    let decimal_commas = separator != ',' && has(',');
    let mut numbers = Numbers { headings, ..Numbers::default() };
    let mut reader = csv_reader(separator);
    let rows: Vec<_> = lines.iter().map(|(_, line)| cells(&mut reader, line)).collect();
    let names = titles.map(|(_, line)| cells(&mut reader, line)).unwrap_or_default();
    check_gaps(text, titles.map(|(at, _)| at), lines, separator)?;
    check_spaces(titles.is_some(), lines)?;
    numbers.has_row_numbers = has_row_numbers(&names, lines, &rows)?;
    // A column that has a heading and no value is a part of the table too.
    let is_headed = lines.iter().all(|(_, line)| line.split(separator).count() == names.len());
    let widest = rows.iter().map(Vec::len).chain(is_headed.then_some(names.len())).max();
    let widest = widest.unwrap_or(0);
    let last = rows.iter().rposition(|row| !row.is_empty());
    for (index, ((at, line), row)) in lines.iter().zip(&rows).enumerate() {
        let mut row: Vec<&str> = row.iter().map(String::as_str).collect();
        // In a table, an empty cell at the end of a row would shift all that follows.
        let in_table = line.matches(separator).count() + 1 == widest && !spaced;
        // Under a heading for each column, the last row is as wide as the others.
        let is_inside = Some(index) < last || (names.len() == widest && !row.is_empty());
        if in_table && row.len() < widest && is_inside {
            row.push("");
        }
        let alone = row.len() == 1 && !line.contains('"');
        let words = if alone { row[0].split_whitespace().collect() } else { row };
        for word in words.into_iter().skip(numbers.has_row_numbers.into()) {
            let value = cell(word, decimal_commas).map_err(|why| format!("line {at}: {why}"))?;
            numbers.values.push(value);
        }
    }
    let is_pair = |line: &str| {
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, part) = line.split_once(',').unwrap_or((line, "0"));
        digits(whole.trim_start_matches('-')) && !part.is_empty() && digits(part)
    };
    // Two headings settle that there are two columns.
    if names.len() != 2 && lines.len() > 1 && lines.iter().all(|(_, line)| is_pair(line.trim_end()))
    {
        numbers.doubtful = lines.iter().find(|(_, line)| line.contains(',')).cloned();
    }
    Ok(numbers)
}

/// Refuses an empty line inside a single column, which is how a spreadsheet saves an empty cell.
fn check_gaps(
    text: &str,
    titles: Option<usize>,
    lines: &[(usize, String)],
    separator: char,
) -> Result<(), String> {
    let is_single = |line: &str| !line.contains(separator) && line.split_whitespace().count() == 1;
    if !lines.iter().all(|(_, line)| is_single(line)) {
        return Ok(());
    }
    let all: Vec<_> = text.lines().collect();
    let filled: Vec<_> = titles.into_iter().chain(lines.iter().map(|(at, _)| *at)).collect();
    let is_gap = |pair: &&[usize]| {
        let between = &all[pair[0]..pair[1] - 1];
        !between.is_empty() && between.iter().all(|line| line.trim().is_empty())
    };
    // Some programs on Windows leave an empty line after every row.
    let is_double_spaced = filled.len() > 2 && filled.windows(2).all(|it| it[1] == it[0] + 2);
    match filled.windows(2).find(is_gap) {
        Some(pair) if !is_double_spaced => Err(format!(
            "line {}: a value is missing in the column; write 0 there, or delete the empty line",
            pair[0] + 1
        )),
        _ => Ok(()),
    }
}

/// Refuses `1 200` where the space may separate thousands, and nothing shows it to part columns.
fn check_spaces(has_titles: bool, lines: &[(usize, String)]) -> Result<(), String> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let in_threes = |line: &str| {
        let (whole, part) = line.trim().split_once(['.', ',']).unwrap_or((line.trim(), ""));
        let mut groups = whole.trim_start_matches('-').split(char::is_whitespace);
        let first = groups.next().unwrap_or_default();
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        leads
            && is_digits(first)
            && is_digits(part)
            && groups.all(|it| it.len() == 3 && is_digits(it))
    };
    let words = |line: &str| line.split_whitespace().count();
    let spaced: Vec<_> = lines.iter().filter(|(_, line)| words(line) > 1).collect();
    let Some((at, first)) = spaced.first() else { return Ok(()) };
    let is_table = lines.iter().all(|(_, line)| words(line) == words(first));
    let is_doubtful = has_titles || !is_table || first.contains(['\u{a0}', '\u{202f}', '\u{2009}']);
    if is_doubtful && spaced.iter().all(|(_, line)| !line.contains('\t') && in_threes(line)) {
        return Err(format!(
            "line {at}: `{}` may be one number with a space between its thousands, or several; \
             remove the space, or put commas between the columns",
            first.trim()
        ));
    }
    Ok(())
}

/// Whether the first column only numbers the rows. pandas and R write one, with no heading.
fn has_row_numbers(
    names: &[String],
    lines: &[(usize, String)],
    rows: &[Vec<String>],
) -> Result<bool, String> {
    if names.len() < 2 || !matches!(names[0].as_str(), "" | "Unnamed: 0") {
        return Ok(false);
    }
    let labels = lines.iter().zip(rows).filter_map(|((at, _), row)| Some((at, row.first()?)));
    let start = usize::from(labels.clone().next().is_some_and(|(_, label)| label == "1"));
    match (start..).zip(labels).find(|(count, (_, label))| label.parse() != Ok(*count)) {
        None => Ok(true),
        Some((_, (at, label))) => Err(format!(
            "line {at}: `{label}` is in a first column with no heading, so it may be a row's label; \
             give that column a heading, or save with `index=False`"
        )),
    }
}

/// The first cell like `(2)`, which is how accounts write a negative number.
fn in_parentheses(text: &str) -> Option<(usize, &str)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains('('));
    let cells =
        lines.flat_map(|(at, line)| line.split([',', ';', '\t']).map(move |c| (at, c.trim())));
    let inside = |cell: &str| number(cell.trim_matches('"').strip_prefix('(')?.strip_suffix(')')?);
    cells.into_iter().find(|(_, cell)| inside(cell).is_some())
}

fn is_spreadsheet_error(after_hash: &str) -> bool {
    ["N/A", "DIV/0", "VALUE!", "REF!", "NUM!", "NAME?"].iter().any(|e| after_hash.starts_with(e))
}

/// Whether a line starts with a word, and has no cell that is a number.
fn is_heading(line: &str) -> bool {
    let mut cells = line.split([',', ';', '\t', '|']).map(|cell| cell.trim().trim_matches('"'));
    // pandas numbers the columns that have no name.
    if let (Some(""), Some("0")) = (cells.clone().next(), cells.clone().nth(1)) {
        return (0..).zip(cells.skip(1)).all(|(count, cell)| cell.parse() == Ok(count));
    }
    let is_blank = cells.clone().all(str::is_empty) && line.contains('"');
    if is_blank || cells.clone().any(is_missing) {
        return false;
    }
    let is_words = |cell: &str| {
        let first = cell.split_whitespace().next().unwrap_or_default();
        number(first).is_none()
            && !first.starts_with(|c: char| c.is_numeric() || "-+.#".contains(c))
    };
    cells.all(is_words)
}

/// Whether a cell is one of the words that programs write for a missing value.
fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "n/a", "<NA>", "NULL", "null", "None", "missing", "?", "\u{2013}", "\u{2014}"]
        .contains(&cell)
}

fn csv_reader(separator: char) -> Reader {
    ReaderBuilder::new().delimiter(separator as u8).build()
}

/// The cells of a row, without their quotes and without the empty ones at its end.
fn cells(reader: &mut Reader, line: &str) -> Vec<String> {
    // In CSV, a quote only counts directly after the separator.
    let line = line.trim_matches(' ').replace(" \"", "\"");
    let (mut rest, mut cells) = (line.as_bytes(), Vec::new());
    let (mut cell, mut length) = (vec![0; line.len() + 1], 0);
    reader.reset();
    loop {
        let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
        (rest, length) = (&rest[read..], length + written);
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { .. } => {
                let text = String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]);
                cells.push(text.trim().to_owned());
            }
            ReadFieldResult::End => break,
        }
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn cell(text: &str, decimal_commas: bool) -> Result<f64, String> {
    let in_threes = |mark: char| {
        let (first, rest) = text.trim_start_matches('-').split_once(mark).unwrap_or_default();
        let is_three = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.split(mark).all(is_three)
    };
    if in_threes(',') || (decimal_commas && in_threes('.')) {
        return Err(format!(
            "`{text}` may be thousands or a fraction; save numbers with a decimal point and no \
             thousands separator"
        ));
    }
    number(text).or_else(|| number(&text.replacen(',', ".", 1))).ok_or_else(|| not_a_number(text))
}

fn not_a_number(text: &str) -> String {
    match text {
        "" => "a value is missing between two separators; write 0 there".into(),
        _ if is_missing(text) => format!("`{text}` marks a missing value; write 0 or nan there"),
        _ => {
            let start: String = text.chars().take(40).collect();
            format!("`{start}` is not a number; write numbers such as 3, -0.5 or 1e-3")
        }
    }
}
