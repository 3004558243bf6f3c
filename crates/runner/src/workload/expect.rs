//! The user's own reference: what some resources should hold at the end.

use gpu_probe::job_file::{Entry, Error, JobFile};
use gpu_probe::value::{TOLERANCE, buffer_values, path, print_float, scalars, texture_values};
use gpu_probe::{Code, Finding, Goal, Reference, Run, Value, list, position};
use gpu_shader::naga::ScalarKind;
use gpu_shader::{Location, ResourceKind};

use super::{Held, Results, Workload, inputs_of};
use crate::files::{has_extension, is_raw};
use crate::texture::{Declared, describe_size};
use crate::{Contents, layout};

/// One level in 255, and a little more for the rounding of a level to a float.
const LEVEL: f64 = 1.001 * gpu_probe::value::LEVEL;
/// The wrong numbers that a finding lists.
const LISTED: usize = 4;

/// What one resource should hold.
pub(super) struct Expected {
    resource: usize,
    contents: Contents,
    /// The most that a float may differ.
    tolerance: f64,
    /// Whether it comes from a PNG, which has nothing outside 0 to 1.
    is_picture: bool,
}

/// A number that is not as expected.
struct Wrong {
    /// The [unit](crate::Buffer::unit) of a buffer, or the texel of a texture.
    element: usize,
    channel: usize,
    got: Value,
    want: Value,
}

pub(super) struct Expectations<'a>(pub &'a Workload);

impl Workload {
    pub(super) fn read_expected(&self, file: &JobFile) -> Result<Vec<Expected>, Error> {
        let tolerance = file.tolerance.as_ref().map(|entry| {
            let most = crate::numbers::number(&entry.value).filter(|most| *most >= 0.0);
            most.ok_or_else(|| entry.error("a tolerance is a number from 0 up, such as 0.001"))
        });
        let tolerance = tolerance.transpose()?;
        let expected = |entry: &Entry| {
            let resource = self.index_of(entry)?;
            let held = &self.held[resource];
            if resource >= self.resources || matches!(held.contents, Contents::Sampler(..)) {
                return Err(entry.error("only a storage buffer or a texture has a result"));
            }
            let text = match self.file {
                Some(_) => file.values(0)?.data(entry)?,
                None => entry.value.clone(),
            };
            let contents = read(held, entry, &text).map_err(|why| entry.error(why))?;
            let is_picture = has_extension(text.as_ref(), "png");
            let has_levels =
                matches!(&contents, Contents::Texture(it) if it.format().contains('8'));
            let is_filtered = self.held.iter().any(|it| it.contents.form().filters());
            let is_coarse = is_picture || has_levels || is_filtered;
            let tolerance = tolerance.unwrap_or(if is_coarse { LEVEL } else { TOLERANCE });
            Ok(Expected { resource, contents, tolerance, is_picture })
        };
        file.expect.iter().map(expected).collect()
    }

    pub(super) fn expects(&self, resource: usize) -> bool {
        self.expected.iter().any(|expected| expected.resource == resource)
    }

    /// The name of the first result that is not as expected.
    pub(super) fn first_unexpected(&self, results: &[Option<Vec<u8>>]) -> Option<&str> {
        let wrong = self.expected.iter().find(|it| it.wrong_in(results).next().is_some())?;
        Some(&self.held[wrong.resource].name)
    }

    /// Each expected resource, and how many of its numbers are wrong, if the job reached its end.
    pub(crate) fn compared<'a>(
        &'a self,
        results: &'a Results,
    ) -> impl Iterator<Item = (&'a str, usize)> {
        self.expected.iter().filter_map(|expected| {
            let bytes = results.contents(self, expected.resource)?.bytes();
            Some((&*self.held[expected.resource].name, expected.wrong(bytes).count()))
        })
    }

    /// A note on the results that are as expected.
    pub(super) fn matched(&self, results: &Results) -> Option<String> {
        let right = self.compared(results).filter(|(_, wrong)| *wrong == 0).map(|(name, _)| name);
        let right: Vec<_> = right.collect();
        let verb = if right.len() == 1 { "has" } else { "have" };
        (!right.is_empty()).then(|| format!("{} {verb} the expected values.", list(right)))
    }
}

/// Contents that are as long as `held`'s, and of its type.
fn read(held: &Held, entry: &Entry, text: &str) -> Result<Contents, String> {
    let (name, inputs) = (&held.name, inputs_of(entry));
    if let (Contents::Texture(own), &ResourceKind::Texture { class, .. }) =
        (&held.contents, &held.kind)
    {
        let size = describe_size(own.shape.size);
        let sized = if is_raw(text.as_ref()) { &format!("{text}:{size}") } else { text };
        let texture = Declared::like(own, class).parse(name, sized, &inputs)?;
        if texture.shape != own.shape {
            let given = describe_size(texture.shape.size);
            return Err(format!("`{name}` is {size} texels, but what is expected is {given}"));
        }
        return Ok(Contents::Texture(texture));
    }
    let (contents, _) = Contents::read(name, &held.kind, held.language, text, &inputs)?;
    let (own, given) = (held.contents.values().count(), contents.values().count());
    if own != given {
        return Err(format!("`{name}` holds {}, but {given} are expected", layout::numbers(own)));
    }
    Ok(contents)
}

