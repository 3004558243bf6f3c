//! Converts between the bytes of a texel and the four words that a kernel sees.

use half::f16;
use wgpu::TextureFormat as F;

/// How the texels of one texture format are stored.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The width of each channel, from the lowest bits up. Absent channels have none.
    bits: [u32; 4],
    encoding: Encoding,
    blue_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Srgb,
    Snorm,
    Uint,
    Sint,
    Float,
    /// Three mantissas, and their exponent in the fourth channel.
    SharedExponent,
}

impl Format {
    /// `None` for compressed and planar formats, and those with both depth and stencil.
    pub fn of(format: F) -> Option<Self> {
        use Encoding::{Float, SharedExponent, Sint, Snorm, Srgb, Uint, Unorm};
        let encoding = match format {
            F::R8Unorm | F::Rg8Unorm | F::Rgba8Unorm | F::Bgra8Unorm | F::Rgb10a2Unorm => Unorm,
            F::R16Unorm | F::Rg16Unorm | F::Rgba16Unorm | F::Depth16Unorm => Unorm,
            F::Rgba8UnormSrgb | F::Bgra8UnormSrgb => Srgb,
            F::R8Snorm | F::Rg8Snorm | F::Rgba8Snorm => Snorm,
            F::R16Snorm | F::Rg16Snorm | F::Rgba16Snorm => Snorm,
            F::R8Uint | F::Rg8Uint | F::Rgba8Uint | F::Rgb10a2Uint | F::Stencil8 => Uint,
            F::R16Uint | F::Rg16Uint | F::Rgba16Uint | F::R32Uint | F::Rg32Uint | F::Rgba32Uint => {
                Uint
            }
            F::R8Sint | F::Rg8Sint | F::Rgba8Sint => Sint,
            F::R16Sint | F::Rg16Sint | F::Rgba16Sint | F::R32Sint | F::Rg32Sint | F::Rgba32Sint => {
                Sint
            }
            F::R16Float | F::Rg16Float | F::Rgba16Float | F::Rg11b10Ufloat => Float,
            F::R32Float | F::Rg32Float | F::Rgba32Float | F::Depth32Float | F::Depth24Plus => Float,
            F::Rgb9e5Ufloat => SharedExponent,
            _ => return None,
        };
        let channels = u32::from(format.components());
        let each = format.block_copy_size(None).unwrap_or(4) * 8 / channels;
        let bits = match format {
            F::Rgb10a2Unorm | F::Rgb10a2Uint => [10, 10, 10, 2],
            F::Rg11b10Ufloat => [11, 11, 10, 0],
            F::Rgb9e5Ufloat => [9, 9, 9, 5],
            _ => [0, 1, 2, 3].map(|channel| if channel < channels { each } else { 0 }),
        };
        let blue_first = matches!(format, F::Bgra8Unorm | F::Bgra8UnormSrgb);
        Some(Self { bits, encoding, blue_first })
    }

    /// The red, green, blue and alpha words that a kernel reads from a texel.
    pub fn decode(self, bytes: &[u8]) -> [u32; 4] {
        let mut texel = match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.iter().rfold(0u128, |texel, &byte| texel << 8 | u128::from(byte)),
        };
        let mut words = [0, 0, 0, self.word(1.0)];
        for (channel, &bits) in self.bits.iter().enumerate().filter(|&(_, &bits)| bits > 0) {
            let largest = u32::MAX >> (32 - bits);
            let unsigned = texel as u32 & largest;
            let signed = (unsigned << (32 - bits)) as i32 >> (32 - bits);
            let fraction = unsigned as f32 / largest as f32;
            texel >>= bits;
            words[channel] = match self.encoding {
                Encoding::Srgb if channel < 3 => srgb_to_linear(fraction).to_bits(),
                Encoding::Unorm | Encoding::Srgb => fraction.to_bits(),
                Encoding::Snorm => (signed as f32 / (largest / 2) as f32).max(-1.0).to_bits(),
                Encoding::Sint => signed as u32,
                // The smaller floats are an f16 without its sign and lowest bits.
                Encoding::Float if bits <= 16 => {
                    f16::from_bits((unsigned << 15u32.saturating_sub(bits)) as u16)
                        .to_f32()
                        .to_bits()
                }
                Encoding::Float | Encoding::Uint | Encoding::SharedExponent => unsigned,
            };
        }
        if self.encoding == Encoding::SharedExponent {
            let [red, green, blue, _] = words.map(|m| m as f32 * 2f32.powi(words[3] as i32 - 24));
            return [red, green, blue, 1.0].map(f32::to_bits);
        }
        self.reorder(words)
    }

    /// Stores a texel. Not for `Rgb9e5Ufloat`, which nothing may write.
    pub fn encode(self, words: [u32; 4], bytes: &mut [u8]) {
        let (words, mut texel) = (self.reorder(words), 0u128);
        for (channel, &bits) in self.bits.iter().enumerate().rev().filter(|&(_, &bits)| bits > 0) {
            let largest = u32::MAX >> (32 - bits);
            let (word, float) = (words[channel], f32::from_bits(words[channel]));
            let scale = |value: f32, low, by: u32| {
                (value.clamp(low, 1.0) * by as f32).round_ties_even() as i32 as u32
            };
            let encoded = match self.encoding {
                Encoding::Srgb if channel < 3 => scale(linear_to_srgb(float), 0.0, largest),
                Encoding::Unorm | Encoding::Srgb => scale(float, 0.0, largest),
                Encoding::Snorm => scale(float, -1.0, largest / 2),
                Encoding::Uint | Encoding::SharedExponent => word.min(largest),
                Encoding::Sint => {
                    (word as i32).clamp(!(largest / 2) as i32, (largest / 2) as i32) as u32
                }
                Encoding::Float if bits == 32 => word,
                Encoding::Float if bits == 16 => f16::from_f32(float).to_bits().into(),
                Encoding::Float => {
                    u32::from(f16::from_f32(float.max(0.0)).to_bits()) >> (15 - bits)
                }
            };
            texel = texel << bits | u128::from(encoded & largest);
        }
        bytes.copy_from_slice(&texel.to_le_bytes()[..bytes.len()]);
    }

    /// A number as a kernel would hold it for this format.
    pub fn word(self, number: f64) -> u32 {
        match self.encoding {
            Encoding::Uint => number as u32,
            Encoding::Sint => number as i32 as u32,
            _ => (number as f32).to_bits(),
        }
    }

    fn reorder(self, [first, green, third, alpha]: [u32; 4]) -> [u32; 4] {
        match self.blue_first {
            true => [third, green, first, alpha],
            false => [first, green, third, alpha],
        }
    }
}

fn srgb_to_linear(value: f32) -> f32 {
    match value <= 0.04045 {
        true => value / 12.92,
        false => ((value + 0.055) / 1.055).powf(2.4),
    }
}

fn linear_to_srgb(value: f32) -> f32 {
    match value <= 0.003_130_8 {
        true => value * 12.92,
        false => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    }
}
