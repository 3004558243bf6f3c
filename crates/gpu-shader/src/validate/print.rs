//! The error for a WGSL print whose argument does not fit its specifier.

use naga::valid::{FunctionError, ValidationError};
use naga::{Module, Statement, WithSpan};

use super::{functions, statements};
use crate::Error;
use crate::print_format::{ADVICE, Piece, pieces};
use crate::source_map::SourceMap;

const VECTORS: &str = "Print each component by itself, as in `debugPrintf(\"%f, %f\", p.x, p.y);`.";
const BOOLS: &str = "Print a `bool` as a number, as in `debugPrintf(\"%u\", u32(flag));`.";

/// naga points at the argument's value, which for a `let` is its declaration. This points at the print.
pub(super) fn bad_argument(
    error: &WithSpan<ValidationError>,
    module: &Module,
    map: &SourceMap,
) -> Option<Error> {
    let (ValidationError::Function { source, .. }
    | ValidationError::EntryPoint {
        source: naga::valid::EntryPointError::Function(source),
        ..
    }) = error.as_inner()
    else {
        return None;
    };
    let FunctionError::InvalidDebugPrintfArgument { argument, specifier, actual } = source else {
        return None;
    };
    let (specifier, value) = (format!("%{specifier}"), error.spans().last()?.0);
    let function = functions(module).find(|it| {
        it.expressions.try_get(*argument).is_ok() && it.expressions.get_span(*argument) == value
    })?;
    let mut found = Vec::new();
    for (statement, span) in statements(function) {
        let Statement::DebugPrintf { format, arguments } = statement else { continue };
        let specifiers = pieces(format).into_iter().filter_map(|piece| match piece {
            Piece::Value(own) => Some(own.text),
            Piece::Text(_) => None,
        });
        if specifiers.zip(arguments).any(|pair| pair == (&specifier, argument)) {
            found.extend(map.locate(span));
        }
    }
    let help = match actual.as_str() {
        "bool" => BOOLS,
        name if name.starts_with("vec") => VECTORS,
        _ => ADVICE,
    };
    let error = Error::invalid(format!("`{specifier}` is given a value of type `{actual}`"), help);
    Some(error.at(Some(found.into_iter().min_by_key(|at| at.line)?), ""))
}
