//! Whether a kernel can run at all, whatever its inputs.

use checker::{Code, Finding, faults};
use gpu_shader::{Kernel, Shader};
use gpu_sim::Options;

use crate::outcome::rejected;
use crate::supply::Planner;
use crate::{Plan, Refusal, Request};

/// What would make [`run`](crate::run) refuse this kernel of `shader`. It is found by starting one
/// workgroup on made-up inputs, and stopping it early.
pub fn obstacle(shader: &Shader, kernel: &Kernel) -> Option<Finding> {
    let plan = match plan(shader, kernel) {
        Ok(plan) => plan,
        Err(Refusal::Finding(finding)) => return Some(*finding),
        Err(Refusal::Usage(why)) => {
            let help = "docs/languages.md lists the limits, and what is not supported.";
            return Some(Finding::new(Code::Unsupported, why, help));
        }
    };
    // Enough for any kernel to reach its first loop.
    let work_limit = gpu_sim::limits::WORK_PER_GROUP / 4;
    match plan.simulate(Options { work_limit, ..Options::default() }) {
        Ok(execution) => {
            let findings = faults::findings(shader, execution.report.iter());
            findings.into_iter().find(|finding| finding.code == Code::Unsupported)
        }
        Err(error) => Some(rejected(&plan, error)),
    }
}

fn plan(shader: &Shader, kernel: &Kernel) -> Result<Plan, Refusal> {
    let request = Request { groups: [1; 3], generate: true, ..Request::default() };
    crate::execute::check_limits(kernel, request.groups)?;
    Ok(Plan {
        inputs: Planner::new(&request, shader, kernel).inputs()?,
        shader: shader.clone(),
        kernel: kernel.clone(),
        groups: request.groups,
        generated: Vec::new(),
        notes: Vec::new(),
    })
}
