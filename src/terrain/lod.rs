//! Chooses the chunks to draw, so that no height is off by more than a given number of pixels.
//!
//! A chunk is split when its error would show. Its children then start out with their parent's shape and blend to
//! their own as the camera nears, so nothing pops. Neighbours may differ by their errors, and skirts close that gap.

use glam::{DVec3, UVec2};

use super::quadtree::ChunkId;
use super::{Horizon, Terrain};
use crate::bounds::Bounds;
use crate::camera::{Camera, Frustum, Viewport};

/// Turns an error in pixels into an error in height, for one camera.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    eye: DVec3,
    look: DVec3,
    pixels: f64,
    /// The height that is sure to cover no more than a pixel: at a depth of 1 in perspective, and anywhere otherwise.
    height_per_pixel: f64,
    /// The least depth of a visible point, as a share of its distance. `None` for an orthographic lens.
    corner_cosine: Option<f64>,
}

impl Tolerance {
    pub fn new(camera: &Camera, viewport: Viewport, pixels: f64) -> Self {
        let (pose, half) = (&camera.pose, camera.lens.half_extent(viewport, 1.0));
        let perspective = camera.lens.fov_degrees().is_some();
        // A rise also moves a point along the look vector, which shifts it the more the farther off centre it is.
        let sideways = glam::dvec2(pose.right().y, pose.up().y).abs();
        let worst_shift = if perspective { (sideways + half * pose.look().y.abs()).length().max(1.0) } else { 1.0 };
        Self {
            eye: pose.position(),
            look: pose.look(),
            pixels,
            height_per_pixel: 2.0 * half.y / viewport.size().y / worst_shift,
            corner_cosine: perspective.then(|| 1.0 / half.extend(1.0).length()),
        }
    }

    /// The height that covers no more than a pixel anywhere in the box.
    fn pixel_within(&self, bounds: &Bounds) -> f64 {
        let depth = self.corner_cosine.map_or(1.0, |cosine| {
            let nearest = self.look.dot(bounds.centre() - self.eye) - self.look.abs().dot(bounds.half_size());
            nearest.max(bounds.distance_to(self.eye) * cosine)
        });
        self.height_per_pixel * depth
    }

    /// Enough for this chunk's error and a neighbour's, plus a little for rounding.
    fn skirt(&self, bounds: &Bounds) -> f64 {
        let depth = self.corner_cosine.map_or(1.0, |_| bounds.farthest_from(self.eye));
        (2.0 * self.pixels + 0.5) * self.height_per_pixel * depth
    }
}

/// One chunk to draw, laid out as the terrain shader reads it.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Chunk {
    pub first_sample: UVec2,
    pub level: u32,
    /// 1 for a chunk that only an observer sees.
    pub culled: u32,
    /// 0 is the parent's shape and 1 its own.
    pub blend: f32,
    /// In world units.
    pub skirt: f32,
    /// The least that a pixel covers of it, in world units.
    pub pixel: f32,
}

/// What a camera can see, and how closely.
#[derive(Debug, Clone, Copy)]
pub struct Sight {
    pub frustum: Frustum,
    pub tolerance: Tolerance,
}

impl Terrain {
    /// Adds the chunks that `camera` sees, page by page and near to far. Those that it culls are added too if an
    /// `observer` sees them, at the observer's level of detail.
    pub fn select(&self, camera: &Sight, horizon: Option<Horizon>, observer: Option<&Sight>, chunks: &mut Vec<Chunk>) {
        let mut selection = Selection { terrain: self, horizon, observer, chunks };
        let eye = self.to_grid(camera.tolerance.eye);
        let nearest = (eye / f64::from(super::PAGE_CELLS)).as_uvec2().min(self.relief.grid.last());
        let rings = self.relief.tree.roots().map(|root| root.place.manhattan_distance(nearest));
        let (first, last) = rings.fold((u32::MAX, 0), |(first, last), ring| (first.min(ring), last.max(ring)));
        for ring in first..=last {
            for root in self.relief.tree.roots().filter(|root| root.place.manhattan_distance(nearest) == ring) {
                selection.visit(root, 0.0, camera, Frustum::ALL_PLANES, false);
            }
        }
    }
}

struct Selection<'a> {
    terrain: &'a Terrain,
    horizon: Option<Horizon>,
    observer: Option<&'a Sight>,
    chunks: &'a mut Vec<Chunk>,
}

impl Selection<'_> {
    fn visit(&mut self, chunk: ChunkId, parent_error: f64, sight: &Sight, planes: u8, culled: bool) {
        let (terrain, tolerance) = (self.terrain, &sight.tolerance);
        let bounds = terrain.chunk_bounds(chunk);
        // While it blends, a chunk can reach as far as its parent does.
        let reach = bounds.half_size() + DVec3::Y * parent_error.min(tolerance.skirt(&bounds));
        let horizon = self.horizon.as_mut().filter(|_| !culled);
        let is_hidden = |horizon: &&mut Horizon| horizon.hides(&Bounds { max: bounds.centre() + reach, ..bounds });
        let planes = sight.frustum.cut_planes(bounds.centre(), reach, planes);
        let Some(planes) = planes.filter(|_| !horizon.as_ref().is_some_and(is_hidden)) else {
            if let Some(observer) = self.observer.filter(|_| !culled) {
                self.visit(chunk, parent_error, observer, Frustum::ALL_PLANES, true);
            }
            return;
        };
        let error = f64::from(terrain.relief.tree.extent(chunk).error) * terrain.rise_per_unit();
        let pixel = tolerance.pixel_within(&bounds);
        let allowed = tolerance.pixels * pixel;
        if chunk.level > 0 && (error > allowed || tolerance.pixels == 0.0) {
            let middle = (chunk.first_sample() + chunk.last_sample()).as_dvec2() / 2.0;
            let nearest = terrain.to_grid(tolerance.eye).cmpgt(middle).bitmask();
            for child in terrain.relief.tree.children_from(chunk, nearest) {
                self.visit(child, error, sight, planes, culled);
            }
            return;
        }
        // The blend's error runs from the parent's to at most `finish`, so it stays within what is allowed.
        let finish = error.max(parent_error / 2.0);
        let blend = if parent_error > finish { (parent_error - allowed) / (parent_error - finish) } else { 1.0 };
        let blend = blend.clamp(0.0, 1.0);
        horizon.into_iter().for_each(|horizon| horizon.raise(terrain, chunk, (1.0 - blend) * parent_error));
        self.chunks.push(Chunk {
            first_sample: chunk.first_sample(),
            level: chunk.level,
            culled: culled.into(),
            blend: blend as f32,
            skirt: tolerance.skirt(&bounds) as f32,
            pixel: pixel as f32,
        });
    }
}
