//! Puts into words an undefined value, a NaN or an infinity that a kernel used.

use gpu_shader::{Kernel, Language, Wording};
use gpu_sim::{BadOperands, BadValue, Cause, Details, Operation, Report, Undefined, Usage};

use super::{Tally, Words};
use crate::{Code, Diagnosis, DiagnosisKind, Finding, Origin, Severity};

/// What the language of `kernel` leaves undefined.
pub(crate) fn undefined_in(kernel: &Kernel) -> Undefined {
    use BadOperands::*;
    let mut undefined = Undefined::default();
    undefined.variables = kernel.unset_variables().iter().map(|&span| span.into()).collect();
    undefined.operations = kernel.partial_operations().iter().map(|&span| span.into()).collect();
    undefined.operands = match kernel.language() {
        Language::Wgsl => Vec::new(),
        // Its compilers agree on the rest: they mask a shift, clamp a conversion and take C's `%`.
        Language::Hlsl => vec![Division, ZeroToZero, AngleOfZero],
        Language::Glsl => vec![
            Division,
            NegativeRemainder,
            Shift,
            BitField,
            Conversion,
            NegativeBase,
            ZeroToZero,
            AngleOfZero,
            ReversedBounds,
            ReversedEdges,
        ],
    };
    undefined
}

/// The bad values that some dispatches used: one diagnosis for each kind and line, with a count.
pub fn bad_values<'a>(
    dispatches: impl Iterator<Item = (&'a Kernel, &'a Report, &'a Details)>,
) -> Vec<Diagnosis> {
    let mut all = Tally::default();
    for (pass, (kernel, report, details)) in dispatches.enumerate() {
        let words = Words { kernel, language: kernel.language(), report, details };
        for value in &details.bad_values {
            let origin = Some(Origin { pass, invocation: value.invocation });
            let new = Diagnosis { origin, pass: Some(pass), ..words.bad_value(value) };
            all.add(new, value.count);
        }
    }
    all.counted()
}

impl Words<'_> {
    fn bad_value(&self, value: &BadValue) -> Diagnosis {
        let (who, language) = (self.who(value.invocation), self.language);
        // No other released code is nearer to any of these.
        let new = |message: String, help: &str, act: &str| {
            Finding::new(Code::UninitializedRead, message, help)
                .at(self.line(value.site), format!("{who} {act}"))
        };
        let varies = "It may be zero on one GPU, and an old value from a register on another.";
        let unset = DiagnosisKind::Code(Code::UninitializedRead);
        let (kind, finding) = match &value.cause {
            Cause::Unset { name, declared } => {
                let help = "Give it a value where it is declared, or on every path to this line. \
                            A function must set an `out` parameter on every path, and cannot read \
                            the caller's value unless it is `inout`.";
                let finding = new(
                    format!("`{name}` is read before anything has written it"),
                    help,
                    "reads it",
                )
                .at(self.line(*declared), "it is declared here")
                .note(format!("{language} does not clear this variable. {varies}"));
                (unset, finding)
            }
            Cause::MissingReturn { function } => {
                let message =
                    format!("`{function}` ends without returning a value, and its result is used");
                let help = "End the function with a `return` for the cases that no `if` covers.";
                (unset, new(message, help, "passes this line and reaches no `return`").note(varies))
            }
            Cause::InactiveLane { lane } => {
                let message =
                    format!("this reads lane {lane} of the subgroup, which is not active");
                let help = "A lane that has returned, or that took another branch, has no value to \
                            give. Let every invocation reach this line, and give the extra ones a \
                            value that changes nothing, such as 0 in a sum.";
                (DiagnosisKind::UndefinedResult, new(message, help, "reads it").note(varies))
            }
            Cause::MissingLane { lane, lanes } => {
                let last = lanes.saturating_sub(1);
                let message =
                    format!("this reads lane {lane} of a subgroup that has lanes 0 to {last}");
                let help = "Let every lane make the call, but use its result only where the lane \
                            that it reads exists. A subgroup may have fewer invocations than its \
                            size, if the workgroup does not fill it.";
                let note = "Depending on the GPU, the result may be zero, the lane's own value, or the \
                     value of another lane.";
                (DiagnosisKind::UndefinedResult, new(message, help, "reads it").note(note))
            }
            Cause::Undefined(operation, bad) => {
                let message = format!("`{}` is undefined in {language}", self.spell(operation));
                let note = "It may seem to work, but the compiler and the GPU may give any value.";
                (
                    DiagnosisKind::UndefinedResult,
                    new(message, operands_advice(*bad), "computes it").note(note),
                )
            }
            Cause::NonFinite(operation, bits) => {
                let result = f32::from_bits(*bits);
                let what = if result.is_nan() {
                    "NaN"
                } else if result < 0.0 {
                    "minus infinity"
                } else {
                    "infinity"
                };
                let message = format!("`{}` gives {what}", self.spell(operation));
                let finding = new(message, arithmetic_advice(operation), "computes it").note(
                    "It spreads to what is computed from it. A `clamp`, `min` or `max` may hide it \
                     here, but a compiler may assume that it never happens, so GPUs differ.",
                );
                (
                    DiagnosisKind::InvalidArithmetic,
                    Finding { severity: Severity::Warning, ..finding },
                )
            }
            Cause::Matrix(misuse) => (DiagnosisKind::UndefinedResult, self.misuse(value, misuse)),
            _ => (
                DiagnosisKind::UndefinedResult,
                new("this value is undefined".into(), "", "computes it"),
            ),
        };
        let usage = match value.usage {
            Usage::Stored => "it reaches the value that is stored here",
            Usage::Index => "it reaches an index here",
            _ => "it decides this branch",
        };
        let used_at = self.line(value.used_at).filter(|at| Some(at.line) != finding.line());
        Diagnosis::new(kind, finding.at(used_at, usage))
    }

    /// An operation as the student's language writes it.
    fn spell(&self, Operation { name, operands, .. }: &Operation) -> String {
        if !name.starts_with(char::is_alphabetic) {
            return operands.join(&format!(" {name} "));
        }
        let name = Wording::new(self.language).code(name);
        match &operands[..] {
            [vector] if vector.starts_with('(') => format!("{name}{vector}"),
            _ => format!("{name}({})", operands.join(", ")),
        }
    }
}

