//! Shapes as artists export them come to rest on floors as designers build them.

use super::*;
use crate::testing::{Rng, quilt};

/// The hull of a box whose corners are each off by up to `noise`.
fn uneven_block(rng: &mut Rng, sides: Vec3, noise: f32) -> Shape {
    Shape::hull(
        &block(sides.x, sides.y, sides.z).tessellate().0.iter().map(|&it| it + rng.in_cube(noise)).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn prism(sides: u32, radius: f32, half_height: f32) -> Shape {
    let corner = |i: u32| turn(Vec3::Y, 360.0 * (i / 2) as f32 / sides as f32).rotate(v(radius, 0.0, 0.0));
    let corners: Vec<_> =
        (0..2 * sides).map(|i| corner(i) + Vec3::Y * [half_height, -half_height][i as usize % 2]).collect();
    Shape::hull(&corners).unwrap()
}

fn terrain(cells: u32, cell: f32, mut height: impl FnMut(f32, f32) -> f32) -> Shape {
    let place = |i: u32| (i as f32 - 0.5 * cells as f32) * cell;
    let heights: Vec<_> =
        (0..(cells + 1).pow(2)).map(|i| height(place(i % (cells + 1)), place(i / (cells + 1)))).collect();
    Shape::height_field(&HeightFieldDef::new([cells + 1; 2], [cell; 2], &heights)).unwrap()
}

/// Each has its top at about zero, and reaches 6 m from the origin.
fn level_floors(rng: &mut Rng) -> Vec<(&'static str, Thing)> {
    let (below, corner, flat) = (at(0.0, -0.5, 0.0), at(-6.0, 0.0, -6.0), terrain(12, 1.0, |_, _| 0.0));
    let mirrored = |it: &mut ColliderDef| it.scale = v(-2.0, 30.0, 1.5);
    vec![
        ("a plane", fixed(&Shape::plane().unwrap(), Position::ORIGIN)),
        ("a box", fixed(&block(12.0, 1.0, 12.0), below)),
        ("an uneven hull", fixed(&uneven_block(rng, v(12.0, 1.0, 12.0), 2e-3), below)),
        ("a height field", fixed(&flat, corner)),
        ("a fine mesh", fixed(&as_mesh(&terrain(60, 0.2, |_, _| 0.0)), corner)),
        ("an uneven mesh", fixed(&as_mesh(&terrain(24, 0.5, |_, _| rng.range(-1e-3, 1e-3))), corner)),
        ("a mirrored mesh", fixed(&as_mesh(&flat), at(12.0, 0.0, -9.0)).with_collider(mirrored)),
    ]
}

/// Sets each shape down on each floor, and gives the figures of those that stay awake or sink.
fn set_down(figures: &mut Figures, name: &str, mut make: impl FnMut(&mut Rng) -> Shape) {
    let seeds = 6;
    for (floor_name, floor) in level_floors(&mut Rng::new(0)) {
        let (mut awake, mut deepest) = (Vec::new(), 0f32);
        for seed in 0..seeds {
            let (mut rng, mut scene) = (Rng::new(seed), Scene::empty());
            let shape = make(&mut rng);
            scene.add(floor.clone());
            let place = point(rng.range(-2.0, 2.0), 0.05 - shape.bounds().min.y, rng.range(-2.0, 2.0));
            let body = scene.add(dynamic(&shape, place).turned(turn(Vec3::Y, rng.range(0.0, 360.0))));
            scene.pass(60.0, 10.0);
            awake.extend(scene.awake(body).then_some(seed));
            let pose = scene.state(body).pose;
            let lowest = shape.tessellate().0.iter().map(|&it| pose.apply(it).y as f32).fold(f32::MAX, f32::min);
            deepest = deepest.max(-lowest);
        }
        let case = format!("{name} on {floor_name}");
        figures.at_most(&case, &format!("the number awake, {awake:?},"), awake.len() as f32, 0.0);
        figures.at_most(&case, "the depth", deepest, if floor_name.contains("uneven") { 0.004 } else { 0.002 });
    }
}

#[test]
fn uneven_crates_sleep_on_any_floor() {
    let mut figures = Figures::default();
    for (side, noise) in [(1.0, 1e-5), (1.0, 4e-4), (1.0, 2e-3), (0.2, 1e-3)] {
        set_down(&mut figures, &format!("a {side} m crate off by {noise}"), |rng| {
            uneven_block(rng, Vec3::splat(side), noise)
        });
    }
}

#[test]
fn thin_and_slender_shapes_sleep_on_any_floor() {
    let mut figures = Figures::default();
    for half in [v(2.0, 0.004, 1.5), v(0.3, 0.002, 0.2), v(1.0, 0.004, 0.05)] {
        let cloud = |rng: &mut Rng| Shape::hull(&[(); 20].map(|()| rng.in_cube(1.0).scaled(half))).unwrap();
        set_down(&mut figures, &format!("the hull of points within {:?}", half.to_array()), cloud);
    }
    set_down(&mut figures, "a sheet", |_| block(2.0, 0.004, 1.0));
    set_down(&mut figures, "an uneven sheet", |rng| uneven_block(rng, v(2.0, 0.008, 1.0), 1e-3));
    set_down(&mut figures, "a wire", |_| block(2.0, 0.004, 0.004));
    set_down(&mut figures, "a disc", |_| cylinder(0.5, 0.002));
}

#[test]
fn barrels_sleep_on_any_floor() {
    let mut figures = Figures::default();
    set_down(&mut figures, "a cylinder", |_| cylinder(0.3, 0.45));
    set_down(&mut figures, "a prism", |_| prism(24, 0.3, 0.45));
}

#[test]
fn uneven_crates_and_barrels_stand_in_stacks() {
    let mut figures = Figures::default();
    for (seed, noise) in (0..12).zip([1e-5, 4e-4, 2e-3].into_iter().cycle()) {
        let (mut rng, mut scene) = (Rng::new(seed), Scene::with_ground());
        let mut top = WORLD;
        for level in 0..5 {
            let shape = [uneven_block(&mut rng, Vec3::ONE, noise), cylinder(0.5, 0.5), prism(16, 0.5, 0.5)];
            let place = point(rng.range(-0.03, 0.03), 0.505 + 1.005 * level as f32, rng.range(-0.03, 0.03));
            let kind = if seed < 6 { 0 } else { rng.below(3) };
            top = scene.add(dynamic(&shape[kind], place).turned(turn(Vec3::Y, rng.range(0.0, 90.0))));
        }
        scene.pass(60.0, 10.0);
        let case = format!("seed {seed}, off by {noise}");
        figures.at_most(&case, "being awake", scene.awake(top).into(), 0.0);
        figures.near(&case, "the height of the top", scene.place(top).y, 4.5, 0.02);
    }
}

/// A column tips once its weight acts outside its foot, however it is turned about its own axis.
#[test]
fn a_round_column_stands_up_to_its_tipping_angle() {
    let mut figures = Figures::default();
    let columns = [cylinder(0.25, 1.0), cylinder(0.04, 0.08), prism(32, 0.25, 1.0)];
    for ((column, is_mesh), hertz) in first_at_each_rate(columns.iter().flat_map(|it| [(it, false), (it, true)])) {
        let Vec3 { x: radius, y: half_height, .. } = column.bounds().max;
        for (share, yaw) in [0.89, 1.05].into_iter().flat_map(|share| phases(5).map(move |yaw| (share, yaw))) {
            let (mut scene, slab) = (Scene::empty(), block(40.0, 2.0, 40.0));
            let slope = Quat::from_axis_angle(Vec3::Z, (share * radius / half_height).atan());
            let ramp = fixed(&if is_mesh { as_mesh(&slab) } else { slab }, slope.rotate(-Vec3::Y).to_f64());
            scene.add(ramp.turned(slope).material(1.0, 0.0));
            let standing = dynamic(column, slope.rotate(v(0.3, half_height, 0.7)).to_f64()).material(1.0, 0.0);
            let body = scene.add(standing.turned(slope * turn(Vec3::Y, 90.0 * yaw)));
            scene.pass(hertz, 4.0);
            let stands = slope.unrotate(scene.state(body).pose.rotation.rotate(Vec3::Y)).y > 0.99;
            let case = format!("{column:?} at {share} of its angle, turned {yaw}, mesh {is_mesh}, {hertz} Hz");
            figures.near(&case, "standing", stands.into(), (share < 1.0).into(), 0.0);
        }
    }
}

#[test]
fn anything_comes_to_rest_on_rough_ground_and_not_in_it() {
    let mut figures = Figures::default();
    let seeds = 2;
    for (seed, (cell, roughness)) in
        (0..seeds).flat_map(|seed| [(0.7, 0.02), (0.7, 0.15), (0.2, 0.03)].map(|it| (seed, it)))
    {
        let (mut rng, mut scene) = (Rng::new(seed), Scene::empty());
        let ground = terrain((28.0 / cell) as u32, cell, |x, z| {
            rng.range(-roughness, roughness) + (x.abs().max(z.abs()) - 12.0).max(0.0)
        });
        let ground = scene.add(fixed(&ground, at(-14.0, 0.0, -14.0)));
        let rock = |rng: &mut Rng, size: f32| Shape::hull(&[(); 14].map(|()| rng.direction() * size)).unwrap();
        let shapes = [
            cube(),
            rock(&mut rng, 0.5),
            rock(&mut rng, 0.08),
            block(2.0, 0.02, 1.0),
            cylinder(0.25, 0.02),
            cylinder(0.2, 0.6),
            capsule(0.1, 0.6),
            ball(0.2),
        ];
        let drop = |i: usize| {
            let thing = dynamic(&shapes[i % 8], point(2.6 * (i % 8) as f32 - 9.0, 1.5, 2.6 * (i / 8) as f32 - 9.0));
            scene.add(thing.turned(rng.rotation()).with_body(|it| (it.linear_damping, it.angular_damping) = (1.0, 1.0)))
        };
        let bodies: Vec<_> = (0..64).map(drop).collect();
        scene.pass(60.0, 20.0);
        let before: Vec<_> = bodies.iter().map(|&body| scene.place(body)).collect();
        scene.pass(60.0, 4.0);
        let rolls_downhill = |i: usize| scene.place(bodies[i]).y < before[i].y - 1e-5;
        let awake: Vec<_> = (0..64).filter(|&i| scene.awake(bodies[i]) && !rolls_downhill(i)).collect();
        let points = scene.contacts_of(scene.collider_on(ground)).unwrap();
        let case = format!("seed {seed}, cells of {cell} m, bumps of {roughness} m");
        figures.at_most(&case, &format!("the number awake, {awake:?},"), awake.len() as f32, 0.0);
        figures.at_most(&case, "the depth", points.map(|(_, point)| -point.separation).fold(0.0, f32::max), 0.005);
    }
}

/// The box bridges every groove, and nothing stands above the level.
#[test]
fn a_box_slides_over_grooves() {
    let mut figures = Figures::default();
    let grooves = [(0.2, 0.03), (0.2, 0.005), (0.05, 0.05), (0.4, 0.1)];
    for (((width, depth), speed), hertz) in
        first_at_each_rate(grooves.into_iter().flat_map(|it| [2.0, 0.5, 8.0, 20.0].map(|speed| (it, speed))))
    {
        let along = |i: f32| (i / 3.0).floor() + [0.0, width / 2.0, 1.0 - width / 2.0][i as usize % 3];
        let (vertices, triangles) =
            quilt([150, 1], |i, z| v(along(i), if i % 3.0 == 0.0 { -depth } else { 0.0 }, 6.0 * z - 3.0));
        for locks in [AxisLocks::ROTATION, AxisLocks::default()] {
            let mut scene = Scene::empty();
            scene.add(fixed(&Shape::mesh(&vertices, &triangles).unwrap(), Position::ORIGIN).material(0.0, 0.0));
            let slider = dynamic(&block(1.5, 0.5, 1.0), at(2.47, 0.25, 0.0)).material(0.0, 0.0).moving(Vec3::X * speed);
            let body = scene.add(slider.with_body(|it| it.locks = locks));
            let [thrown] = scene.peaks(hertz, 2.0, |scene| [scene.velocity(body).y]);
            let case = format!("{width} m wide, {depth} m deep, {speed} m/s, {locks:?}, {hertz} Hz");
            figures.at_most(&case, "the upward speed", thrown, 0.05);
            figures.near(&case, "the speed", scene.velocity(body).x, speed, 0.01 * speed);
        }
    }
}

#[test]
fn a_falling_body_clears_the_rim_of_a_hole() {
    let mut figures = Figures::default();
    let shapes = [ball(0.3), block(0.6, 0.6, 0.6), capsule(0.3, 0.2), cylinder(0.3, 0.3)];
    for ((shape, slope), hertz) in at_each_rate(shapes.iter().flat_map(|it| [0.0, 0.4, 1.0].map(|slope| (it, slope)))) {
        let mut edit = HeightFieldEdit::new([3, 3], [3, 3], &[]);
        edit.materials = &[Shape::HOLE; 4];
        let holed = terrain(8, 1.0, |x, _| slope * x).edited(&edit).unwrap();
        for (index, [x, z]) in [[0.69, 0.0], [-0.69, 0.0], [0.2, 0.69], [-0.69, -0.69]].into_iter().enumerate() {
            for height in phases(4).map(|phase| 5.0 + 0.6 * phase) {
                let mut scene = Scene::with_ground();
                scene.add(fixed(&if index == 2 { as_mesh(&holed) } else { holed.clone() }, at(-4.0, 3.0, -4.0)));
                let body = scene.add(dynamic(shape, point(x, height, z)));
                scene.pass(hertz, 1.5);
                let case = format!("{:?} from {x}, {height}, {z} on a slope of {slope}, {hertz} Hz", shape.kind());
                let stray = scene.place(body) - v(x, shape.bounds().max.y, z);
                figures.at_most(&case, "the distance from its place", stray.length(), 0.02);
            }
        }
    }
}

/// Bodies that can only move up and down rest at the same heights on both.
#[test]
fn scaled_ground_acts_as_if_built_at_that_size() {
    let mut figures = Figures::default();
    let shapes = [ball(0.5), block(3.0, 0.1, 0.4), capsule(0.15, 1.5), cylinder(0.3, 1.0), mixed_shapes()[3].clone()];
    for (seed, scale) in (0..).zip([v(1.0, 40.0, 1.0), v(-0.5, 20.0, 2.0), v(3.0, 0.1, -1.0), v(-1.0, 8.0, -1.0)]) {
        let rng = &mut Rng::new(seed);
        let stored = terrain(12, 1.0, |x, _| (rng.range(-0.2, 0.2) - 0.5 * x.abs()) / scale.y);
        let (vertices, mut triangles) = stored.tessellate();
        triangles.iter_mut().filter(|_| scale.x * scale.z < 0.0).for_each(|triangle| triangle.reverse());
        let built = Shape::mesh(&vertices.iter().map(|it| it.scaled(scale)).collect::<Vec<_>>(), &triangles).unwrap();
        for (shape, tilt) in
            shapes.iter().flat_map(|it| [turn(Vec3::Z, 90.0), Quat::IDENTITY, rng.rotation()].map(|tilt| (it, tilt)))
        {
            let rest = |ground: &Shape, own: Vec3| {
                let mut scene = Scene::empty();
                scene.add(
                    fixed(ground, v(-6.0, 0.0, -6.0).scaled(scale).to_f64())
                        .material(0.0, 0.0)
                        .with_collider(|it| it.scale = own),
                );
                let lift = |it: &mut BodyDef| (it.locks.linear, it.locks.angular) = ([true, false, true], [true; 3]);
                let body =
                    scene.add(dynamic(shape, at(0.02, 2.0, 0.3)).turned(tilt).material(0.0, 0.0).with_body(lift));
                scene.pass(60.0, 2.0);
                scene.place(body).y
            };
            let mut cast = Query::cast(QueryShape::Convex(shape), Pose::new(at(0.02, 2.0, 0.3), tilt), -Vec3::Y);
            cast.pose.position += v(6.0, 0.0, 6.0).scaled(scale).to_f64();
            let truth = 2.0 - built.query(&Pose::IDENTITY, &cast).unwrap().unwrap().distance;
            for (name, height) in [
                ("built", rest(&built, Vec3::ONE)),
                ("height field", rest(&stored, scale)),
                ("mesh", rest(&as_mesh(&stored), scale)),
            ] {
                figures.near(&format!("{:?} on {name}, {scale:?}", shape.kind()), "the height", height, truth, 0.007);
            }
        }
    }
}

/// Planks lie side by side on the ground, or are the floors of a train's carriages. Nothing on them has friction.
#[test]
fn seams_between_dynamic_bodies_do_not_snag() {
    let mut figures = Figures::default();
    let upright = |it: &mut BodyDef| it.locks = AxisLocks::ROTATION;
    let runners = [-0.2, 0.2].map(|z| (block(0.6, 0.6, 0.1), Transform::at(Vec3::Z * z)));
    let sliders =
        [block(0.6, 0.6, 0.6), ball(0.3), capsule(0.2, 0.1), cylinder(0.3, 0.3), Shape::compound(&runners).unwrap()];
    let plank = block(1.0, 0.2, 2.0);
    let planks = [plank.clone(), as_hull(&plank), Shape::compound(&[(plank, Transform::IDENTITY)]).unwrap()];
    let pairs = sliders.iter().flat_map(|slider| planks.iter().map(move |plank| (slider, plank)));
    for ((slider, plank), hertz) in first_at_each_rate(pairs) {
        for (speed, train) in [(0.5, 0.0), (3.1, 0.0), (13.0, 0.0), (2.0, 30.0)] {
            let mut scene = Scene::empty().sleepless();
            scene.add(ground().material(0.0, 0.0));
            for index in 0..16 {
                scene.add(dynamic(plank, point(index as f32, 0.1, 0.0)).material(0.0, 0.0).moving(Vec3::X * train));
            }
            let thing = dynamic(slider, at(0.07, 0.5, 0.1)).mass(20.0).material(0.0, 0.0).with_body(upright);
            let body = scene.add(thing.moving(Vec3::X * (train + speed)));
            let [thrown] = scene.peaks(hertz, (12.0 / speed).min(3.0), |scene| [scene.velocity(body).y]);
            let case = format!("{:?} at {speed} m/s on {:?} at {train} m/s, {hertz} Hz", slider.kind(), plank.kind());
            figures.at_most(&case, "the upward speed", thrown, 0.05);
            figures.near(&case, "the speed", scene.velocity(body).x - train, speed, 0.01 * speed);
        }
    }
}

#[test]
fn ground_that_is_sculpted_or_replaced_carries_what_lies_on_it() {
    let mut figures = Figures::default();
    let flat = terrain(40, 0.5, |_, _| 0.0);
    let level_at = |kind: usize, height: f32| match kind {
        0 => flat.edited(&HeightFieldEdit::new([10, 10], [21, 21], &[height; 441])).unwrap(),
        1 => as_mesh(&terrain(10, 2.0, |_, _| height)),
        2 => {
            Shape::compound(&[(as_mesh(&block(20.0, 9.0, 20.0)), Transform::at(v(10.0, height - 4.5, 10.0)))]).unwrap()
        }
        _ => Shape::compound(&[(
            block(20.0, 0.2 + height.abs(), 20.0),
            Transform::at(v(10.0, height - 0.1 - 0.5 * height.abs(), 10.0)),
        )])
        .unwrap(),
    };
    for (kind, (stroke, strokes)) in
        (0..4).flat_map(|kind| [(3.0, 1), (0.3, 1), (0.02, 100), (0.25, 12), (-0.1, 10)].map(|it| (kind, it)))
    {
        let mut scene = Scene::empty();
        let ground = scene.add(fixed(&level_at(kind, 0.0), at(-10.0, 0.0, -10.0)));
        let things = [
            (ball(0.05), v(2.0, 0.05, 1.0)),
            (block(1.0, 0.02, 1.0), v(-2.0, 0.01, 1.0)),
            (cube(), v(0.0, 0.5, 0.0)),
            (cube(), v(0.0, 1.5, 0.0)),
            (ball(0.1), v(0.0, 2.1, 0.0)),
        ];
        let bodies = things.map(|(shape, place)| (scene.add(dynamic(&shape, place.to_f64())), place));
        scene.add(fixed(&cube(), at(3.0, 5.0, -3.0)));
        let on_shelf = scene.add(dynamic(&cube(), at(3.0, 6.0, -3.0)));
        scene.pass(60.0, 1.5);
        let (collider, mut thrown) = (scene.collider_on(ground), 0f32);
        for count in 1..=strokes {
            scene.set_collider_shape(collider, &level_at(kind, stroke * count as f32)).unwrap();
            scene.run(1);
            thrown = bodies.iter().map(|&(body, _)| scene.velocity(body).y).fold(thrown, f32::max);
        }
        scene.pass(60.0, 2.0);
        let case = format!("ground {kind}, {strokes} strokes of {stroke} m");
        figures.at_most(&case, "the upward speed", thrown, 0.1);
        figures.near(&case, "the height on the shelf", scene.place(on_shelf).y, 6.0, 0.005);
        for (body, place) in bodies {
            figures.at_most(
                &case,
                "the distance from its place",
                (scene.place(body) - place - Vec3::Y * (stroke * strokes as f32)).length(),
                0.03,
            );
        }
    }
}

#[test]
fn small_plates_that_fall_flat_land_on_a_mesh() {
    let (mut figures, rng) = (Figures::default(), &mut Rng::new(3));
    for (floor_name, floor) in level_floors(rng) {
        let mut scene = Scene::empty();
        scene.add(floor);
        let drop = |i: u8| {
            let (side, place) =
                (rng.range(0.05, 0.4), point(f32::from(i % 10) - 4.5, rng.range(0.1, 3.0), f32::from(i / 10) - 4.5));
            scene.add(dynamic(&block(side, 0.1 * side, side), place).turned(turn(Vec3::Y, rng.range(0.0, 360.0))))
        };
        let plates: Vec<_> = (0..100).map(drop).collect();
        scene.pass(60.0, 1.5);
        figures.at_most(
            floor_name,
            "the number lost",
            plates.iter().filter(|&&it| scene.place(it).y < -0.002).count() as f32,
            0.0,
        );
    }
}

#[test]
fn a_pole_that_has_pierced_a_slope_comes_out() {
    let mut figures = Figures::default();
    for (depth, degrees) in [0.02, 0.03, 0.05].into_iter().flat_map(|depth| [0.0, 5.0, 10.0].map(|it| (depth, it))) {
        let mut scene = Scene::empty();
        let ground = scene.add(fixed(&terrain(8, 1.0, |x, _| -0.2 * x.abs()), at(-4.0, 0.0, -4.0)));
        let pole = dynamic(&block(0.6, 0.036, 0.036), point(0.25, 0.018 - depth, 0.4)).turned(turn(Vec3::Z, degrees));
        scene.add(pole);
        scene.pass(60.0, 2.0);
        let points = scene.contacts_of(scene.collider_on(ground)).unwrap();
        let left = points.map(|(_, point)| -point.separation).fold(0.0, f32::max);
        figures.at_most(&format!("{depth} m under a crest, at {degrees} degrees"), "the depth", left, 0.005);
    }
}

#[test]
fn discs_that_lie_across_folds_come_to_rest() {
    const SIDE: u32 = 18;
    let (mut rng, mut scene) = (Rng::new(1), Scene::empty());
    scene.add(fixed(&terrain(3 * SIDE + 12, 0.7, |_, _| rng.range(-0.08, 0.08)), Position::ORIGIN));
    let drop = |i: u32| {
        let radius = 0.05 * rng.range(1.0, 3.0).powi(2);
        let place = point(4.0 + 2.0 * (i % SIDE) as f32, 0.7, 4.0 + 2.0 * (i / SIDE) as f32);
        let disc = dynamic(&cylinder(radius, 0.12 * radius), place).turned(turn(rng.direction(), 30.0));
        scene.add(disc.with_body(|it| (it.linear_damping, it.angular_damping) = (1.0, 1.0)))
    };
    let discs: Vec<_> = (0..SIDE * SIDE).map(drop).collect();
    scene.pass(30.0, 15.0);
    assert_eq!(discs.iter().filter(|&&disc| scene.awake(disc)).count(), 0);
}

#[test]
fn a_sheet_that_is_pressed_as_deep_as_it_can_go_lies_still() {
    let mut figures = Figures::default();
    for (rate, mass) in [(30.0, 20.0), (60.0, 40.0), (60.0, 160.0), (120.0, 80.0)] {
        let mut scene = Scene::with_ground().sleepless().with(|it| it.max_substeps = it.substeps);
        let sheet = scene.add(dynamic(&block(0.38, 0.01, 0.26), at(0.0, 0.005, 0.0)).mass(0.5));
        scene.add(dynamic(&block(0.1, 0.2, 0.1), at(0.03, 0.11, 0.02)).mass(mass));
        scene.pass(rate, 5.0);
        let case = format!("{mass} kg at {rate} Hz");
        for _ in 0..10 {
            scene.pass(rate, 1.0 / rate);
            // A quarter of its half thickness.
            figures.at_most(&case, "its depth's error", (0.005 - scene.position(sheet).y - 0.00125).abs() as f32, 2e-5);
        }
    }
}
