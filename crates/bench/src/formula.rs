//! The arithmetic in a plan, such as `(rows / 64) * (cols / 64)`. Division rounds up.

/// The value of `text`, or what is wrong with it. `lookup` gives each name its value.
pub(crate) fn evaluate(text: &str, lookup: impl Fn(&str) -> Option<u32>) -> Result<u32, String> {
    let wrong = |problem: &str| format!("`{text}` {problem}");
    let malformed = || wrong("is not numbers and names joined by `*` and `/`, with brackets");
    let spaced = ["(", ")", "*", "/"]
        .iter()
        .fold(text.to_owned(), |text, symbol| text.replace(symbol, &format!(" {symbol} ")));
    // What stands to the left, and the operator after it, inside and outside each open bracket.
    let (mut value, mut operator) = (1_u32, Some("*"));
    let mut outside = Vec::new();
    for token in spaced.split_whitespace() {
        let operand = match (token, operator) {
            ("*" | "/", None) => {
                operator = Some(token);
                continue;
            }
            ("(", Some(_)) => {
                outside.push((value, operator));
                (value, operator) = (1, Some("*"));
                continue;
            }
            (")", None) => {
                let inside = value;
                (value, operator) = outside.pop().ok_or_else(malformed)?;
                inside
            }
            ("*" | "/" | ")", _) | (_, None) => return Err(malformed()),
            (word, Some(_)) => (word.parse().ok().or_else(|| lookup(word)))
                .ok_or_else(|| wrong(&format!("names `{word}`, which is no parameter")))?,
        };
        value = match operator.take() {
            Some("/") if operand == 0 => return Err(wrong("divides by zero")),
            Some("/") => value.div_ceil(operand),
            _ => value.checked_mul(operand).ok_or_else(|| wrong("does not fit in 32 bits"))?,
        };
    }
    if operator.is_some() || !outside.is_empty() { Err(malformed()) } else { Ok(value) }
}

#[cfg(test)]
mod tests {
    fn evaluate(text: &str) -> Result<u32, String> {
        super::evaluate(text, |name| (name == "n").then_some(65))
    }

    #[test]
    fn goes_left_to_right_and_rounds_up() {
        assert_eq!(evaluate("n / 64"), Ok(2));
        assert_eq!(evaluate("n/64*8"), Ok(16));
        assert_eq!(evaluate("3 * (n / 64) * ((n) / 32)"), Ok(18));
    }

    #[test]
    fn names_what_is_wrong() {
        for text in ["", "n /", "(n", "n)", "n n", "n + 1", "()", "* n", "n (2)"] {
            assert!(evaluate(text).unwrap_err().contains("is not numbers"), "{text}");
        }
        assert!(evaluate("m").unwrap_err().contains("`m`, which is no parameter"));
        assert!(evaluate("n / 0").unwrap_err().contains("zero"));
        assert!(evaluate("n * 4000000000").unwrap_err().contains("32 bits"));
    }
}
