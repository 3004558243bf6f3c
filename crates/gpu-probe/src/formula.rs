//! The arithmetic in a job file or a plan, such as `(rows / 64) * (cols / 64)`.
//!
//! Dividing one whole number by another rounds up, since that is how workgroups are counted.

/// The deepest nesting of brackets and signs.
const DEPTH: usize = 64;
/// The largest whole number that an `f64` holds exactly.
const EXACT: f64 = (1_u64 << 53) as f64;
/// The operators, from those that bind least to those that bind most.
const LEVELS: [&[&str]; 4] =
    [&["==", "!=", "<=", ">=", "<", ">"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
const FUNCTIONS: [&str; 8] = ["min", "max", "floor", "ceil", "sqrt", "log2", "sin", "cos"];

/// The value of a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Number {
    /// The number itself.
    pub value: f64,
    /// Whether it comes from whole numbers alone. `2` does, and `2.0` does not.
    pub is_whole: bool,
    /// Whether a division on the way to it was rounded up.
    pub was_rounded: bool,
}

/// Why a formula has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` {problem}")]
#[non_exhaustive]
pub struct Error {
    text: String,
    problem: String,
    /// The name that has no value, if that is the cause.
    pub unknown: Option<String>,
}

impl Number {
    /// A number written without a decimal point.
    pub fn whole(value: impl Into<f64>) -> Self {
        Self { value: value.into(), is_whole: true, was_rounded: false }
    }

    /// A number written with one.
    pub fn real(value: f64) -> Self {
        Self { value, is_whole: false, was_rounded: false }
    }

    /// It as a size or a count. `text` is the formula that gave it.
    pub(crate) fn count(self, text: &str) -> Result<u32, Error> {
        match self.value {
            value if value > u32::MAX.into() => Err(Error::new(text, "does not fit in 32 bits")),
            value if value >= 0.0 && value.fract() == 0.0 => Ok(value as u32),
            value => Err(Error::new(text, format!("is {value}, and not a whole number from 0 up"))),
        }
    }
}

impl Error {
    pub(crate) fn new(text: &str, problem: impl Into<String>) -> Self {
        let end = text.char_indices().nth(60).map_or(text.len(), |(at, _)| at);
        let more = if end < text.len() { "..." } else { "" };
        Self {
            text: format!("{}{more}", text[..end].trim()),
            problem: problem.into(),
            unknown: None,
        }
    }

    /// Adds advice.
    pub(crate) fn and(self, advice: &str) -> Self {
        Self { problem: format!("{}{advice}", self.problem), ..self }
    }
}

/// The value of `text`. `lookup` gives each name its value.
pub fn evaluate(text: &str, lookup: impl Fn(&str) -> Option<Number>) -> Result<Number, Error> {
    let mut parser = Parser { text, tokens: Tokens(text).peekable(), lookup: &lookup, depth: 0 };
    let number = parser.binary(0)?;
    if parser.tokens.next().is_some() { Err(parser.malformed()) } else { Ok(number) }
}

/// As [`evaluate`], for a size or a count.
pub fn count(text: &str, lookup: impl Fn(&str) -> Option<Number>) -> Result<u32, Error> {
    evaluate(text, lookup)?.count(text)
}

/// The names in `text`.
pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> {
    Tokens(text).filter(|token| is_name(token))
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// What is left of a formula's text.
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let first = rest.chars().next()?;
        let in_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let is_decimal = !is_name(rest) && !rest.starts_with("0x");
        let in_exponent =
            |at: usize, sign| is_decimal && "+-".contains(sign) && rest[..at].ends_with(['e', 'E']);
        let length = match in_word(first) {
            true => (rest.char_indices().find(|&(at, it)| !in_word(it) && !in_exponent(at, it)))
                .map_or(rest.len(), |(at, _)| at),
            false if ["==", "!=", "<=", ">=", "<<", ">>"].iter().any(|it| rest.starts_with(it)) => {
                2
            }
            false => first.len_utf8(),
        };
        self.0 = &rest[length..];
        Some(&rest[..length])
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: std::iter::Peekable<Tokens<'a>>,
    lookup: &'a dyn Fn(&str) -> Option<Number>,
    depth: usize,
}

impl Parser<'_> {
    fn binary(&mut self, level: usize) -> Result<Number, Error> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.tokens.next_if(|token| operators.contains(token)) {
            let right = self.binary(level + 1)?;
            left = apply(operator, left, right).map_err(|why| Error::new(self.text, why))?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Number, Error> {
        self.depth += 1;
        if self.depth > DEPTH {
            return Err(Error::new(self.text, format!("is nested past the limit of {DEPTH}")));
        }
        let number = match self.tokens.next().ok_or_else(|| self.malformed())? {
            "+" => self.operand()?,
            "-" | "\u{2212}" => self.operand().map(|it| Number { value: -it.value, ..it })?,
            "(" => match self.arguments()?[..] {
                [only] => only,
                _ => return Err(self.malformed()),
            },
            name if is_name(name) && self.tokens.next_if_eq(&"(").is_some() => {
                let arguments = self.arguments()?;
                call(name, &arguments).map_err(|why| Error::new(self.text, why))?
            }
            word => {
                (self.lookup)(word).or_else(|| literal(word)).ok_or_else(|| self.lacks(word))?
            }
        };
        self.depth -= 1;
        Ok(number)
    }

    /// What stands between an opening bracket, which has been read, and its partner.
    fn arguments(&mut self) -> Result<Vec<Number>, Error> {
        let mut all = vec![self.binary(0)?];
        while self.tokens.next_if_eq(&",").is_some() {
            all.push(self.binary(0)?);
        }
        self.tokens.next_if_eq(&")").map(|_| all).ok_or_else(|| self.malformed())
    }

    fn lacks(&self, word: &str) -> Error {
        if !is_name(word) {
            return self.malformed();
        }
        let error = Error::new(self.text, format!("names `{word}`, which is no parameter"));
        Error { unknown: Some(word.into()), ..error }
    }

    fn malformed(&self) -> Error {
        Error::new(
            self.text,
            "is not numbers and names joined by `+`, `-`, `*` or `/`, with brackets",
        )
    }
}

/// One number. A shader's suffixes and hexadecimal are allowed, and so are `true` and `false`.
pub fn number(text: &str) -> Option<f64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let text = text.trim().replace('\u{2212}', "-").to_ascii_lowercase();
    match (text.as_str(), text.strip_prefix("0x")) {
        ("true", _) => Some(1.0),
        ("false", _) => Some(0.0),
        (_, Some(hex)) => {
            u32::from_str_radix(hex.trim_end_matches(['u', 'i']), 16).ok().map(f64::from)
        }
        (text, _) => {
            text.parse().ok().or_else(|| text.strip_suffix(['f', 'h', 'u', 'i'])?.parse().ok())
        }
    }
}

