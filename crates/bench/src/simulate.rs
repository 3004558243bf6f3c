//! Runs contenders on the simulator: to vet them, and to count their work where nothing can be timed.

use std::sync::Arc;

use checker::kernel::Program;
use checker::{Case, Costs, Measure, faults};
use gpu_core::Gpu;

use crate::measure::least_traffic;
use crate::report::{Count, Counted, Stop, Sweep};
use crate::verify::verify;
use crate::{Contender, Field};

/// Large enough to fill a tuned kernel's tiles.
const COUNTED_SIZE: u32 = 1 << 14;
/// Work with more operations than this at that size is counted at a smaller one.
const MOST_FLOPS: u64 = 1 << 25;

/// The simulator's counters for each kernel of `field`, at one size no larger than `max_size`.
pub fn count(field: &Field, max_size: u32) -> Sweep {
    let (size, case) = small_case(field, max_size);
    let mut kernels = field.blank_series();
    for (series, (_, entry)) in kernels.iter_mut().zip(&field.entries) {
        let Ok(contender) = entry else { continue };
        match run(contender, &case) {
            Ok(costs) => {
                let count = |&it: &Measure| Count { name: it.name(), value: costs[it] };
                let counters = Measure::ALL.iter().map(count).collect();
                series.counted = Some(Counted { size, counters });
            }
            Err(stop) => series.stop = Some(stop),
        }
    }
    Sweep { id: field.id.into(), cpu: Vec::new(), kernels }
}

/// The floating-point operations that a kernel does for each byte that it must move, at one size no
/// larger than `max_size`.
pub(crate) fn intensity(field: &Field, contender: &Contender, max_size: u32) -> Result<f64, Stop> {
    let (_, case) = small_case(field, max_size);
    let bytes = least_traffic(&contender.prepare(&Gpu::full_simulator()?, &case)?.1);
    Ok(run(contender, &case)?[Measure::Flops] as f64 / bytes.max(1) as f64)
}

/// A case that the simulator runs quickly, and its size.
fn small_case(field: &Field, max_size: u32) -> (u32, Arc<Case>) {
    let mut size = max_size.min(1 << 10);
    let mut workload = field.workload(size);
    while size * 4 <= max_size.min(COUNTED_SIZE) && workload.flops.unwrap_or(0) * 16 <= MOST_FLOPS {
        size *= 4;
        workload = field.workload(size);
    }
    (size, Arc::new(workload.case))
}

/// Runs one case, and fails unless the run is clean and right.
pub(crate) fn run(contender: &Contender, case: &Arc<Case>) -> Result<Costs, Stop> {
    let gpu = Gpu::full_simulator()?;
    let (shader, case) = contender.prepare(&gpu, case)?;
    let measured = Program::new(&gpu, shader).measure(&case, &gpu_sim::Options::default());
    let (trial, costs) = measured.map_err(|finding| Stop::from(&*finding))?;
    if let Some(finding) = faults::findings(shader, trial.reports()).first() {
        return Err(finding.into());
    }
    for (index, got) in trial.outputs.iter().enumerate() {
        got.iter().try_for_each(|got| verify(&case, index, got))?;
    }
    Ok(costs)
}
