//! Textures from a file or a pattern, and back to pictures; and the modes of samplers.

use std::path::Path;

use gpu_core::TextureShape;
use gpu_core::wgpu::{self, AddressMode, FilterMode, TextureFormat, TextureViewDimension};
use gpu_probe::value::{channel_kind, texels, texture_values};
use gpu_shader::naga::{ImageClass, ImageDimension, Scalar, ScalarKind};
use gpu_shader::plain_text::ShowPath;
use gpu_sim::TexelFormat;
use gpu_sim::limits::RESOURCE_BYTES;
use picture::Picture;

use crate::data::{Inputs, Pattern};
use crate::{Value, files, npy, numbers};

/// A texture's contents.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Its size and format.
    pub shape: TextureShape,
    /// Its texels, row after row from the top and layer after layer.
    pub bytes: Vec<u8>,
    codec: TexelFormat,
}

/// What a shader says of a texture.
#[derive(Clone, Copy)]
pub(crate) struct Declared {
    dimension: TextureViewDimension,
    class: ImageClass,
    /// The format, where something other than the declaration has chosen it.
    format: Option<TextureFormat>,
}

/// How much a sampled texture of floats must hold in each channel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Bytes,
    Floats,
}

impl Declared {
    pub fn new(dimension: ImageDimension, arrayed: bool, class: ImageClass) -> Self {
        Self { dimension: TextureShape::dimension_of(dimension, arrayed), class, format: None }
    }

    /// The size nearest to `wanted` that this kind of texture can have.
    pub fn fit(self, [width, height, depth]: [u32; 3]) -> [u32; 3] {
        match self.dimension {
            TextureViewDimension::D1 => [width, 1, 1],
            TextureViewDimension::D2 => [width, height, 1],
            TextureViewDimension::Cube => [width, width, 6],
            TextureViewDimension::CubeArray => [width, width, depth.next_multiple_of(6)],
            _ => [width, height, depth],
        }
    }

    /// The same kind of texture, held in a format that is already chosen.
    pub fn like(texture: &Texture, class: ImageClass) -> Self {
        let TextureShape { dimension, format, .. } = texture.shape;
        Self { dimension, class, format: Some(format) }
    }

    /// Why `texture` cannot be bound to this declaration, if it cannot: what it would have to be.
    pub fn mismatch(self, texture: &Texture) -> Option<String> {
        let wanted = self.format(Depth::Bytes);
        match self.class {
            _ if self.dimension != texture.shape.dimension => {
                Some(format!("a texture of the kind {:?}", self.dimension))
            }
            ImageClass::Sampled { kind, .. } if kind == texture.kind() => None,
            ImageClass::Sampled { kind, .. } => Some(format!("{kind:?} texels").to_lowercase()),
            _ => (wanted != texture.shape.format).then(|| format!("{wanted:?}").to_lowercase()),
        }
    }

    /// The texture that `text` stands for: `@FILE`, or a pattern and a size.
    pub fn parse(self, name: &str, text: &str, inputs: &Inputs) -> Result<Texture, String> {
        if let Some((pattern, size, seed)) = inputs.pattern(text)? {
            let size = parse_size(size)
                .ok_or(format!("`{size}` is not a size; write it as in zeros:64x48"))?;
            return self.made(name, (pattern, seed), size);
        }
        let text = text.strip_prefix('@').unwrap_or(text);
        let sized = text.rsplit_once(':').and_then(|(path, size)| Some((path, parse_size(size)?)));
        if let Some((path, size)) = sized.filter(|(path, _)| files::is_raw(Path::new(path))) {
            return self.of_bytes(&inputs.path(path), size);
        }
        let path = &inputs.path(text);
        if files::is_raw(path) {
            return Err(format!("raw bytes need a size, as in @{text}:64x48"));
        }
        let bytes = files::read(path)?;
        if npy::is_meant(path, &bytes) {
            let array = npy::Array::parse(path, bytes)?;
            return self.of_array(&array).map_err(|why| format!("{}: {why}", path.shown()));
        }
        let image = picture::read_png(&bytes);
        let image = image.map_err(|why| format!("{} {why}", path.shown()))?;
        let [width, height] = image.size;
        // Layers lie one below another, and are square when they can be.
        let layers = match self.dimension {
            TextureViewDimension::D1 | TextureViewDimension::D2 => 1,
            _ if height % width == 0 => height / width,
            _ => 1,
        };
        let depth = if image.full > 255 { Depth::Floats } else { Depth::Bytes };
        let blank = self.blank([width, height / layers, layers], depth);
        let mut texture = blank.map_err(|why| format!("{}: {why}", path.shown()))?;
        let scale = if texture.kind() == ScalarKind::Float { image.full.into() } else { 1.0 };
        texture.fill(|texel, channel| f64::from(image.pixels[texel][channel]) / scale);
        Ok(texture)
    }

