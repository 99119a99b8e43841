use super::*;
use crate::camera::{Camera, Frustum, Pose, Viewport};

fn terrain(size: UVec2, cell: f64, height: impl Fn(u32, u32) -> f32) -> Terrain {
    let samples = Samples::Float((0..size.element_product()).map(|i| height(i % size.x, i / size.x)).collect());
    let relief = Relief::new(Grid { size, samples }, None, &Progress::default()).unwrap();
    Terrain::new(relief, Scale { cell: DVec2::splat(cell), metres_per_unit: 1.0, metres_at_zero: 0.0 }, Land::Invented)
}

fn hills() -> Terrain {
    terrain(uvec2(300, 210), 4.0, |x, y| {
        40.0 * crate::noise::fractal(glam::vec2(x as f32, y as f32) / 300.0, 4, 6, 0.5, 1)
    })
}

fn chunks(terrain: &Terrain, eye: DVec3) -> Vec<Chunk> {
    let camera = Camera { pose: Pose::look_at(eye, eye + dvec3(0.0, -0.2, 1.0)).unwrap(), ..Camera::default() };
    let everything = Frustum::new(glam::DMat4::orthographic_lh(-1e6, 1e6, -1e6, 1e6, -1e6, 1e6));
    let mut chunks = Vec::new();
    terrain.select(
        &Sight { frustum: everything, tolerance: Tolerance::new(&camera, Viewport::default(), 2.0) },
        None,
        None,
        &mut chunks,
    );
    chunks
}

#[test]
fn the_ground_is_centred_with_row_0_to_the_north() {
    let ramp = terrain(uvec2(5, 3), 10.0, |x, y| (x + 100 * y) as f32);
    assert_eq!(ramp.ground(dvec3(-20.0, 0.0, 10.0)), Some(0.0));
    assert_eq!(ramp.ground(dvec3(20.0, 0.0, -10.0)), Some(204.0));
    assert_eq!(ramp.ground(dvec3(5.0, 0.0, 2.5)), Some(77.5));
    assert_eq!(ramp.ground(dvec3(21.0, 0.0, 0.0)), None);
}

#[test]
fn a_ray_stops_on_the_ground() {
    let ramp = terrain(uvec2(101, 101), 1.0, |x, _| x as f32);
    // The surface is y = x + 50.
    let mut ray = Ray::between(dvec3(-50.0, 60.0, 3.3), dvec3(50.0, 60.0, 3.3));
    assert!(ramp.stop(&mut ray) && ray.at(ray.end).abs_diff_eq(dvec3(10.0, 60.0, 3.3), 1e-9));
    assert!(!ramp.stop(&mut Ray::between(dvec3(0.0, 101.0, 0.0), dvec3(50.0, 101.0, 0.0))));
}

#[test]
fn voids_are_counted_and_follow_their_surroundings() {
    let holed = terrain(uvec2(64, 64), 1.0, |x, y| {
        if (20..30).contains(&x) && (20..27).contains(&y) { f32::NAN } else { 500.0 + x as f32 }
    });
    assert_eq!((holed.relief.voids, holed.relief.range), (70, dvec2(500.0, 563.0)));
    for x in 20..30 {
        assert!((holed.relief.grid.at(uvec2(x, 23)) - 500.0 - x as f32).abs() < 3.0);
    }
}

#[test]
fn chunks_cover_every_cell_once() {
    let (hills, mut covered) = (hills(), vec![0; 299 * 209]);
    let chunks = chunks(&hills, dvec3(0.0, 100.0, -3000.0));
    assert!(chunks.iter().any(|chunk| chunk.level > 0));
    for chunk in chunks {
        let (first, span) = (chunk.first_sample, CHUNK_CELLS << chunk.level);
        for y in first.y..(first.y + span).min(209) {
            (first.x..(first.x + span).min(299)).for_each(|x| covered[(y * 299 + x) as usize] += 1);
        }
    }
    assert!(covered.iter().all(|&count| count == 1));
}

#[test]
fn a_chunk_splits_into_children_of_its_own_shape() {
    let hills = hills();
    let (mut before, mut splits) = (chunks(&hills, dvec3(0.0, 100.0, -6000.0)), 0);
    for step in 1..5000 {
        let after = chunks(&hills, dvec3(0.0, 100.0, f64::from(step) - 6000.0));
        for parent in &before {
            if let Some(child) = after.iter().find(|c| c.first_sample == parent.first_sample && c.level < parent.level)
            {
                assert!(
                    parent.blend > 0.98 && child.blend < 0.02 && child.level + 1 == parent.level,
                    "{parent:?} {child:?}"
                );
                splits += 1;
            }
        }
        before = after;
    }
    assert!(splits > 20);
}

#[test]
fn a_wall_casts_a_shadow_as_long_as_trigonometry_says() {
    let wall = terrain(uvec2(101, 101), 1.0, |x, _| if x == 20 { 30.0 } else { 0.0 });
    let cover = Cover::bake(&wall, &Lighting { sun: Sun { azimuth: 270.0, elevation: 45.0 }, posts: Vec::new() });
    let [sun, sky] = [0, 1].map(|channel| [10, 21, 47, 52, 95].map(|x| cover.texels[50 * 101 + x][channel]));
    assert_eq!(sun, [255, 0, 0, 255, 255]);
    assert!(sky[1] < 200 && sky[4] == 255, "{sky:?}");
}
