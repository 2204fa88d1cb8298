//! What a shape displaces at an instant.

use super::*;
use crate::hulls::{Mesh, below, corners, globe, wigley};
use crate::testing::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f32::consts::PI;

fn mesh((vertices, triangles): &Mesh) -> Shape {
    Shape::mesh(vertices, triangles).unwrap()
}

fn random_shape(rng: &mut Rng, kind: usize) -> Shape {
    let (r, h) = (rng.range(0.3, 1.0), rng.range(0.1, 1.0));
    let shape = match kind {
        0 => Shape::cuboid(Vec3::new(r, h, 0.5)),
        1 => Shape::hull(&[(); 20].map(|()| rng.in_cube(1.0))),
        2 => mesh(&globe(5, 8, |point| point * rng.range(0.6, 1.0))).scaled(Vec3::new(-r, 1.0, 1.5)),
        3 => Shape::sphere(r),
        4 => Shape::capsule(r, h),
        5 => Shape::cylinder(r, h),
        // Its parts lie apart.
        _ => Shape::compound(&[1, 4, 5].map(|kind| {
            (random_shape(rng, kind), Transform::new(Vec3::X * [0.0, -3.75, 0.0, 0.0, 0.0, 3.45][kind], rng.rotation()))
        })),
    };
    shape.unwrap()
}

/// Integrates over a lattice of vertical lines, each of which enters and leaves a round shape once.
fn sliced(inside: impl Fn(Position) -> bool, level: f64) -> (f64, Position, f64) {
    const LINES: usize = 90;
    let (cell, mut volume, mut moment, mut waterplane) = (4.2 / LINES as f64, 0.0, Position::ORIGIN, 0.0);
    for (x, z) in (0..LINES * LINES).map(|i| ((i % LINES) as f64 * cell - 2.077, (i / LINES) as f64 * cell - 2.083)) {
        let holds = |y: f64| inside(Position::new(x, y, z));
        let Some(within) = (-100..100).map(|i| f64::from(i) * 0.021).find(|&y| holds(y)) else { continue };
        let end = |far: f64| {
            (0..24).fold(
                [within, far],
                |[a, b], _| if holds(0.5 * (a + b)) { [0.5 * (a + b), b] } else { [a, 0.5 * (a + b)] },
            )[0]
        };
        let (bottom, top) = (end(-3.0).min(level), end(3.0).min(level));
        volume += (top - bottom) * cell * cell;
        moment += Position::new(x, 0.5 * (top + bottom), z) * ((top - bottom) * cell * cell);
        waterplane += f64::from(holds(level)) * cell * cell;
    }
    (volume, moment, waterplane)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_parts_above_and_below_any_plane_make_the_whole(seed: u64, far in prop::sample::select(vec![0.0, 1e4f32])) {
        let rng = &mut Rng::new(seed);
        for kind in 0..7 {
            let (shape, pose) = (random_shape(rng, kind), Pose::new((rng.direction() * far).to_f64(), rng.rotation()));
            let (down, fluid) =
                (rng.direction(), with(FluidDef::default(), |fluid| fluid.position = pose.apply(rng.in_cube(0.6))));
            let body = solid(&shape, 500.0, pose);
            let [under, over] = [down, -down].map(|down| {
                forces(&with(WaterStep::default(), |step| step.gravity = down * G), std::slice::from_ref(&fluid), &body)
                    .unwrap()
            });
            let whole = immersion(&[with(FluidDef::default(), |fluid| fluid.position.y = 2e4)], &body);
            let moment = |part: &Immersion| {
                pose.unapply(if part.volume > 0.0 { part.center } else { pose.position }) * part.volume
            };
            assert_near(whole.volume, shape.volume(), 2e-5);
            assert_near(under.volume + over.volume, shape.volume(), 2e-5);
            assert_near((moment(&under) + moment(&over) - shape.centroid() * shape.volume()).length(), 0, 3e-5);
            assert_near(under.wetted_area + over.wetted_area, whole.wetted_area, 1e-4);
            assert_near(under.waterplane_area, over.waterplane_area, 1e-4);
            assert_near((under.buoyancy + down * (1000.0 * G * under.volume)).length(), 0, 0.05);
        }
    }

    #[test]
    fn faceted_shapes_agree_with_double_precision(seed: u64, far in prop::sample::select(vec![0.0, 1e4f32])) {
        let rng = &mut Rng::new(seed);
        for kind in 0..3 {
            let (shape, pose) = (random_shape(rng, kind), Pose::new((rng.direction() * far).to_f64(), rng.rotation()));
            let level = f64::from(rng.range(-0.5, 0.5));
            let found = immersion(
                &[with(FluidDef::default(), |fluid| fluid.position.y = pose.position.y + level)],
                &held(&shape, pose),
            );
            let Quat { x, y, z, w } = pose.rotation;
            let rotation = Quat::<f64>::new(x.into(), y.into(), z.into(), w.into()).normalized();
            let turned = corners(&shape.tessellate())
                .into_iter()
                .map(|triangle| triangle.map(|corner| rotation.rotate(corner.to_f64())));
            let truth = below(turned, Vec3::Y.to_f64(), level);
            assert_near(found.volume, truth.volume, 1e-5);
            assert_near(((found.center - pose.position) * f64::from(found.volume) - truth.moment).length(), 0, 1e-5);
            assert_near(found.wetted_area, truth.wetted_area, 2e-5);
            assert_near(found.waterplane_area, truth.waterplane_area, 2e-5);
        }
    }
}

