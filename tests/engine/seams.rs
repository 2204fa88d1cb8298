//! Bodies glide over the joins of flush floors, and are still stopped by what is really in their way.

use crate::scene::*;
use crate::testing::Rng;
use keel::*;

fn slippery(thing: Thing) -> Thing {
    thing.material(0.0, 0.0)
}

/// A flat mesh from x = -2 to 24, 4 m wide.
fn flat_mesh(cell: f32) -> Shape {
    let (across, along) = ((4.0 / cell).round() as u32, (26.0 / cell).round() as u32);
    let vertex = |i: u32| v((i / (across + 1)) as f32 * cell - 2.0, 0.0, (i % (across + 1)) as f32 * cell - 2.0);
    let halves = |i: u32| {
        let (a, b) = (i + i / across, i + i / across + across + 1);
        [[a, a + 1, b], [a + 1, b + 1, b]]
    };
    let vertices: Vec<_> = (0..(across + 1) * (along + 1)).map(vertex).collect();
    Shape::mesh(&vertices, &(0..across * along).flat_map(halves).collect::<Vec<_>>()).unwrap()
}

fn tile_places() -> impl Iterator<Item = Vec3> {
    (0..26 * 4).map(|i| v((i / 4) as f32 - 1.5, -0.5, (i % 4) as f32 - 1.5))
}

/// Floors with their tops at zero from x = -2 to 24.
fn floors() -> Vec<(&'static str, Vec<Thing>)> {
    let field = Shape::height_field(&HeightFieldDef::new([17, 17], [1.0; 2], &[0.0; 289])).unwrap();
    let tile = cube();
    let compound =
        Shape::compound(&tile_places().map(|place| (tile.clone(), Transform::at(place))).collect::<Vec<_>>());
    let separate = |shape: Shape| tile_places().map(|place| fixed(&shape, place.to_f64())).collect();
    let staggered = |place: Vec3| place + Vec3::Z * if place.x.rem_euclid(2.0) < 1.0 { 0.2 } else { -0.2 };
    vec![
        ("a fine mesh", vec![fixed(&flat_mesh(0.1), Position::ORIGIN)]),
        ("two height fields", vec![fixed(&field, at(-6.0, 0.0, -8.0)), fixed(&field, at(10.0, 0.0, -8.0))]),
        ("a compound", vec![fixed(&compound.unwrap(), Position::ORIGIN)]),
        ("boxes", separate(tile.clone())),
        ("bricks", tile_places().map(|place| fixed(&tile, staggered(place).to_f64())).collect()),
        ("hulls", separate(as_hull(&tile))),
        ("meshes", separate(as_mesh(&tile))),
        ("kinematic boxes", tile_places().map(|place| kinematic(&tile, place.to_f64())).collect()),
    ]
}

fn scene_of(floor: impl IntoIterator<Item = Thing>) -> Scene {
    let mut scene = Scene::empty().sleepless();
    floor.into_iter().for_each(|thing| _ = scene.add(slippery(thing)));
    scene
}

/// Bodies whose centres rest at 0.5.
fn sliders() -> Vec<Thing> {
    let start = at(0.0, 0.5, 0.0);
    let runners = [-0.4, 0.4].map(|z| (block(1.0, 1.0, 0.2), Transform::at(v(0.0, 0.0, z))));
    let upright = |body: &mut BodyDef| body.locks = AxisLocks::ROTATION;
    vec![
        dynamic(&cube(), start),
        dynamic(&Shape::capsule(0.25, 0.25).unwrap(), start).with_body(upright),
        dynamic(&ball(0.5), start),
        dynamic(&Shape::cylinder(0.5, 0.5).unwrap(), start),
        dynamic(&Shape::compound(&runners).unwrap(), start),
    ]
}

#[test]
fn a_ball_crosses_the_join_of_two_separate_cubes() {
    let cube = block(2.0, 2.0, 2.0);
    for start in (0..20).map(|i| -1.5 + 0.0043 * f64::from(i)) {
        let mut scene = scene_of([fixed(&cube, at(-1.0, -1.0, 0.0)), fixed(&cube, at(1.0, -1.0, 0.0))]);
        let ball = scene.add(slippery(dynamic(&ball(0.1), at(start, 0.1, 0.0)).moving(v(5.0, 0.0, 0.0))));
        scene.run(10);
        scene.watch(20, |scene| {
            assert_near(scene.velocity(ball).y, 0.0, 0.01);
            assert_near(scene.velocity(ball).x, 5.0, 0.01);
        });
        assert!(scene.position(ball).x > 0.9);
    }
}

