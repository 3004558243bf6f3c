//! Notices an output with more elements than there were invocations, whose rest was never written.

use std::ops::Range;

use gpu_probe::value::array_in;
use gpu_probe::{Conditions, Error, Executor, Job, Run, position};
use gpu_shader::plain_text::counted;
use gpu_shader::{Layout, ResourceKind};
use gpu_sim::Report;

use super::Workload;
use crate::texture::describe_size;
use crate::{Buffer, Contents, Texture, generate, layout};

/// The most writes to a texture that are looked at in one dispatch.
const WRITES: usize = 1 << 20;

/// One resource, in a run on the simulator.
struct Output<'a> {
    executor: &'a mut Executor,
    job: &'a Job<'a>,
    run: &'a Run,
    index: usize,
    before: &'a [u8],
    after: &'a [u8],
    /// The dispatches that may have written it.
    writers: Vec<&'a Report>,
}

/// A note for each such output. `when` names the frames of `job`, unless it is the whole workload.
pub(super) fn notes<'a>(
    workload: &Workload,
    executor: &mut Executor,
    job: &'a Job<'a>,
    run: &Run,
    when: Option<String>,
) -> Result<Vec<String>, Error> {
    let mut notes = Vec::new();
    for (index, after) in run.results.iter().enumerate() {
        let held = &workload.held[index];
        // Generated sizes are larger than the dispatch on purpose.
        let Some(after) = after.as_ref().filter(|_| !held.is_generated) else { continue };
        let all = job.passes.iter().zip(&run.dispatches);
        let writers = all.filter(|(pass, it)| it.writable_global(pass, index).is_some());
        let writers = writers.map(|(_, dispatched)| &dispatched.report).collect();
        // After swaps, this name has the memory that another one had at the start.
        let swaps = job.passes.iter().flat_map(|pass| &pass.swaps).rev();
        let first = swaps.fold(index, gpu_probe::swapped);
        let before = job.resources[first].contents;
        let mut output = Output { executor, job, run, index, before, after, writers };
        let found = match (&held.contents, &held.kind) {
            (Contents::Buffer(buffer), ResourceKind::Storage { layout, .. }) => {
                output.of_buffer(&held.name, layout, buffer)?
            }
            (Contents::Texture(texture), _) => output.of_texture(&held.name, texture)?,
            _ => None,
        };
        let when = when.as_ref().map(|frames| format!(" in {frames}")).unwrap_or_default();
        notes.extend(
            found.map(|what| format!("{what} never written{when}. Are there enough workgroups?")),
        );
    }
    Ok(notes)
}

impl Output<'_> {
    fn of_buffer(
        &mut self,
        name: &str,
        declared: &Layout,
        buffer: &Buffer,
    ) -> Result<Option<String>, Error> {
        let Some((start, element, stride)) = array_in(declared) else { return Ok(None) };
        let each = layout::count(element);
        let before = layout::count_before(declared);
        let count = ((layout::count(&buffer.layout) - before) / each) as u64;
        let most = self
            .writers
            .iter()
            .map(|report| report.extent().map(u64::from).iter().product::<u64>())
            .max();
        let Some(invocations) = most.filter(|most| (1..count).contains(most)) else {
            return Ok(None);
        };
        // A histogram's bins, or a list that grows, have nothing to do with the invocations.
        let is_counted = matches!(declared, Layout::Struct { fields, .. } if fields.iter().any(|it| generate::is_atomic(&it.layout)));
        if is_counted || generate::is_atomic(element) {
            return Ok(None);
        }
        // Each invocation may write several elements.
        let mut pairs = self.before.iter().zip(self.after).skip(start as usize);
        let changed = pairs.rposition(|(old, new)| old != new);
        let reached = changed.map_or(0, |byte| byte as u64 / u64::from(stride)) + 1;
        let first = reached.next_multiple_of(invocations);
        let offset = |element: u64| i64::from(start) + (element * u64::from(stride)) as i64;
        if first >= count
            || self.is_written(offset(first)..offset(count))?
            || changed.is_none() && !self.is_written(offset(0)..offset(first))?
        {
            return Ok(None);
        }
        let rest = match count - 1 {
            last if last == first => format!("element {last} was"),
            last => format!("elements {first} to {last} were"),
        };
        let invocations = counted(invocations, "invocation");
        Ok(Some(format!(
            "`{name}` has {count} elements, but the dispatch has {invocations}, and {rest}"
        )))
    }

    fn of_texture(&mut self, name: &str, texture: &Texture) -> Result<Option<String>, Error> {
        let size = texture.shape.size.map(u64::from);
        let most = |axis: usize| {
            self.writers.iter().map(|it| u64::from(it.extent()[axis])).max().unwrap_or(0)
        };
        let covered = [0, 1, 2].map(most);
        let is_outside = |texel: u64| {
            let at = position(texel as u32, texture.shape.size).map(u64::from);
            at.iter().zip(covered).any(|(&at, end)| at >= end)
        };
        let (texels, bytes) = (size.iter().product::<u64>(), texture.texel_bytes());
        let mut pairs = (0..).zip(self.before.chunks(bytes).zip(self.after.chunks(bytes)));
        if !(1..texels).contains(&covered.iter().product())
            || pairs.any(|(texel, (old, new))| old != new && is_outside(texel))
        {
            return Ok(None);
        }
        let traced = self.trace(0..texels as i64, WRITES / self.writers.len())?;
        let mut writes =
            traced.reports().flat_map(|it| &it.trace).filter(|it| !it.out_of_bounds).peekable();
        let is_whole = traced.reports().all(|report| !report.trace_truncated);
        if !is_whole || writes.peek().is_none() || writes.any(|it| is_outside(it.offset as u64)) {
            return Ok(None);
        }
        let (size, covered) =
            (describe_size(texture.shape.size), describe_size(covered.map(|it| it as u32)));
        Ok(Some(format!(
            "`{name}` has {size} texels, but the dispatch has {covered} invocations, and the other texels were"
        )))
    }

    /// Bytes that did not change may have been written with the value that they had.
    fn is_written(&mut self, offsets: Range<i64>) -> Result<bool, Error> {
        Ok(self.trace(offsets, 1)?.reports().any(|report| !report.trace.is_empty()))
    }

    fn trace(&mut self, offsets: Range<i64>, limit: usize) -> Result<Run, Error> {
        let Self { job, run, index, .. } = *self;
        self.executor.run_tracing(job, run, Conditions::default(), (index, offsets), limit)
    }
}
