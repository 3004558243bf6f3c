//! The page for a shader given to `run`.

use checker::Finding;
use checker::kernel::Fallible;
use gpu_shader::{ResourceKind, Source};
use gpu_sim::{Options, Order};
use runner::{Contents, Plan};

use crate::page::{self, Subject};
use crate::recording::{Form, Recording, Variable, tracing};

/// The page for a plan, with the findings that running it gave.
pub fn shader(plan: &Plan, source: &Source, findings: &[Finding]) -> Fallible<String> {
    let mut options = Options::default();
    let mut first = plan.simulate(options.clone())?.report.unwrap_or_default();
    if first.findings.is_empty() && !findings.is_empty() {
        for order in Order::OTHERS {
            let other = Options { order, ..Options::default() };
            let report = plan.simulate(other.clone())?.report.unwrap_or_default();
            if !report.findings.is_empty() {
                (options, first) = (other, report);
                break;
            }
        }
    }
    let options = tracing(&options, &first, &[], 1);
    let execution = plan.simulate(options.clone())?;
    let report = execution.report.unwrap_or_default();
    let variables = plan.inputs.iter().zip(&execution.changed).filter_map(|(input, changed)| {
        let form = match (&input.contents, &input.resource.kind) {
            (Contents::Texture(texture), _) => Form::Texture(texture.shape),
            (_, ResourceKind::Storage { layout, .. }) => Form::Buffer(layout, None),
            _ => return None,
        };
        Some(Variable {
            global: input.resource.variable.index() as u32,
            name: &input.resource.name,
            form,
            writable: input.resource.is_writable(),
            before: input.contents.bytes(),
            after: changed.as_ref().map(Contents::bytes),
            goal: None,
        })
    });
    let recording = Recording {
        index: 0,
        has_task: false,
        kernel: &plan.kernel,
        about: String::new(),
        report: &report,
        traced: &options.traced,
        variables: variables.collect(),
    };
    Ok(page::render(Subject {
        title: source.path.file_name().unwrap_or_default().display().to_string(),
        about: runner::text::parameters(plan),
        clean: "No findings on the simulator.",
        source,
        findings,
        reports: vec![&report],
        budgets: &[],
        recordings: vec![recording],
    }))
}
