//! Catches an atomic load and an atomic store that stand in for one atomic update.
//!
//! The simulator runs one workgroup after another, so no order of its own puts another group
//! between the two. Instead the case runs again with such stores taken as plain ones, which race
//! exactly when nothing orders them.

use std::sync::Arc;

use gpu_shader::naga::{
    AddressSpace, Block, Expression, Function, GlobalVariable, Handle, Span, Statement,
};
use gpu_shader::{Kernel, Language, Shader};
use gpu_sim::{Options, Rules};

use super::{Fallible, Program};
use crate::{Case, Code, Finding, Mistake, faults};

const TWO_STEPS: Mistake = Mistake {
    name: "an atomic load and a store are two steps",
    fix: "Another workgroup may update the word between them, and its update is then lost. Use \
          one operation, such as `atomicAdd`.",
};

/// The finding for a case that has run cleanly, if it can lose an update.
pub(super) fn find(program: &mut Program, case: &Arc<Case>) -> Fallible<Option<Finding>> {
    let shader = program.shader();
    let Some(options) = with_plain_stores(shader) else { return Ok(None) };
    let trial = program.run(case, &options)?;
    let mut findings = faults::findings(shader, trial.reports()).into_iter();
    Ok(findings.find(|each| each.code == Code::DataRace).map(|race| race.caused_by(TWO_STEPS)))
}

/// The options under which a lost update shows as a race, if the shader could lose one.
pub fn with_plain_stores(shader: &Shader) -> Option<Options> {
    let plain_accesses: Vec<_> = shader.kernels.iter().flat_map(stores).map(Into::into).collect();
    // The other languages write these as plain accesses, whose races are found already.
    let could = shader.language == Language::Wgsl && !plain_accesses.is_empty();
    let rules = Rules { plain_accesses, ..Rules::default() };
    could.then(|| Options { rules, ..Options::default() })
}

/// The kernel's stores to the storage buffers that it also loads from.
fn stores(kernel: &Kernel) -> Vec<Span> {
    let module = &kernel.module;
    let entries = module.entry_points.iter().filter(|entry| entry.name == kernel.entry_point);
    let helpers = module.functions.iter().map(|(_, function)| function);
    let (mut loaded, mut stored) = (Vec::new(), Vec::new());
    for function in helpers.chain(entries.map(|entry| &entry.function)) {
        loaded.extend(function.expressions.iter().filter_map(
            |(_, expression)| match *expression {
                Expression::Load { pointer } => root(function, pointer),
                _ => None,
            },
        ));
        let mut blocks: Vec<&Block> = vec![&function.body];
        while let Some(block) = blocks.pop() {
            for (statement, &span) in block.span_iter() {
                match statement {
                    Statement::Store { pointer, .. } => {
                        stored.extend(root(function, *pointer).map(|global| (global, span)));
                    }
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                    Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|c| &c.body)),
                    _ => {}
                }
            }
        }
    }
    let counts = |global: Handle<GlobalVariable>| {
        let in_storage =
            matches!(module.global_variables[global].space, AddressSpace::Storage { .. });
        in_storage && loaded.contains(&global)
    };
    stored.into_iter().filter(|&(global, _)| counts(global)).map(|(_, span)| span).collect()
}

/// The global variable that a pointer leads into, if any.
fn root(function: &Function, mut pointer: Handle<Expression>) -> Option<Handle<GlobalVariable>> {
    loop {
        match function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                pointer = base
            }
            Expression::GlobalVariable(global) => return Some(global),
            _ => return None,
        }
    }
}