#[test]
fn tilted_capsules_and_cylinders_agree_with_slicing() {
    let rng = &mut Rng::new(3);
    for case in 0..8 {
        let (r, h, level, is_capsule) = (rng.range(0.6, 1.0), rng.range(0.2, 1.0), rng.range(-0.7, 0.7), case % 2 == 0);
        let pose = Pose::new(Position::ORIGIN, rng.rotation());
        let shape = if is_capsule { Shape::capsule(r, h) } else { Shape::cylinder(r, h) }.unwrap();
        let inside = |point: Position| {
            let Vec3 { x, y, z } = pose.unapply(point);
            let past = (y.abs() - h).max(0.0);
            x * x + z * z + past * past < r * r && (is_capsule || past == 0.0)
        };
        let (volume, moment, waterplane) = sliced(inside, level.into());
        let found =
            immersion(&[with(FluidDef::default(), |fluid| fluid.position.y = level.into())], &held(&shape, pose));
        assert_near(found.volume, volume, 3e-3);
        assert_near((found.center * f64::from(found.volume) - moment).length(), 0, 3e-3);
        assert_near(found.waterplane_area, waterplane, 0.03);
    }
}

#[test]
fn round_shapes_that_are_upright_or_level_match_their_formulas() {
    let (ball, drum, pill) =
        (Shape::sphere(0.5).unwrap(), Shape::cylinder(0.5, 1.0).unwrap(), Shape::capsule(0.5, 1.0).unwrap());
    let lying = Quat::from_axis_angle(Vec3::Z, PI / 2.0);
    for h in [0.001, 0.2, 0.5, 0.9] {
        let angle = f32::acos(1.0 - 2.0 * h);
        let (cap, segment) = (PI * h * h * (1.5 - h) / 3.0, 0.25 * (angle - angle.sin() * angle.cos()));
        for (shape, rotation, bottom, volume, wetted) in [
            (&ball, lying, 0.5, cap, PI * h),
            (&pill, Quat::IDENTITY, 1.5, if h < 0.5 { cap } else { PI / 12.0 + PI * 0.25 * (h - 0.5) }, PI * h),
            (&pill, lying, 0.5, cap + 2.0 * segment, PI * h + 2.0 * angle),
            (&drum, Quat::IDENTITY, 1.0, PI * 0.25 * h, PI * (0.25 + h)),
            (&drum, lying, 0.5, 2.0 * segment, 2.0 * (segment + angle)),
        ] {
            let found = immersion(&lake(), &held(shape, Pose::new(at(f64::from(bottom - h)).position, rotation)));
            assert_near(found.volume, volume, 2e-6);
            assert_near(found.wetted_area, wetted, 2e-5);
        }
    }
}

#[test]
fn a_heeled_barge_has_the_righting_moment_of_the_wall_sided_formula() {
    let heeled = Pose::new(Position::ORIGIN, Quat::from_axis_angle(Vec3::X, 20f32.to_radians()));
    let found = immersion(&lake(), &solid(&barge(), 500.0, heeled));
    assert_near(found.volume, 6, 1e-5);
    assert_near(found.center.z, 0.1576, 1e-4);
    assert_near(found.buoyancy_torque.x, -9277, 9.0);
}

#[test]
fn wigleys_hull_displaces_what_its_formula_says() {
    let hull = mesh(&wigley());
    let [full, half] = [0.0, 0.3125].map(|y| immersion(&lake(), &held(&hull, at(y))));
    let heel = Quat::from_axis_angle(Vec3::X, 0.002);
    let heeled = immersion(&lake(), &held(&hull, Pose::new(Position::ORIGIN, heel)));
    for (value, truth) in [
        (full.volume, 2.7778),
        (full.waterplane_area, 6.667),
        (full.center.y as f32 + 0.625, 0.3906),
        (heel.unrotate(heeled.center.to_f32()).z / 0.002, 0.1371),
        (full.wetted_area, 14.879),
        (half.volume, 0.8681),
    ] {
        assert_near(value / truth, 1, 0.005);
    }
}