impl Expected {
    fn wrong_in<'a>(&'a self, results: &'a [Option<Vec<u8>>]) -> impl Iterator<Item = Wrong> + 'a {
        results[self.resource].iter().flat_map(|bytes| self.wrong(bytes))
    }

    fn wrong<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = Wrong> + 'a {
        let got: Box<dyn Iterator<Item = ((usize, usize), Value)>> = match &self.contents {
            Contents::Buffer(buffer) => {
                let unit = buffer.unit();
                let places = scalars(&buffer.layout, 0).map(move |(at, _)| (at as usize / unit, 0));
                Box::new(places.zip(buffer_values(&buffer.layout, 0, bytes)))
            }
            Contents::Texture(texture) => {
                let format = texture.shape.format;
                let channels = usize::from(format.components());
                let places = (0..).map(move |index| (index / channels, index % channels));
                Box::new(places.zip(texture_values(format, bytes)))
            }
            Contents::Sampler(..) => Box::new(std::iter::empty()),
        };
        let all = got.zip(self.contents.values());
        let all =
            all.map(|(((element, channel), got), want)| Wrong { element, channel, got, want });
        all.filter(|number| !self.is_right(number.got, number.want))
    }

    fn is_right(&self, got: Value, want: Value) -> bool {
        let (is_float, got, want) = (got.kind == ScalarKind::Float, got.number(), want.number());
        let got = if self.is_picture && is_float { got.clamp(0.0, 1.0) } else { got };
        got == want
            || is_float && ((got - want).abs() <= self.tolerance || got.is_nan() && want.is_nan())
    }

    /// Such as "`y[3]` is 1, but should be 2".
    fn describe(&self, name: &str, &Wrong { element, channel, got, want }: &Wrong) -> String {
        let place = match &self.contents {
            Contents::Buffer(buffer) => {
                let offset = (buffer.unit() * element) as u32;
                format!("`{}`", path(name.into(), &buffer.layout, [offset; 2]))
            }
            Contents::Texture(texture) => {
                let texel = position(element as u32, texture.shape.size).map(|it| it.to_string());
                let channel = ["red", "green", "blue", "alpha"][channel];
                format!("the {channel} of `{name}` at ({})", texel[..texture.axes()].join(", "))
            }
            Contents::Sampler(..) => format!("`{name}`"),
        };
        format!("{place} is {got}, but should be {want}")
    }
}

impl Reference for Expectations<'_> {
    fn first_wrong(&self, run: &Run) -> Option<(usize, Option<usize>)> {
        let mut all = self.0.expected.iter();
        all.find_map(|it| Some((it.resource, Some(it.wrong_in(&run.results).next()?.element))))
    }

    fn describe(&self, run: &Run, writer: Option<Location>) -> Finding {
        let name_of = |expected: &Expected| &*self.0.held[expected.resource].name;
        let mut all =
            self.0.expected.iter().filter(|it| it.wrong_in(&run.results).next().is_some());
        let expected = all.next().expect("only a wrong run is described");
        let (name, wrong) = (name_of(expected), || expected.wrong_in(&run.results));
        let message = match (wrong().count(), expected.contents.values().count()) {
            (_, 1) => format!("`{name}` differs from the expected value"),
            (1, all) => format!("1 of the {all} values in `{name}` differs from the expected one"),
            (count, all) => {
                format!("{count} of the {all} values in `{name}` differ from the expected ones")
            }
        };
        let help = "Calculate the first wrong value by hand, and follow your code for that index.";
        let mut listed: Vec<_> =
            wrong().take(LISTED).map(|it| expected.describe(name, &it)).collect();
        let mut finding = Finding::new(Code::WrongOutput, message, help);
        if writer.is_some() {
            finding = finding.at(writer, listed.remove(0));
        }
        finding.notes.extend(
            listed.iter().map(|line| format!("{}{}.", line[..1].to_uppercase(), &line[1..])),
        );
        let floats = wrong().filter(|it| it.got.kind == ScalarKind::Float);
        if let Some(largest) =
            floats.map(|it| (it.got.number() - it.want.number()).abs()).reduce(f64::max)
        {
            finding = finding.note(format!(
                "The largest difference is {}, and the limit is {}. `--tolerance` sets another.",
                print_float(largest as f32),
                print_float(expected.tolerance as f32)
            ));
        }
        match all.map(name_of).collect::<Vec<_>>() {
            others if others.is_empty() => finding,
            others => finding.note(format!("There are wrong values in {} too.", list(others))),
        }
    }

    fn goal(&self, run: &Run, resource: usize) -> Option<Goal<'_>> {
        let expected = self.0.expected.iter().find(|it| it.resource == resource)?;
        let mut wrong: Vec<_> = expected.wrong_in(&run.results).map(|it| it.element).collect();
        wrong.dedup();
        Some(Goal::new(expected.contents.bytes(), wrong))
    }

    fn judges(&self, resource: usize) -> bool {
        self.0.expects(resource)
    }
}
