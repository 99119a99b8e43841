//! For every chunk at every level of detail: its range of heights, and how far it strays from the full grid.

use glam::{UVec2, uvec2};
use rayon::prelude::*;

use super::grid::{Grid, Sample, with_samples};
use crate::progress::Progress;

/// Cells along each side of a chunk. At level `n` a cell spans `2ⁿ` samples.
pub const CHUNK_CELLS: u32 = 8;
/// Samples along each side of the largest chunk. Each such page has its own textures, which every device can hold.
pub const PAGE_CELLS: u32 = 2048;
/// A chunk's error is at least this many times its children's, which leaves a distance over which to blend them.
const ERROR_GROWTH: f32 = 1.25;

/// In sample units.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub lowest: f32,
    pub highest: f32,
    pub error: f32,
}

impl Extent {
    const EMPTY: Self = Self { lowest: f32::INFINITY, highest: f32::NEG_INFINITY, error: 0.0 };

    fn union(self, other: Self) -> Self {
        let (lowest, highest) = (self.lowest.min(other.lowest), self.highest.max(other.highest));
        Self { lowest, highest, error: self.error.max(other.error) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChunkId {
    pub level: u32,
    /// Counted in chunks of this level.
    pub place: UVec2,
}

impl ChunkId {
    pub fn first_sample(self) -> UVec2 {
        (self.place * CHUNK_CELLS) << self.level
    }

    /// May lie past the grid's edge.
    pub fn last_sample(self) -> UVec2 {
        ((self.place + 1) * CHUNK_CELLS) << self.level
    }
}

#[derive(Debug)]
struct Level {
    size: UVec2,
    extents: Vec<Extent>,
}

#[derive(Debug)]
pub struct Quadtree {
    levels: Vec<Level>,
}

impl Quadtree {
    pub fn new(grid: &Grid, progress: &Progress) -> Self {
        let top = (grid.last().max_element().next_power_of_two().clamp(CHUNK_CELLS, PAGE_CELLS) / CHUNK_CELLS).ilog2();
        progress.begin("Measuring detail", u64::from((top + 1) * grid.last().y));
        let mut tree = Self { levels: Vec::new() };
        for level in 0..=top {
            let size = grid.last().map(|cells| cells.div_ceil(CHUNK_CELLS << level));
            let mut extents = vec![Extent::EMPTY; size.element_product() as usize];
            extents.par_chunks_mut(size.x as usize).enumerate().for_each(|(row, extents)| {
                for (column, extent) in extents.iter_mut().enumerate() {
                    let chunk = ChunkId { level, place: uvec2(column as u32, row as u32) };
                    *extent = with_samples!(&grid.samples, values => tree.measure(grid, values, chunk));
                }
                progress.advance((CHUNK_CELLS << level).into());
            });
            tree.levels.push(Level { size, extents });
        }
        tree
    }

    fn measure<T: Sample>(&self, grid: &Grid, values: &[T], chunk: ChunkId) -> Extent {
        let (first, last) = (chunk.first_sample(), chunk.last_sample().min(grid.last()));
        let row = |row: u32| &values[grid.span(row, first.x..last.x + 1)];
        if chunk.level == 0 {
            let samples = (first.y..=last.y).flat_map(row).map(|sample| sample.value());
            return samples
                .fold(Extent::EMPTY, |all, value| all.union(Extent { lowest: value, highest: value, error: 0.0 }));
        }
        let children = self.children(chunk).map(|child| self.extent(child)).fold(Extent::EMPTY, Extent::union);
        let step = 1 << chunk.level;
        let mut error = children.error * ERROR_GROWTH;
        for index in first.y..=last.y {
            let top = index - index % step;
            let bottom = (top + step).min(last.y);
            let down = (index - top) as f32 / (bottom - top).max(1) as f32;
            error = error.max(row_error(row(index), row(top), row(bottom), down, step as usize));
        }
        Extent { error, ..children }
    }

    pub fn extent(&self, chunk: ChunkId) -> Extent {
        let level = &self.levels[chunk.level as usize];
        level.extents[(chunk.place.y * level.size.x + chunk.place.x) as usize]
    }

    pub fn whole(&self) -> Extent {
        self.roots().map(|root| self.extent(root)).fold(Extent::EMPTY, Extent::union)
    }

    /// One for each page, row by row.
    pub fn roots(&self) -> impl Iterator<Item = ChunkId> + use<> {
        let (level, size) = (self.levels.len() as u32 - 1, self.levels[self.levels.len() - 1].size);
        (0..size.element_product()).map(move |index| ChunkId { level, place: uvec2(index % size.x, index / size.x) })
    }

    pub fn children(&self, chunk: ChunkId) -> impl Iterator<Item = ChunkId> + use<> {
        self.children_from(chunk, 0)
    }

    /// Starts at the quarter `first` (bit 0 for east, bit 1 for south) and ends at the opposite one.
    pub fn children_from(&self, chunk: ChunkId, first: u32) -> impl Iterator<Item = ChunkId> + use<> {
        let level = chunk.level.saturating_sub(1);
        let size = if chunk.level == 0 { UVec2::ZERO } else { self.levels[level as usize].size };
        let places = (0..4).map(move |index| chunk.place * 2 + uvec2((index ^ first) & 1, (index ^ first) >> 1));
        places.filter(move |place| place.cmplt(size).all()).map(move |place| ChunkId { level, place })
    }
}

/// The height within a cell whose corners are north-west, north-east, south-west and south-east. Cells are split
/// from north-west to south-east, here and in the mesh that is drawn.
pub fn on_triangles<T>([nw, ne, sw, se]: [T; 4], across: T, down: T) -> T
where
    T: Copy + PartialOrd + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<Output = T>,
{
    if across > down { nw + (ne - nw) * across + (se - ne) * down } else { nw + (se - sw) * across + (sw - nw) * down }
}

/// How far `row` strays from the cells of `step` samples between `top` and `bottom`, which it crosses at `down`.
fn row_error<T: Sample>(row: &[T], top: &[T], bottom: &[T], down: f32, step: usize) -> f32 {
    let (mut worst, last) = (0.0, row.len() - 1);
    for left in (0..last).step_by(step) {
        let right = (left + step).min(last);
        let corners = [top[left], top[right], bottom[left], bottom[right]].map(T::value);
        let per_sample = 1.0 / (right - left) as f32;
        for (offset, sample) in (0u16..).zip(&row[left..=right]) {
            let miss = (sample.value() - on_triangles(corners, f32::from(offset) * per_sample, down)).abs();
            // Unlike `max`, this has no NaN rules to slow the hottest loop of loading.
            worst = if miss > worst { miss } else { worst };
        }
    }
    worst
}