/// A number as TOML or a shader writes it.
fn literal(word: &str) -> Option<Number> {
    let is_truth = matches!(word, "true" | "false");
    if is_name(word) && !is_truth && !matches!(word, "nan" | "inf") {
        return None;
    }
    let plain = word.replace('_', "").to_ascii_lowercase();
    let digits = plain.trim_end_matches(['u', 'i']);
    let is_whole =
        is_truth || digits.starts_with("0x") || digits.bytes().all(|it| it.is_ascii_digit());
    Some(Number { is_whole, ..Number::real(number(&plain)?) })
}

fn apply(operator: &str, left: Number, right: Number) -> Result<Number, &'static str> {
    let (a, b, is_whole) = (left.value, right.value, left.is_whole && right.is_whole);
    let truth = |holds: bool| Ok(Number::whole(holds));
    let value = match operator {
        "==" => return truth(a == b),
        "!=" => return truth(a != b),
        "<=" => return truth(a <= b),
        ">=" => return truth(a >= b),
        "<" => return truth(a < b),
        ">" => return truth(a > b),
        "<<" | ">>" if !is_whole || !(0.0..64.0).contains(&b) => {
            return Err("needs a shift of a whole number by 0 to 63 places");
        }
        "<<" => a * (1_u64 << b as u32) as f64,
        ">>" => (a / (1_u64 << b as u32) as f64).floor(),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        _ if b == 0.0 => return Err("divides by zero"),
        "%" => a.rem_euclid(b),
        _ if is_whole => (a / b).ceil(),
        _ => a / b,
    };
    if is_whole && value.abs() >= EXACT {
        return Err("does not fit in 53 bits");
    }
    let rounds = operator == "/" && is_whole && a % b != 0.0;
    Ok(Number { value, is_whole, was_rounded: rounds || left.was_rounded || right.was_rounded })
}