/// The barge with no deck, no shared vertices, ten triangles without area, and one that faces the wrong way.
fn shabby_barge(inside_out: bool) -> Shape {
    let mut triangles = corners(&barge().tessellate());
    triangles.retain(|triangle| triangle.iter().any(|corner| corner.y < 0.0));
    triangles.extend(
        (0..10)
            .map(|i| [triangles[i][0], triangles[i][1], triangles[i][0].lerp(triangles[i][1], 0.1 * i as f32)])
            .collect::<Vec<_>>(),
    );
    triangles[3].reverse();
    triangles.iter_mut().filter(|_| inside_out).for_each(|triangle| triangle.reverse());
    mesh(&(triangles.concat(), (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect()))
}

#[test]
fn an_unwelded_deckless_or_inside_out_mesh_floats_as_the_solid_does() {
    for inside_out in [false, true] {
        let body = FloatingBody::new(&shabby_barge(inside_out), at(0.3), barge().mass_properties(500.0));
        assert_near(Mover::World.last(&lake(), &body, 15.0).pose.position.y, 0, 0.001);
        assert_near(immersion(&lake(), &held(&body.shape, at(-5.0))).volume, 12, 1e-4);
    }
}

#[test]
fn every_level_of_detail_has_the_true_volume_and_centroid() {
    let rng = &mut Rng::new(4);
    for detail in [WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes] {
        for kind in 0..7 {
            let (shape, pose) = (random_shape(rng, kind), Pose::new(at(-9.0).position, rng.rotation()));
            let found = immersion(&lake(), &with(held(&shape, pose), |body| body.hydrodynamics.detail = detail));
            assert_near(found.volume, shape.volume(), 1e-4);
            assert_near((pose.unapply(found.center) - shape.centroid()).length(), 0, 1e-4);
        }
        let tilted = Pose::new(at(0.5).position, Quat::from_axis_angle(Vec3::X, 0.1));
        let rest = Mover::World.last(
            &lake(),
            &with(solid(&barge(), 300.0, tilted), |body| body.hydrodynamics.detail = detail),
            30.0,
        );
        assert_near(rest.pose.position.y, 0.2, 0.002);
        assert_near(rest.pose.rotation.x, 0, 0.002);
    }
}

#[test]
fn the_waterline_runs_around_the_waterplane() {
    let (body, mut length, mut area) = (held(&barge(), at(0.1)), 0.0, 0.0);
    let measure = |[from, to]: [Position; 2]| {
        assert_near(from.y, 0, 1e-6);
        (length, area) = (length + (to - from).length(), area + 0.5 * from.cross(to).y);
    };
    Water::default().waterline(&WaterStep::default(), &lake(), &body, measure).unwrap();
    assert_near(length, 16, 1e-5);
    assert_near(area, 12, 1e-5);
    assert_near(immersion(&lake(), &body).waterline_length, 16, 1e-5);
}

#[test]
fn bad_input_is_refused_by_name() {
    let refusal =
        |fluid: FluidDef, body: &FloatingBody| forces(&WaterStep::default(), &[fluid], body).unwrap_err().to_string();
    let (good, sheet) = (held(&barge(), at(0.0)), mesh(&(vec![Vec3::ZERO, Vec3::X, Vec3::ONE], vec![[0, 1, 2]])));
    assert!(
        refusal(FluidDef::default(), &held(&sheet, at(0.0))).contains("bodies[0]: the shape, a Mesh, encloses nothing")
    );
    assert!(refusal(FluidDef::default(), &held(&Shape::plane().unwrap(), at(0.0))).contains("encloses nothing"));
    assert!(refusal(FluidDef::default(), &with(good.clone(), |body| body.mass.inertia.yy = -1.0)).contains("inertia"));
    assert!(
        refusal(FluidDef::default(), &with(good.clone(), |body| body.hydrodynamics.lift = f32::NAN))
            .contains("lift is NaN")
    );
    for density in [0.0, -1.0, f32::NAN] {
        assert!(
            refusal(with(FluidDef::default(), |fluid| fluid.density = density), &good).contains("fluids[0]: density")
        );
    }
    assert!(WaterSurface::waves(&[Wave::new(0.6, 6.0, [1.0, 0.0]); 2]).unwrap_err().to_string().contains("fold over"));
    assert!(
        WaterSurface::waves(&[Wave::new(0.1, 6.0, [0.0; 2])]).unwrap_err().to_string().contains("waves[0]: direction")
    );
    assert!(
        WaterSurface::grid(&WaterGridDef::new([2, 1], 1.0, &[0.0, f32::NAN]))
            .unwrap_err()
            .to_string()
            .contains("heights[1] is NaN")
    );
}

#[test]
fn a_body_displaces_the_union_of_its_colliders_or_the_shape_that_it_is_given() {
    let (mut world, cube) = (world_with(&lake()), Shape::cuboid(Vec3::splat(0.5)).unwrap());
    let body = world.create_body(&BodyDef::new(BodyType::Dynamic, at(-5.0).position)).unwrap();
    for x in [-0.25, 0.25] {
        world
            .create_collider(body, &cube, &with(ColliderDef::default(), |def| def.transform.translation.x = x))
            .unwrap();
    }
    run(&mut world, 0.1);
    assert_near(world.immersion(body).unwrap().buoyancy.y, 14_715, 1.0);
    world.set_buoyancy(body, &with(BuoyancyDef::default(), |def| def.shape = Some(mesh(&cube.tessellate())))).unwrap();
    run(&mut world, 0.1);
    assert_near(world.immersion(body).unwrap().buoyancy.y, 9810, 1.0);
}
