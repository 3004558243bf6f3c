//! Makes the contents of every resource: as given, or made up, or else says what is missing.

use gpu_probe::{Code, Finding};
use gpu_shader::naga::ImageClass;
use gpu_shader::{Kernel, Resource, ResourceKind, Shader};
use gpu_sim::limits;

use crate::data::{Data, Inputs, Pattern};
use crate::names::{self, Set, flag};
use crate::texture::{self, Declared};
use crate::{Buffer, Contents, Input, Refusal, Request, generate, layout, params};

/// The most bytes in all the resources of one run.
const TOTAL_BYTES: usize = 1 << 30;

pub(crate) struct Planner<'a> {
    request: &'a Request,
    shader: &'a Shader,
    kernel: &'a Kernel,
    /// The flags that would supply what is missing.
    missing: Vec<String>,
    pub generated: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Planner<'a> {
    pub fn new(request: &'a Request, shader: &'a Shader, kernel: &'a Kernel) -> Self {
        Self {
            request,
            shader,
            kernel,
            missing: Vec::new(),
            generated: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn inputs(&mut self) -> Result<Vec<Input>, Refusal> {
        let given = names::given(self.request, self.shader, self.kernel)?;
        let sets = names::sets(self.request, self.shader, self.kernel)?;
        let text_of = |of: &Resource| given.iter().find(|(r, _)| r.variable == of.variable);
        let mut resources: Vec<_> = self.kernel.resources.iter().collect();
        resources.retain(|resource| resource.used || text_of(resource).is_some());
        // A texture that is not given takes the size of one that is.
        resources.sort_by_key(|resource| text_of(resource).is_none());
        let (mut inputs, mut bytes) = (Vec::new(), 0);
        for resource in resources {
            check_supported(resource)?;
            let assignment = text_of(resource).map(|&(_, assignment)| assignment);
            let label = assignment.map_or(&resource.name, |(name, _)| name).clone();
            let text = assignment.map(|(_, text)| text.as_str());
            let blame = |why| format!("{} {label}: {why}", flag(resource));
            let mut contents = match resource.kind {
                ResourceKind::Sampler { .. } => texture::sampler(&resource.name, text)
                    .map(|(filter, edges)| Some(Contents::Sampler(filter, edges))),
                ResourceKind::Texture { dimension, arrayed, class } => {
                    self.texture(resource, Declared::new(dimension, arrayed, class), text, &inputs)
                }
                _ => self.buffer(resource, text),
            }
            .map_err(blame)?;
            if let Some(Contents::Buffer(buffer)) = &mut contents {
                let own = sets.iter().filter(|set| set.resource.variable == resource.variable);
                self.parameters(resource, buffer, &own.collect::<Vec<_>>(), text.is_some())?;
            }
            bytes += contents.as_ref().map_or(0, |contents| contents.bytes().len());
            check_total(bytes).map_err(blame)?;
            inputs.extend(contents.map(|contents| Input {
                label,
                resource: resource.clone(),
                contents,
            }));
        }
        if !self.missing.is_empty() {
            let flags = self.missing.join(" ");
            return Err(format!(
                "the kernel uses inputs that were not given\nAdd: {flags}\nOr add --generate, to \
                 generate them."
            )
            .into());
        }
        inputs.sort_by_key(|input| input.resource.variable);
        Ok(inputs)
    }

    fn buffer(
        &mut self,
        resource: &Resource,
        text: Option<&str>,
    ) -> Result<Option<Contents>, String> {
        let (name, Some(declared)) = (&resource.name, resource.layout()) else { return Ok(None) };
        let buffer = match (text, declared.runtime_array()) {
            (Some(text), _) => {
                let (language, inputs) = (self.shader.language, Inputs::default());
                let (contents, notes) =
                    Contents::read(name, &resource.kind, language, text, &inputs)?;
                self.notes.extend(notes);
                return Ok(Some(contents));
            }
            (None, None) => Buffer::zeros(declared, 0)?,
            (None, Some(_)) if self.request.generate => {
                let invocations = self.extent().into_iter().map(u64::from).product();
                let buffer = generate::buffer(name, declared, invocations)?;
                let count = layout::numbers(layout::count(&buffer.layout));
                self.generated.push(format!("{name} ({count})"));
                buffer
            }
            (None, Some((_, element, _))) => {
                let each = layout::count(element);
                let invocations: usize = self.extent().map(|side| side as usize).iter().product();
                let count = layout::count(declared) + each * (invocations - 1);
                let pattern = if resource.is_writable() { "zeros" } else { "ramp" };
                self.missing.push(format!("--buffer {name}={pattern}:{count}"));
                return Ok(None);
            }
        };
        Ok(Some(Contents::Buffer(buffer)))
    }

    /// Applies a buffer's `--set`s and, unless it was filled whole, sees to its other fields.
    fn parameters(
        &mut self,
        resource: &Resource,
        buffer: &mut Buffer,
        sets: &[&Set],
        filled: bool,
    ) -> Result<(), String> {
        let given: Vec<_> = sets.iter().map(|set| &set.place).collect();
        for place in params::unset(self.kernel, resource, &given).iter().filter(|_| !filled) {
            let (name, count) = (place.name(), layout::count(place.layout));
            if self.request.generate {
                buffer.fill(place.offset, place.layout, &mut *generate::parameter(place))?;
                let values = buffer.values_at(place.offset, place.layout).map(|v| v.to_string());
                self.generated.push(match count {
                    ..=4 => format!("{name} = {}", values.collect::<Vec<_>>().join(",")),
                    _ => format!("{name} ({count} numbers)"),
                });
            } else if !resource.is_writable() {
                self.missing.push(match count {
                    ..=4 => format!("--set {name}={}", vec!["1"; count].join(",")),
                    _ => format!("--set {name}=zeros:{count}"),
                });
            } else if !self.notes.contains(&zeroed(resource)) && sets.is_empty() {
                self.notes.push(zeroed(resource));
            }
        }
        for Set { place, given: (name, text), .. } in sets {
            let blame = |why| format!("--set {name}: {why}");
            let data = Data::parse(text, &Inputs::default()).map_err(blame)?;
            let part = (place.offset, place.layout);
            buffer.set(part, name, self.shader.language, &data).map_err(blame)?;
        }
        Ok(())
    }

    fn texture(
        &mut self,
        resource: &Resource,
        declared: Declared,
        text: Option<&str>,
        earlier: &[Input],
    ) -> Result<Option<Contents>, String> {
        let (name, writable) = (&resource.name, resource.is_writable());
        let other = earlier.iter().find_map(|input| match &input.contents {
            Contents::Texture(texture) => Some(texture.shape.size),
            _ => None,
        });
        let covered = self.extent().map(|side| side.clamp(generate::SIDE, 1024));
        let texture = match (text, other) {
            (Some(text), _) => declared.parse(name, text, &Inputs::default())?,
            (None, _) if self.request.generate => {
                let size = other.filter(|_| !self.request.textures.is_empty());
                let size =
                    declared.fit(size.unwrap_or([covered[0], covered[1], covered[2].min(64)]));
                self.generated.push(format!("{name} ({})", texture::describe_size(size)));
                declared.made(name, (Pattern::Random(generate::SIDE), 0), size)?
            }
            (None, Some(size)) if writable => {
                declared.made(name, (Pattern::Zeros, 0), declared.fit(size))?
            }
            (None, _) => {
                let size = texture::describe_size(declared.fit(self.extent())).replace(' ', "");
                self.missing.push(match writable {
                    true => format!("--texture {name}=zeros:{size}"),
                    false => format!("--texture {name}=@FILE.png"),
                });
                return Ok(None);
            }
        };
        Ok(Some(Contents::Texture(texture)))
    }

    /// Invocations along each axis of the dispatch.
    fn extent(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.request.groups[axis] * self.kernel.workgroup_size[axis])
    }
}

