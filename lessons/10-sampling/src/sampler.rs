//! What a sampler does, on the CPU.

use gpu_core::wgpu::{AddressMode, FilterMode};

/// A texture with its sampler.
pub struct Source {
    pub size: [u32; 2],
    /// Where there are only two channels, blue is 0 and alpha 255.
    pub texels: Vec<[u8; 4]>,
    pub filter: FilterMode,
    pub edges: AddressMode,
}

impl Source {
    /// The levels at `uv`.
    pub fn sample(&self, uv: [f64; 2]) -> [u8; 4] {
        let (x, y) = (uv[0] * f64::from(self.size[0]), uv[1] * f64::from(self.size[1]));
        if self.filter == FilterMode::Nearest {
            return self.texel(x.floor(), y.floor());
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (across, down) = (x - 0.5 - left, y - 0.5 - top);
        let (a, b) = (self.texel(left, top), self.texel(left + 1.0, top));
        let (c, d) = (self.texel(left, top + 1.0), self.texel(left + 1.0, top + 1.0));
        let row = |a: u8, b: u8| f64::from(a) * (1.0 - across) + f64::from(b) * across;
        std::array::from_fn(|i| {
            (row(a[i], b[i]) * (1.0 - down) + row(c[i], d[i]) * down).round() as u8
        })
    }

    fn texel(&self, x: f64, y: f64) -> [u8; 4] {
        let inside = |at: f64, size: u32| match self.edges {
            AddressMode::Repeat => (at as i32).rem_euclid(size as i32) as u32,
            _ => (at as u32).min(size - 1),
        };
        self.texels[(inside(y, self.size[1]) * self.size[0] + inside(x, self.size[0])) as usize]
    }
}
