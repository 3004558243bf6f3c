//! One read through a sampler: addressing, filtering, gathering and depth comparison.

use naga::ImageDimension;
use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode};

use crate::resource::{Level, Sampler};

pub struct Lookup<'a, Read> {
    pub levels: &'a [Level],
    /// Decodes the texel at an index of the texture's memory.
    pub read: Read,
    pub sampler: &'a Sampler,
    pub dimension: ImageDimension,
    /// From 0 to 1 along each axis, or for a cube a direction.
    pub position: [f32; 3],
    pub layer: i64,
    pub offset: [i32; 3],
    pub depth_reference: Option<f32>,
}

impl<Read: FnMut(usize) -> [u32; 4]> Lookup<'_, Read> {
    /// Keeps the position half a texel inside the first level.
    pub fn clamp_to_edge(&mut self) {
        for (position, size) in self.position.iter_mut().zip(self.levels[0].size) {
            let half = 0.5 / size as f32;
            *position = position.clamp(half, 1.0 - half);
        }
    }

    /// The level at which the larger gradient spans one texel.
    pub fn level_for(&self, gradients: [[f32; 3]; 2]) -> f32 {
        let size = self.levels[0].size;
        let square = |gradient: [f32; 3]| {
            let mut change = gradient;
            if self.dimension == ImageDimension::Cube {
                let (face, _) = cube_face(self.position);
                let ([u, v, w], [du, dv, dw]) =
                    (on_face(face, self.position), on_face(face, gradient));
                change = [du * w - u * dw, dv * w - v * dw, 0.0].map(|d| d / (2.0 * w * w));
            }
            (0..3).map(|i| change[i] * size[i] as f32).map(|d| d * d).sum::<f32>()
        };
        square(gradients[0]).max(square(gradients[1])).log2() / 2.0
    }

    pub fn filter(&mut self, level: f32) -> [u32; 4] {
        let sampler = self.sampler;
        let level = level.max(sampler.lod_clamp.start).min(sampler.lod_clamp.end);
        let mode = if level > 0.0 { sampler.min_filter } else { sampler.mag_filter };
        let level = level.min((self.levels.len() - 1) as f32);
        if sampler.mipmap_filter == MipmapFilterMode::Nearest || level.fract() == 0.0 {
            return self.filter_level((level - 0.5).ceil() as usize, mode);
        }
        let [fine, coarse] =
            [0, 1].map(|i| self.filter_level(level as usize + i, mode).map(f32::from_bits));
        [0, 1, 2, 3].map(|i| (fine[i] + (coarse[i] - fine[i]) * level.fract()).to_bits())
    }

    /// One component of each of the four texels that linear filtering would weigh.
    pub fn gather(&mut self, component: usize) -> [u32; 4] {
        let (face, at) = self.in_texels(0);
        let [x, y, _] = at.map(|at| (at - 0.5).floor() as i32).map(i64::from);
        [[x, y + 1, 0], [x + 1, y + 1, 0], [x + 1, y, 0], [x, y, 0]]
            .map(|at| self.fetch(0, face, at)[component])
    }

    fn filter_level(&mut self, level: usize, mode: FilterMode) -> [u32; 4] {
        let (face, at) = self.in_texels(level);
        if mode == FilterMode::Nearest {
            return self.fetch(level, face, at.map(|at| (at.floor() as i32).into()));
        }
        let (at, mut sum) = (at.map(|at| at - 0.5), [0.0f32; 4]);
        let low = at.map(f32::floor);
        for corner in 0..1 << self.axes() {
            let (mut weight, mut texel) = (1.0, [0; 3]);
            for axis in 0..self.axes() {
                let (high, fraction) = (corner >> axis & 1, at[axis] - low[axis]);
                weight *= if high == 1 { fraction } else { 1.0 - fraction };
                texel[axis] = i64::from(low[axis] as i32) + high;
            }
            if weight != 0.0 {
                let texel = self.fetch(level, face, texel).map(f32::from_bits);
                (0..4).for_each(|i| sum[i] += weight * texel[i]);
            }
        }
        sum.map(f32::to_bits)
    }

    fn axes(&self) -> usize {
        match self.dimension {
            ImageDimension::D1 => 1,
            ImageDimension::D2 | ImageDimension::Cube => 2,
            ImageDimension::D3 => 3,
        }
    }

    /// The face of a cube, and the position in texels.
    fn in_texels(&self, level: usize) -> (usize, [f32; 3]) {
        let (face, position) = match self.dimension {
            ImageDimension::Cube => cube_face(self.position),
            _ => (0, self.position),
        };
        let size = self.levels[level].size;
        (face, [0, 1, 2].map(|i| position[i] * size[i] as f32 + self.offset[i] as f32))
    }

    fn fetch(&mut self, level: usize, face: usize, at: [i64; 3]) -> [u32; 4] {
        let level = self.levels[level];
        let size = level.size.map(i64::from);
        let mut texel = [0, 0, self.layer.clamp(0, size[2] - 1)];
        if self.dimension == ImageDimension::Cube {
            // A texel past the edge of a face is found on its neighbour.
            let [u, v, _] = at.map(|at| (at as f32 + 0.5) / size[0] as f32 * 2.0 - 1.0);
            let (face, position) = cube_face(off_face(face, u, v));
            let [x, y, _] = position.map(|at| ((at * size[0] as f32) as i64).clamp(0, size[0] - 1));
            texel = [x, y, self.layer.clamp(0, size[2] / 6 - 1) * 6 + face as i64];
        } else {
            for axis in 0..self.axes() {
                texel[axis] = address(self.sampler.address_modes[axis], at[axis], size[axis]);
            }
        }
        let words = (self.read)(level.texel(texel.map(|at| at as u32)));
        match (self.depth_reference, self.sampler.compare) {
            (Some(reference), Some(function)) => {
                [f32::from(compare(function, reference, f32::from_bits(words[0]))).to_bits(); 4]
            }
            _ => words,
        }
    }
}

fn address(mode: AddressMode, at: i64, size: i64) -> i64 {
    match mode {
        AddressMode::Repeat => at.rem_euclid(size),
        AddressMode::MirrorRepeat => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)),
        _ => at.clamp(0, size - 1),
    }
}

fn compare(function: CompareFunction, reference: f32, depth: f32) -> bool {
    match function {
        CompareFunction::Never => false,
        CompareFunction::Less => reference < depth,
        CompareFunction::Equal => reference == depth,
        CompareFunction::LessEqual => reference <= depth,
        CompareFunction::Greater => reference > depth,
        CompareFunction::NotEqual => reference != depth,
        CompareFunction::GreaterEqual => reference >= depth,
        CompareFunction::Always => true,
    }
}

/// The face that a direction points at, and the position on it from 0 to 1.
fn cube_face(direction: [f32; 3]) -> (usize, [f32; 3]) {
    let axis =
        (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [u, v, w] = on_face(face, direction);
    (face, [(u / w + 1.0) / 2.0, (v / w + 1.0) / 2.0, 0.0])
}

/// A vector's parts to the right, downwards and outwards on a face.
fn on_face(face: usize, [x, y, z]: [f32; 3]) -> [f32; 3] {
    [[-z, -y, x], [z, -y, -x], [x, z, y], [x, -z, -y], [x, -y, z], [-x, -y, -z]][face]
}

/// The direction of a point on a face, from -1 to 1 each way.
fn off_face(face: usize, u: f32, v: f32) -> [f32; 3] {
    [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]][face]
}