pub(crate) fn zeroed(resource: &Resource) -> String {
    format!("`{}` was not given, so it started as zeros.", resource.name)
}

pub(crate) fn check_supported(resource: &Resource) -> Result<(), Box<Finding>> {
    let what = match (&resource.kind, resource.layout()) {
        (_, Some(layout)) if !layout::is_supported(layout) => {
            "holds 16-bit integers or numbers of 64 bits".into()
        }
        (ResourceKind::Immediate { layout }, _) if layout.size() > limits::IMMEDIATE_BYTES => {
            format!("is past the limit of {} bytes of push constants", limits::IMMEDIATE_BYTES)
        }
        (ResourceKind::Texture { class, .. }, _)
            if class.is_multisampled() || *class == ImageClass::External =>
        {
            "is a multisampled or external texture, which only rendering can fill".into()
        }
        _ => return Ok(()),
    };
    let help = "Use 32-bit numbers or `f16` in buffers, and plain textures.";
    let finding = Finding::new(Code::Unsupported, format!("`{}` {what}", resource.name), help);
    Err(finding.at(resource.location.clone(), "").into())
}

/// Refuses inputs that have this many `bytes` together, if that is too many.
pub(crate) fn check_total(bytes: usize) -> Result<(), String> {
    match bytes > TOTAL_BYTES {
        true => Err(format!("all inputs together are past the limit of {} GiB", TOTAL_BYTES >> 30)),
        false => Ok(()),
    }
}