    fn of_bytes(self, path: &Path, size: [u32; 3]) -> Result<Texture, String> {
        let (blank, bytes) = (self.blank(size, Depth::Bytes)?, files::read(path)?);
        if bytes.len() != blank.bytes.len() {
            let (path, given, size) = (path.shown(), bytes.len(), describe_size(size));
            let (format, needed) = (blank.format(), blank.bytes.len());
            return Err(format!("{path} has {given} bytes, but {size} of {format} takes {needed}"));
        }
        Ok(blank.with_bytes(bytes))
    }

    /// An array's last axes are the rows, the columns and, if there are several, the channels.
    fn of_array(self, array: &npy::Array) -> Result<Texture, String> {
        let (axes, expected) = match self.dimension {
            TextureViewDimension::D1 => (1, "(width, channels)"),
            TextureViewDimension::D2 => (2, "(height, width, channels)"),
            _ => (3, "(layers, height, width, channels)"),
        };
        let shape = array.describe_shape();
        let (sides, channels) = match array.shape.split_at_checked(axes) {
            Some((sides, [])) => (sides, 1),
            Some((sides, &[channels @ 1..=4])) => (sides, channels),
            _ => return Err(format!("its shape is {shape}, but this texture needs {expected}")),
        };
        let size = std::array::from_fn(|at| sides.iter().rev().nth(at).map_or(1, |&it| it as u32));
        let depth = if array.has_bytes() { Depth::Bytes } else { Depth::Floats };
        let mut texture = self.blank(size, depth)?;
        let (format, kind) = (texture.format(), texture.kind());
        let held = usize::from(texture.shape.format.components());
        let is_fixed = matches!(self.class, ImageClass::Storage { .. }) || self.format.is_some();
        if is_fixed && channels != held && (channels, held) != (3, 4) {
            return Err(format!("its shape is {shape}, but {format} has {held} channel(s)"));
        }
        // Bytes are the levels of a picture, as in a PNG.
        let is_levels = array.has_bytes() && kind == ScalarKind::Float;
        let scalar = Scalar { kind, width: 4 };
        if !is_levels {
            array.check_kinds(&[scalar])?;
        }
        for number in (0..array.len()).map(|at| array.get(at)) {
            let held = numbers::value(number, scalar).map(|value| value.word);
            let held = held.map_err(|wanted| format!("it has {number}, but needs {wanted}"))?;
            let mut texel = [0; 16];
            let texel = &mut texel[..texture.texel_bytes()];
            texture.codec.encode([held; 4], texel);
            if kind != ScalarKind::Float && texture.codec.decode(texel)[0] != held {
                return Err(format!("it has {number}, which does not fit in {format}"));
            }
        }
        let scale = if is_levels { 255.0 } else { 1.0 };
        texture.fill(|texel, channel| match channel {
            _ if channel < channels => array.get(texel * channels + channel) / scale,
            3 => 1.0,
            _ => 0.0,
        });
        Ok(texture)
    }

    /// A texture of a pattern. A ramp of floats runs from 0 to 1.
    pub fn made(
        self,
        name: &str,
        (pattern, seed): (Pattern, u64),
        size: [u32; 3],
    ) -> Result<Texture, String> {
        let depth =
            if matches!(pattern, Pattern::Between(..)) { Depth::Floats } else { Depth::Bytes };
        let mut texture = self.blank(size, depth)?;
        let (kind, mut number) = (texture.kind(), pattern.numbers(name, seed));
        let scale = match (pattern, kind) {
            (Pattern::Ramp, ScalarKind::Float) => {
                f64::from(size.iter().product::<u32>().max(2) - 1)
            }
            _ => 1.0,
        };
        if pattern != Pattern::Zeros {
            let scalar = Scalar { kind, width: 4 };
            texture.fill(
                |texel, channel| if channel < 3 { number(texel, scalar) / scale } else { 1.0 },
            );
        }
        Ok(texture)
    }

    fn format(self, depth: Depth) -> TextureFormat {
        self.format.unwrap_or(match self.class {
            ImageClass::Storage { format, .. } => {
                wgpu_naga_bridge::map_storage_format_from_naga(format)
            }
            ImageClass::Sampled { kind: ScalarKind::Uint, .. } => TextureFormat::Rgba32Uint,
            ImageClass::Sampled { kind: ScalarKind::Sint, .. } => TextureFormat::Rgba32Sint,
            ImageClass::Depth { .. } => TextureFormat::Depth16Unorm,
            _ if depth == Depth::Floats => TextureFormat::Rgba32Float,
            _ => TextureFormat::Rgba8Unorm,
        })
    }

