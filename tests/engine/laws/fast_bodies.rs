//! Fast bodies stay on their own side of what they hit. `benches/fast_bodies.rs` times the same scenes.

use super::*;
use crate::fast_scenes::*;

#[test]
fn a_pile_that_is_blown_apart_stays_within_thin_walls() {
    const HALF: f32 = 4.0;
    let mut figures = Figures::default();
    for (side, hertz) in first_at_each_rate([4, 7]) {
        for mode in [CcdMode::default(), CcdMode::SweptAll] {
            let (mut scene, cubes) = blasted_pile(side, mode);
            for out in [Vec3::X, -Vec3::X, Vec3::Y, Vec3::Z, -Vec3::Z] {
                let size = Vec3::splat(2.0 * HALF + 1.0) - out.abs() * (2.0 * HALF + 0.9);
                scene.add(fixed(&block(size.x, size.y, size.z), (out * (HALF + 0.05)).to_f64()));
            }
            let start = scene.energy();
            let [outside, energy] = scene.peaks(hertz, 0.3, |scene| {
                let is_inside = |at: Vec3| at.y > 0.0 && at.x.abs().max(at.y).max(at.z.abs()) < HALF;
                let outside = cubes.iter().filter(|&&cube| !is_inside(scene.place(cube))).count();
                [outside as f32, (scene.energy() / start) as f32]
            });
            let case = format!("{} cubes, {mode:?}, {hertz} Hz", cubes.len());
            figures.at_most(&case, "the number outside", outside, 0.0);
            figures.at_most(&case, "the energy over that of the blast", energy, 1.05);
        }
    }
}

/// No face of the boulder is nearer than 0.85 m to its centre, and the ground dips by 0.1 m.
fn assert_boulder_lands(shape: &Shape, landings: impl Iterator<Item = (f32, f32)>) {
    let (mut figures, ground) = (Figures::default(), uneven_ground());
    for (speed, hertz) in landings {
        let (mut scene, boulders) = falling_boulders(&ground, shape, 1, speed);
        let start = scene.energy();
        let [sunk, energy] =
            scene.peaks(hertz, 1.0 / 3.0, |scene| [0.75 - scene.place(boulders[0]).y, (scene.energy() / start) as f32]);
        let case = format!("{:?} at {speed} m/s, {hertz} Hz", shape.kind());
        figures.at_most(&case, "the depth in the ground", sunk, 0.03);
        figures.at_most(&case, "the energy over that at the start", energy, 1.05);
    }
}

#[test]
fn a_fast_hull_lands_on_a_mesh() {
    assert_boulder_lands(&boulder(), at_each_rate([10.0, 30.0, 60.0]));
}

#[test]
fn a_fast_distance_field_lands_on_a_mesh() {
    assert_boulder_lands(
        &boulder().distance_field(None).unwrap(),
        [(10.0, 60.0), (10.0, 120.0), (30.0, 60.0)].into_iter(),
    );
}

#[test]
fn a_volley_of_tumbling_darts_passes_no_loose_plate() {
    let mut figures = Figures::default();
    for (seed, side) in [(1, 12), (2, 20)] {
        let (mut scene, rng) = (Scene::weightless(), &mut crate::testing::Rng::new(seed));
        let plate = scene.add(dynamic(&block(60.0, 60.0, 0.01), Position::ORIGIN).mass(1000.0));
        let throw = |i: u32| {
            let place = point((i % side) as f32 - 6.0, (i / side) as f32 - 6.0, rng.range(-25.0, -5.0));
            let dart = dynamic(&block(0.04, 0.04, 0.4), place)
                .turned(rng.rotation())
                .moving(Vec3::Z * rng.range(50.0, 1000.0));
            scene.add(dart.with_body(|it| it.state.angular_velocity = Vec3::X * 30.0))
        };
        let darts: Vec<_> = (0..side * side).map(throw).collect();
        let [through] = scene.peaks(60.0, 0.5, |scene| {
            let is_through = |&&dart: &&BodyId| {
                let place = scene.state(plate).pose.unapply(scene.state(dart).pose.position);
                (0.0..20.0).contains(&place.z) && place.x.abs().max(place.y.abs()) < 15.0
            };
            [darts.iter().filter(is_through).count() as f32]
        });
        figures.at_most(&format!("{side} by {side}"), "the number through", through, 0.0);
    }
}