const NEGATIVE_BASE: &str = "`pow` needs a base of 0 or more, even for a whole exponent. Multiply \
                             instead, or take `abs` of the base and put the sign back yourself.";

fn operands_advice(bad: BadOperands) -> &'static str {
    match bad {
        BadOperands::Division => {
            "Test the divisor first, and decide what the result should be in that case."
        }
        BadOperands::NegativeRemainder => {
            "Neither side of `%` may be negative. To wrap an index around, add the size first: `(i \
             + n - 1) % n`."
        }
        BadOperands::Shift => {
            "The count must be from 0 to 31. Take it modulo 32 with `& 31`, or handle larger \
             counts separately."
        }
        BadOperands::BitField => {
            "Neither the offset nor the count may be negative, and their sum must be at most 32."
        }
        BadOperands::Conversion => {
            "The integer type cannot hold this number. Clamp it first, or convert a negative one to `int`."
        }
        BadOperands::NegativeBase => NEGATIVE_BASE,
        BadOperands::ZeroToZero => {
            "Test for a base of 0, and decide what the result should be in that case."
        }
        BadOperands::AngleOfZero => {
            "The point (0, 0) has no angle. Test for it, and choose one yourself."
        }
        BadOperands::ReversedBounds => {
            "The lower bound comes first, and must not be above the upper one."
        }
        BadOperands::ReversedEdges => {
            "The first edge must be below the second. For a falling step, write `1.0 - smoothstep(low, high, x)`."
        }
        _ => "Test the operands first.",
    }
}

fn arithmetic_advice(Operation { name, operands, is_half, .. }: &Operation) -> &'static str {
    let number = |index: usize| operands.get(index).and_then(|text| text.parse::<f32>().ok());
    match name.as_str() {
        "/" | "%" if number(1) == Some(0.0) => {
            "Test the divisor first, or keep it away from 0 with `max`."
        }
        "normalize" => "A vector of length 0 has no direction. Test its length first.",
        "sqrt" => {
            "A negative number has no square root. If rounding made it negative, use `max(x, \
             0.0)`."
        }
        "inverseSqrt" | "log" | "log2" => {
            "The argument must be above 0. Test it first, or keep it above a small number with `max`."
        }
        "asin" | "acos" => {
            "The argument must be from -1 to 1. If rounding moved it outside that range, clamp it \
             first."
        }
        "acosh" | "atanh" => {
            "The function has no finite value for this argument. Test or clamp it first."
        }
        "pow" if number(0).is_some_and(|base| base < 0.0) => NEGATIVE_BASE,
        "pow" if number(0) == Some(0.0) => {
            "A negative power of 0 is a division by 0. Test the base first."
        }
        "smoothstep" => "The two edges must differ.",
        "f16" => {
            "The largest `f16` is 65504. Keep this number in an `f32`, or scale it down first."
        }
        _ if *is_half => {
            "The result is too large for an `f16`, whose limit is 65504. Convert the operands to \
             `f32` first, and keep sums in `f32`."
        }
        "exp" | "exp2" => {
            "The result is too large for a float. Clamp the argument, or in a ratio of such powers, subtract the largest argument from each."
        }
        _ => {
            "The result is too large for a float, whose limit is about 3.4e38. Scale the numbers down."
        }
    }
}