#[test]
fn bodies_glide_over_every_kind_of_flush_floor() {
    let rng = &mut Rng::new(1);
    for (name, floor) in floors() {
        for slider in sliders() {
            let mut scene = scene_of(floor.clone());
            // Some run with a side or their middle along a join.
            let start = at(rng.range(-0.5, 0.5).into(), 0.5, [0.0, 0.4995, 0.23][rng.below(3)]);
            let context = format!("{:?} from {start:?} on {name}", slider.shape.kind());
            let body =
                scene.add(slippery(slider.with_body(|body| body.state.pose.position = start).moving(v(5.0, 0.0, 0.0))));
            scene.watch(240, |scene| {
                let state = scene.state(body);
                assert!((state.pose.position.y - 0.5).abs() < 0.002, "{context}: {state:?}");
                assert!(
                    state.pose.rotation.to_rotation_vector().length() < 0.1f32.to_radians(),
                    "{context}: {state:?}"
                );
            });
            assert!((scene.position(body).x - start.x - 20.0).abs() < 0.02, "{context}: {:?}", scene.state(body));
        }
    }
}

#[test]
fn a_rolling_ball_and_barrel_do_not_hop_at_joins() {
    let barrel = Shape::cylinder(0.5, 0.5).unwrap();
    for (name, floor) in floors() {
        let mut scene = Scene::empty().sleepless();
        floor.into_iter().for_each(|thing| _ = scene.add(thing));
        let rollers = [
            dynamic(&ball(0.5), at(0.0, 0.5, -1.0)),
            dynamic(&barrel, at(0.0, 0.5, 0.8)).turned(Quat::from_axis_angle(Vec3::X, std::f32::consts::FRAC_PI_2)),
        ];
        let bodies = rollers.map(|thing| scene.add(thing.moving(v(4.1, 0.0, 0.0)).spinning(v(0.0, 0.0, -8.2))));
        scene.run(10);
        scene.watch(200, |scene| {
            for body in bodies {
                assert!(scene.velocity(body).y.abs() < 0.03, "on {name}: {:?}", scene.state(body));
            }
        });
        assert!(bodies.iter().all(|&body| scene.position(body).x > 13.0), "on {name}");
    }
}

#[test]
fn a_box_slides_along_a_wall_of_separate_blocks() {
    let wall = (0..24).map(|i| fixed(&cube(), at(f64::from(i) - 1.0, 0.5, 1.0)));
    let mut scene = scene_of(wall.chain([ground()])).with(|settings| settings.gravity.z = 5.0);
    let body = scene.add(slippery(dynamic(&block(0.6, 0.6, 0.6), at(0.0, 0.3, 0.2)).moving(v(4.7, 0.0, 0.0))));
    scene.watch(240, |scene| assert_near(scene.velocity(body).x, 4.7, 0.01));
}

#[test]
fn a_step_of_a_centimetre_stops_a_box() {
    for (name, floor) in floors() {
        let mut scene = scene_of(floor.into_iter().chain([fixed(&block(1.0, 1.0, 4.0), at(2.5, -0.49, 0.0))]));
        let body = scene.add(slippery(dynamic(&cube(), at(0.0, 0.5, 0.3)).moving(v(0.5, 0.0, 0.0))));
        scene.run(300);
        assert!(scene.position(body).x < 1.51, "on {name}: {:?}", scene.state(body));
    }
}

#[test]
fn a_wall_stops_everything_that_slides_at_it() {
    let corners = [[0.5, -0.5], [-0.5, -0.5], [-0.5, -0.2]].map(|[x, y]| [-0.3, 0.3].map(|z| v(x, y, z)));
    let wedge = dynamic(&Shape::hull(corners.as_flattened()).unwrap(), at(0.0, 0.5, 0.0));
    for slider in sliders().into_iter().chain([wedge]) {
        let mut scene = scene_of([ground(), fixed(&block(1.0, 2.0, 4.0), at(2.5, 1.0, 0.0))]);
        let reach = f64::from(slider.shape.bounds().max.x);
        let body = scene.add(slippery(slider.moving(v(1.0, 0.0, 0.0))));
        scene.watch(180, |scene| assert!(scene.position(body).x < 2.005 - reach, "{:?}", scene.state(body)));
    }
}

#[test]
fn a_ball_dips_into_a_gap_and_rests_on_both_its_edges() {
    let slab = block(2.0, 1.0, 2.0);
    let mut scene = Scene::empty();
    [-1.3, 1.3].into_iter().for_each(|x| _ = scene.add(fixed(&slab, at(x, -0.5, 0.0))));
    let body = scene.add(dynamic(&ball(0.5), at(-0.5, 0.5, 0.0)).moving(v(0.3, 0.0, 0.0)).spinning(v(0.0, 0.0, -0.6)));
    scene.run(400);
    assert_near(scene.position(body).x, 0.0, 0.005);
    assert_near(scene.position(body).y, 0.4, 0.005);
}

#[test]
fn a_plank_across_joins_rests_and_sleeps() {
    for (name, floor) in floors() {
        let mut scene = Scene::empty();
        floor.into_iter().for_each(|thing| _ = scene.add(thing));
        let turned = Quat::from_axis_angle(v(0.02, 1.0, 0.05), 0.5);
        let plank = scene.add(dynamic(&block(2.5, 0.1, 0.6), at(10.1, 0.15, 0.1)).turned(turned));
        scene.run(120);
        assert!(
            !scene.awake(plank) && (scene.position(plank).y - 0.05).abs() < 0.002,
            "on {name}: {:?}",
            scene.state(plank)
        );
    }
}