fn call(name: &str, arguments: &[Number]) -> Result<Number, String> {
    let real = |value: f64| Number { value, is_whole: false, ..arguments[0] };
    Ok(match (name, arguments) {
        ("min" | "max", &[a, b]) => {
            let chosen = if (a.value < b.value) == (name == "min") { a } else { b };
            Number { is_whole: a.is_whole && b.is_whole, ..chosen }
        }
        ("floor", [x]) if x.was_rounded => {
            return Err("rounds up before `floor` can round down; write a decimal point, as in \
                        `floor(n / 2.0)`"
                .into());
        }
        ("floor", [x]) => Number::whole(x.value.floor()),
        ("ceil", [x]) => Number::whole(x.value.ceil()),
        ("sqrt", [x]) => real(x.value.sqrt()),
        ("log2", [x]) => real(x.value.log2()),
        ("sin", [x]) => real(x.value.sin()),
        ("cos", [x]) => real(x.value.cos()),
        _ if FUNCTIONS.contains(&name) => {
            return Err(format!("gives `{name}` the wrong number of arguments"));
        }
        _ => {
            return Err(format!(
                "calls `{name}`, but the functions are {}",
                crate::list(FUNCTIONS)
            ));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::Number;

    fn lookup(name: &str) -> Option<Number> {
        (name == "n").then_some(Number::whole(65))
    }

    fn value(text: &str) -> f64 {
        super::evaluate(text, lookup).unwrap().value
    }

    fn problem(text: &str) -> String {
        super::count(text, lookup).unwrap_err().to_string()
    }

    #[test]
    fn goes_left_to_right_and_rounds_whole_numbers_up() {
        assert_eq!(value("n / 64"), 2.0);
        assert_eq!(value("n/64*8"), 16.0);
        assert_eq!(value("3 * (n / 64) * ((n) / 32)"), 18.0);
        assert_eq!(value("n / 2.0"), 32.5);
        let was_rounded = |text| super::evaluate(text, lookup).unwrap().was_rounded;
        assert!(was_rounded("n / 2 * 0.5"));
        assert!(!was_rounded("n / 5") && !was_rounded("ceil(n / 2)"));
    }

    #[test]
    fn takes_each_literal_that_a_flag_takes() {
        for (text, value, is_whole) in [
            ("0.5h", 0.5, false),
            ("2f", 2.0, false),
            ("1E2", 100.0, false),
            ("3u", 3.0, true),
            ("3U", 3.0, true),
            ("0X1F", 31.0, true),
            ("0x10i", 16.0, true),
            ("true", 1.0, true),
        ] {
            let read = super::evaluate(text, lookup).unwrap();
            assert_eq!((read.value, read.is_whole), (value, is_whole), "{text}");
            assert_eq!(super::number(text), Some(value), "{text}");
        }
    }

    #[test]
    fn has_the_usual_precedence_literals_and_functions() {
        for (text, expected) in [
            ("1 + 2 * 3 - 4", 3.0),
            ("10 - 3 - 2", 5.0),
            ("1 << 2 + 1", 8.0),
            ("n >> 1", 32.0),
            ("-1 % 4", 3.0),
            ("n % 2 == 1", 1.0),
            ("n <= 64", 0.0),
            ("2.5e-1+1", 1.25),
            ("0xfe-1", 253.0),
            ("1_000u + .5f + true", 1001.5),
            ("min(n, 8) + max(1, 2)", 10.0),
            ("floor(n / 2.0) + ceil(log2(n)) + sqrt(9) + cos(0) + sin(0)", 43.0),
        ] {
            assert_eq!(value(text), expected, "{text}");
        }
    }

    #[test]
    fn names_what_is_wrong() {
        for text in ["", "n /", "(n", "n)", "n n", "n ^ 1", "()", "* n", "(1, 2)", "2n", "é§"] {
            assert!(super::count(text, lookup).is_err(), "{text}");
        }
        assert!(problem("n ^ 1").contains("is not numbers"));
        assert!(problem("m").contains("`m`, which is no parameter"));
        assert!(problem("n / 0").contains("zero"));
        assert!(problem("n * 4000000000").contains("32 bits"));
        assert!(problem("n / 2.0").contains("is 32.5"));
        assert!(problem("floor(n / 2)").contains("rounds up before"));
        assert!(problem("tan(1)").contains("the functions are `min`"));
        assert!(problem(&"(".repeat(100_000)).contains("nested"));
    }
}