    fn blank(self, size: [u32; 3], depth: Depth) -> Result<Texture, String> {
        let format = self.format(depth);
        let shape = TextureShape { size, dimension: self.dimension, format };
        let (limits, given) = (wgpu::Limits::defaults(), describe_size(size));
        if self.fit(size) != size {
            let kind = match self.dimension {
                TextureViewDimension::D1 => "1D texture, which is a single row",
                TextureViewDimension::D2 => "2D texture, which has a single layer",
                _ => "cube, which is six squares, one below another in a PNG",
            };
            return Err(format!("its size is {given}, but the shader declares a {kind}"));
        }
        let (side, layers) = match self.dimension {
            TextureViewDimension::D3 => {
                (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d)
            }
            _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
        };
        if size[0].max(size[1]) > side || size[2] > layers || shape.bytes() as u64 > RESOURCE_BYTES
        {
            return Err(format!(
                "{given} is past the limit of {side} texels a side, {layers} layers and {} MiB",
                RESOURCE_BYTES >> 20
            ));
        }
        let codec = TexelFormat::of(format).ok_or(format!("{format:?} is not supported"))?;
        Ok(Texture { shape, bytes: vec![0; shape.bytes()], codec })
    }
}

impl Texture {
    /// The type of its channels.
    pub fn kind(&self) -> ScalarKind {
        channel_kind(self.shape.format)
    }

    /// Its format, as WGSL spells it.
    pub fn format(&self) -> String {
        self.shape.format_name()
    }

    /// The channels of each texel in turn.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        texture_values(self.shape.format, &self.bytes)
    }

    /// Its layers, one below another. Floats are cut to 0..1 and whole numbers to 0..255.
    pub fn picture(&self) -> Picture {
        let scale = if self.kind() == ScalarKind::Float { 255.0 } else { 1.0 };
        let pixel = |texel: [Value; 4]| {
            let [red, green, blue, alpha] = texel.map(|v| (v.number() * scale).round() as u8);
            match self.shape.format.components() {
                1 => [red, red, red, 255],
                4 => [red, green, blue, alpha],
                _ => [red, green, blue, 255],
            }
        };
        Picture {
            width: self.shape.size[0],
            pixels: texels(self.shape.format, &self.bytes).map(pixel).collect(),
        }
    }

    /// A texture of the same shape with other texels.
    pub(crate) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { shape: self.shape, bytes, codec: self.codec }
    }

    /// How many of its three sides its kind has.
    pub(crate) fn axes(&self) -> usize {
        match self.shape.dimension {
            TextureViewDimension::D1 => 1,
            TextureViewDimension::D2 => 2,
            _ => 3,
        }
    }

    pub(crate) fn texel_bytes(&self) -> usize {
        self.shape.format.block_copy_size(None).unwrap_or(4) as usize
    }

    fn fill(&mut self, mut number: impl FnMut(usize, usize) -> f64) {
        let (codec, size) = (self.codec, self.texel_bytes());
        for (texel, bytes) in self.bytes.chunks_exact_mut(size).enumerate() {
            codec.encode([0, 1, 2, 3].map(|channel| codec.word(number(texel, channel))), bytes);
        }
    }
}

/// One to three sides, as in `64x48`.
fn parse_size(text: &str) -> Option<[u32; 3]> {
    let sides = text.split(['x', 'X', ',']).map(|side| side.trim().parse().ok());
    let sides = sides.collect::<Option<Vec<u32>>>()?;
    let size = std::array::from_fn(|axis| *sides.get(axis).unwrap_or(&1));
    (sides.len() <= 3 && !sides.contains(&0)).then_some(size)
}

/// `64 x 48`, with a third number if there are layers.
pub(crate) fn describe_size([width, height, depth]: [u32; 3]) -> String {
    let layers = if depth > 1 { format!(" x {depth}") } else { String::new() };
    format!("{width} x {height}{layers}")
}

/// A sampler's modes: as given, or else as its name says in Unity, or else linear and clamped.
pub(crate) fn sampler(
    name: &str,
    given: Option<&str>,
) -> Result<(FilterMode, AddressMode), String> {
    const WORDS: [&str; 6] = ["linear", "nearest", "point", "clamp", "repeat", "mirror"];
    let name = name.to_lowercase();
    let named = WORDS.into_iter().filter(|word| name.contains(word));
    let (mut filter, mut edges) = (FilterMode::Linear, AddressMode::ClampToEdge);
    for word in named.chain(given.into_iter().flat_map(|text| text.split(','))) {
        match word.trim() {
            "linear" => filter = FilterMode::Linear,
            "nearest" | "point" => filter = FilterMode::Nearest,
            "clamp" => edges = AddressMode::ClampToEdge,
            "repeat" => edges = AddressMode::Repeat,
            "mirror" => edges = AddressMode::MirrorRepeat,
            _ => {
                return Err(format!(
                    "`{word}` is not a mode; choose linear or nearest, and clamp, repeat or mirror"
                ));
            }
        }
    }
    Ok((filter, edges))
}
