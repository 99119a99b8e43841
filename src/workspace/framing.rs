//! A good view, lens and speed for a scene that came with none.

use glam::{DVec3, dvec3};

use crate::bounds::Bounds;
use crate::camera::{Camera, CameraKind, Error, LARGEST, Lens, Pose, Projection, Viewport};
use crate::controller::Controller;
use crate::formats::{CameraChoice, Document};
use crate::round::round_up;
use crate::terrain::{Land, Terrain};

/// A point has no size to frame, and an empty box not even a place.
fn usable(bounds: &Bounds) -> Bounds {
    let centre = if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() };
    if !bounds.is_empty() && bounds.radius() > 1e-9 { *bounds } else { Bounds { min: centre - 1.0, max: centre + 1.0 } }
}

pub fn camera(choice: CameraChoice, document: &Document, bounds: &Bounds, viewport: Viewport) -> Result<Camera, Error> {
    let (bounds, projection) = (usable(bounds), choice.projection.unwrap_or(Lens::default().projection()));
    let facing = Pose::look_at(DVec3::ZERO, dvec3(-0.42, -0.36, 1.0))?;
    let pose = choice.pose.unwrap_or_else(|| match document.terrain() {
        Some(terrain) => over_terrain(terrain).unwrap_or(facing),
        None => around(&bounds, &facing, projection, viewport),
    });
    let near =
        round_up(document.terrain().map_or(bounds.radius() / 100.0, |terrain| (terrain.scale.cell.x / 20.0).min(0.5)));
    // With room to back away.
    let far = round_up(bounds.farthest_from(pose.position()) + 2.0 * bounds.radius()).min(LARGEST);
    let near = choice.near.unwrap_or(choice.far.map_or(near, |far| near.min(far.abs() / 10.0)));
    let lens = Lens::new(projection, near, choice.far.unwrap_or(far.max(near * 10.0)))?;
    Ok(Camera { kind: choice.kind.unwrap_or(CameraKind::Aircraft), pose, lens })
}

/// Backs a pose away along its look until the box fits the picture.
pub fn around(bounds: &Bounds, pose: &Pose, projection: Projection, viewport: Viewport) -> Pose {
    let bounds = usable(bounds);
    let fov =
        if let Projection::Perspective { fov_degrees } = projection { fov_degrees } else { Lens::DEFAULT_FOV_DEGREES };
    let narrowest = ((fov.to_radians() / 2.0).tan() * viewport.aspect().min(1.0)).atan();
    pose.at(bounds.centre() - pose.look() * (1.1 * bounds.radius() / narrowest.sin()))
}

/// Looks at the summit from a little above it, from the side where most of the terrain lies behind it.
fn over_terrain(terrain: &Terrain) -> Result<Pose, Error> {
    let (bounds, summit) = (terrain.bounds(), terrain.summit());
    let (size, relief) = (bounds.max - bounds.min, bounds.max.y - bounds.min.y);
    let width = size.x.max(size.z);
    let distance = (relief * 6.0).clamp(width * 0.04, width * 0.42);
    let inside = |point: DVec3| point.clamp(bounds.min + size * 0.03, bounds.max - size * 0.03);
    let candidates = (0..16).map(|step| {
        let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 16.0).sin_cos();
        let (look, spot) = (dvec3(sin, 0.0, cos), inside(summit - dvec3(sin, 0.0, cos) * distance));
        let beyond = inside(summit + look * distance * 2.0);
        // Room on both sides of the summit matters most; then low ground to look across, and a northward view.
        let room = 3.0 * (summit - spot).dot(look) / distance + 0.5 * (beyond - summit).dot(look) / distance;
        (room + 0.6 * (summit.y - terrain.nearest_ground(spot)) / relief.max(1e-9) + 0.25 * cos, spot)
    });
    let spot = candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(summit, |(_, spot)| spot);
    let eye = spot.with_y(summit.y + 0.07 * distance);
    Pose::look_at(eye, summit - DVec3::Y * (0.11 * distance))
}

pub fn controller(document: &Document, bounds: &Bounds, camera: &Camera) -> Controller {
    let bounds = usable(bounds);
    let (base_speed, speed_per_height) = match document.terrain() {
        Some(terrain) if terrain.land == Land::Dunes => (4.0, 0.0),
        Some(terrain) => (round_up(terrain.bounds().radius() / 4000.0).max(terrain.scale.cell.x.min(2.0)), 0.6),
        None => (round_up(bounds.farthest_from(camera.pose.position()) / 12.0), 0.0),
    };
    Controller { base_speed, speed_per_height, throttle: 1.0, follow_ground: true }
}
