//! Normals from the full-resolution heights, so that lighting does not depend on the level of detail.

use glam::{UVec2, Vec2, vec2};
use rayon::prelude::*;

use super::Terrain;
use super::grid::{Sample, with_samples};

impl Terrain {
    /// What a difference of one sample unit between neighbours adds to the slope, east and north.
    pub fn slope_per_unit(&self) -> Vec2 {
        (self.rise_per_unit() / self.scale.cell).as_vec2()
    }

    /// Writes X and Z of the unit normal of each sample from `first` to `last`, as two bytes with 127 for zero.
    pub fn write_normals(&self, first: UVec2, last: UVec2, texels: &mut [u8]) {
        let (grid, slope_per_unit) = (&self.relief.grid, self.slope_per_unit());
        let width = (last.x - first.x + 1) as usize;
        texels.par_chunks_mut(width * 2).enumerate().for_each(|(offset, texels)| {
            let row = first.y + offset as u32;
            let (north, south) = (row.saturating_sub(1), (row + 1).min(grid.last().y));
            let per_row = slope_per_unit.y / (south - north) as f32;
            with_samples!(&grid.samples, values => {
                let [above, here, below] = [north, row, south].map(|row| &values[grid.span(row, 0..grid.size.x)]);
                for (column, texel) in (first.x as usize..).zip(texels.chunks_exact_mut(2)) {
                    let (west, east) = (column.saturating_sub(1), (column + 1).min(here.len() - 1));
                    let per_column = slope_per_unit.x * if east - west == 2 { 0.5 } else { 1.0 };
                    let fall = vec2(here[west].value() - here[east].value(), below[column].value() - above[column].value());
                    let tilt = fall * vec2(per_column, per_row);
                    let bytes = tilt * (127.0 / (1.0 + tilt.length_squared()).sqrt()) + 127.5;
                    texel.copy_from_slice(&[bytes.x as u8, bytes.y as u8]);
                }
            });
        });
    }
}
