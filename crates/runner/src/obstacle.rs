//! Whether a kernel can run at all, whatever its inputs.

use gpu_core::Gpu;
use gpu_probe::{Code, Executor, Finding};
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
    let (job, options) = (plan.job(), |_| Options { work_limit, ..Options::default() });
    match Gpu::full_simulator()
        .map_err(Into::into)
        .and_then(|gpu| Executor::new(&gpu).run(&job, options))
    {
        Ok(run) => run.findings(&job).into_iter().find(|each| each.code == Code::Unsupported),
        Err(error) => Some(rejected(error)),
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
