//! Makes glslang give HLSL's values.
//!
//! glslang reads HLSL with many of GLSL's rules: `*` on matrices is their product, `i *= 0.5`
//! multiplies by zero, and `370.0 % 360.0` is folded as if the numbers were whole. Its SPIR-V no
//! longer shows what was written. So this pass works out the type of each expression, writes out
//! the conversions that HLSL implies, and replaces each operation that glslang gets wrong with a
//! call to a small function that works on scalars. The translator inlines those functions.
//!
//! The pass is no validator. What it cannot read, it leaves for glslang to report.

mod calls;
mod conversions;
mod declarations;
mod expressions;
mod helpers;
mod intrinsics;
mod operators;
mod signatures;
mod statements;
mod structs;
mod types;

use std::collections::{BTreeMap, HashMap};

use types::{Function, Numeric, Struct, Type};

use crate::listing::{Code, Listing};
use crate::{Error, Location, Warning, limits};

/// The result of the pass.
#[derive(Default)]
pub(super) struct Rewritten {
    /// The new code. Each token is still on its line.
    pub text: String,
    pub warnings: Vec<Warning>,
    /// The first use of something that only Unity's newer compiler, DXC, has.
    pub needs_dxc: Option<(usize, String)>,
    /// Lines with valid code that glslang may refuse, and the error to give if it does.
    pub beyond_glslang: Vec<(usize, Error)>,
    /// The error to give if glslang accepts the code, though this pass cannot vouch for its values.
    pub unchecked: Option<Error>,
}

/// Rewrites `text`, whose brackets match.
pub(super) fn rewrite(text: &str, entry: &str, listing: &Listing) -> Result<Rewritten, Error> {
    let code = Code::new(text);
    let mut pass = Pass {
        code: &code,
        listing,
        entry,
        kernel_body: None,
        namespaces: Vec::new(),
        anchors: String::new(),
        late_constants: Vec::new(),
        at: 0,
        depth: 0,
        scopes: vec![HashMap::new()],
        structs: Vec::new(),
        result_type: Type::Unknown,
        item: 0,
        changes: BTreeMap::new(),
        helpers: HashMap::new(),
        error: None,
        found: Rewritten::default(),
    };
    while pass.at < code.tokens.len() {
        pass.item = pass.at;
        pass.statement_or_skip();
    }
    pass.call_anchors();
    if let Some(error) = pass.error {
        return Err(error);
    }
    let edits = pass.changes.into_iter().map(|(at, change)| {
        let own = change.text.as_deref().unwrap_or(code.at(at));
        (at..at + 1, format!("{}{}{own}{}", change.helpers, change.before, change.after))
    });
    Ok(Rewritten { text: code.edited(edits.collect()), ..pass.found })
}

struct Pass<'a> {
    code: &'a Code<'a>,
    listing: &'a Listing,
    /// The kernel's name, and the brace that opens it.
    entry: &'a str,
    kernel_body: Option<usize>,
    /// The namespaces that are open, each with its `::`.
    namespaces: Vec<String>,
    /// A call of each [anchor](Self::anchor).
    anchors: String,
    /// The global constants that glslang works out only when the kernel runs.
    late_constants: Vec<&'a str>,
    /// The next token.
    at: usize,
    /// How deep the parser's calls are.
    depth: usize,
    scopes: Vec<HashMap<String, Symbol>>,
    structs: Vec<Struct>,
    /// What the present function returns.
    result_type: Type,
    /// The first token of the present declaration at the top of the file. Helpers go before it.
    item: usize,
    changes: BTreeMap<usize, Change>,
    /// The name of each helper, by its definition.
    helpers: HashMap<String, String>,
    /// The first mistake that Unity refuses and glslang would give some meaning to.
    error: Option<Error>,
    found: Rewritten,
}

#[derive(Clone)]
enum Symbol {
    Variable(Value),
    Functions(Vec<Function>),
    Type(Type),
}

/// What is known of a variable or an expression.
#[derive(Clone)]
struct Value {
    ty: Type,
    /// Whether glslang may work it out as it compiles.
    is_constant: bool,
    /// Its value, if it is simple arithmetic on whole numbers.
    integer: Option<i64>,
}

impl Value {
    fn of(ty: impl Into<Type>) -> Self {
        Self { ty: ty.into(), is_constant: false, integer: None }
    }

    fn constant_if(self, is_constant: bool) -> Self {
        Self { is_constant, ..self }
    }
}

/// An expression, from its first token to its last.
#[derive(Clone)]
struct Expr {
    first: usize,
    last: usize,
    value: Value,
}

impl Expr {
    fn numeric(&self) -> Option<Numeric> {
        self.value.ty.numeric()
    }
}

/// What becomes of one token.
#[derive(Default)]
struct Change {
    helpers: String,
    before: String,
    text: Option<String>,
    after: String,
}

impl<'a> Pass<'a> {
    fn peek(&self) -> &'a str {
        self.code.at(self.at)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    /// Runs a part of the parser that may call itself.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        // A bracket takes up to three levels.
        if self.depth > 4 * limits::NESTING {
            self.fail(self.at, Error::too_deep(limits::NESTING));
            return None;
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(HashMap::new());
        let result = parse(self);
        self.scopes.pop();
        result
    }

    fn lookup(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    fn declare(&mut self, name: &str, symbol: Symbol) {
        self.scopes.last_mut().map(|scope| scope.insert(name.into(), symbol));
    }

    /// An expression that started at `first` and has just ended.
    fn since(&self, first: usize, value: Value) -> Expr {
        Expr { first, last: self.at - 1, value }
    }

    fn replace(&mut self, tokens: std::ops::Range<usize>, text: &str) {
        for at in tokens.clone() {
            let text = if at == tokens.start { text } else { "" };
            self.changes.entry(at).or_default().text = Some(text.into());
        }
    }

    /// Puts text around some tokens, outside all that has been put around them so far.
    fn wrap(&mut self, first: usize, last: usize, before: &str, after: &str) {
        self.changes.entry(first).or_default().before.insert_str(0, before);
        self.changes.entry(last).or_default().after.push_str(after);
    }

    fn place(&self, at: usize) -> Option<Location> {
        self.listing.locate(self.code.line(at), &[self.code.at(at)])
    }

    fn fail(&mut self, at: usize, error: Error) {
        if self.error.is_none() {
            self.error = Some(error.at(self.place(at), ""));
        }
    }

    fn warn(&mut self, at: usize, warning: Warning) {
        self.found.warnings.push(warning.at(self.place(at), ""));
    }

    fn needs_dxc(&mut self, at: usize) {
        self.found.needs_dxc.get_or_insert_with(|| (self.code.line(at), self.code.at(at).into()));
    }

    fn beyond_glslang(&mut self, at: usize, what: &str, help: &str) {
        let error = Error::not_supported(what, help);
        self.found.beyond_glslang.push((self.code.line(at), error.at(self.place(at), "")));
    }
}
