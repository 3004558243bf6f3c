//! `debugPrintfEXT` and `printf`. naga takes only scalars, each of exactly its specifier's type.

use naga::{Scalar, ScalarKind, Statement};
use plain_text::counted;

use super::Lowering;
use super::ty::Id;
use crate::Error;
use crate::print_format::{ADVICE, Piece, pieces};

impl Lowering<'_> {
    pub(super) fn print(&mut self, format: Id, values: &[Id]) -> Result<(), Error> {
        let Some(format) = self.program.strings.get(&format) else {
            return Err(self.bad_print("a print must start with a format in quotes".into()));
        };
        let pieces = pieces(format);
        let wanted = pieces.iter().filter(|piece| matches!(piece, Piece::Value(_))).count();
        if wanted != values.len() {
            let wanted = counted(wanted as u64, "value");
            return Err(self.bad_print(format!(
                "the format takes {wanted}, but the print has {}",
                values.len()
            )));
        }
        let (mut format, mut arguments, mut values) = (String::new(), Vec::new(), values.iter());
        for piece in pieces {
            let specifier = match piece {
                Piece::Text(text) => {
                    format += &text.replace('%', "%%");
                    continue;
                }
                Piece::Value(specifier) => specifier,
            };
            let (text, size) = (specifier.text, specifier.size);
            let (letter, target) = match specifier.letter {
                Some(letter @ ('d' | 'i')) => (letter, Scalar::I32),
                Some(letter @ ('o' | 'u' | 'x' | 'X')) => (letter, Scalar::U32),
                Some(letter @ ('e' | 'E' | 'f' | 'F' | 'g' | 'G')) => (letter, Scalar::F32),
                _ => return Err(self.bad_print(format!("a print has no specifier `{text}`"))),
            };
            let value = self.expr(*values.next().expect("the values have been counted"))?;
            let is_plain = matches!(
                self.type_of(value),
                Some(naga::TypeInner::Scalar(_) | naga::TypeInner::Vector { .. })
            );
            let shape = self.shape(value);
            let is_float = shape.scalar.kind == ScalarKind::Float;
            if !is_plain {
                return Err(
                    self.bad_print(format!("`{text}` is given more than a number or a vector"))
                );
            } else if is_float != (target == Scalar::F32) {
                let given = if is_float { "a float" } else { "a whole number" };
                return Err(self.bad_print(format!("`{text}` is given {given}")));
            } else if shape.size != specifier.components {
                let right =
                    if shape.size == 1 { String::new() } else { format!("v{}", shape.size) };
                return Err(self.here(Error::invalid(
                    format!("`{text}` is given {}", counted(shape.size.into(), "number")),
                    format!("Write `%{size}{right}{letter}`."),
                )));
            }
            let value = self.convert(value, target);
            arguments.extend(self.components(value));
            format += &vec![format!("%{size}{letter}"); shape.size as usize].join(", ");
        }
        self.push(Statement::DebugPrintf { format, arguments });
        Ok(())
    }

    fn bad_print(&self, message: String) -> Error {
        self.here(Error::invalid(message, ADVICE))
    }
}
