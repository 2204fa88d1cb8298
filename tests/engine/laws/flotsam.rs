//! Things float as their true shapes do, however they were put together and however light they are.

use super::*;
use crate::testing::{Rng, quilt};

fn add_water(scene: &mut Scene, waves: &[Wave]) {
    let mut sea = FluidDef::default();
    if !waves.is_empty() {
        sea.surface = WaterSurface::waves(waves).unwrap();
    }
    scene.create_fluid(&sea).unwrap();
}

/// In still water, at this instant.
fn immersion_of(shape: &Shape, pose: Pose, velocity: Vec3) -> Immersion {
    let (mut body, mut results) =
        (FloatingBody::new(shape, pose, cube().mass_properties(500.0)), [Immersion::default()]);
    (body.linear_velocity, body.hydrodynamics.added_mass) = (velocity, 0.0);
    Water::default().forces(&WaterStep::default(), &[FluidDef::default()], &[body], &mut results).unwrap();
    results[0]
}

/// One mesh of all the parts, with those turned inward for which `is_inward` holds.
fn soup(parts: &[(Shape, Transform)], is_inward: impl Fn(usize) -> bool) -> Shape {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (index, (shape, place)) in parts.iter().enumerate() {
        let ((own, faces), first) = (shape.tessellate(), vertices.len() as u32);
        vertices.extend(own.iter().map(|&vertex| place.apply(vertex)));
        triangles.extend(
            faces.iter().map(|&[a, b, c]| if is_inward(index) { [c, b, a] } else { [a, b, c] }.map(|i| first + i)),
        );
    }
    Shape::mesh(&vertices, &triangles).unwrap()
}

#[test]
fn boxes_that_overlap_or_abut_float_and_drag_as_one() {
    let (mut figures, rng) = (Figures::default(), &mut Rng::new(1));
    for (shift, frame) in
        [5.0, 10.0, 0.0, 2.5].into_iter().flat_map(|shift| [Quat::IDENTITY, rng.rotation()].map(|it| (shift, it)))
    {
        let parts = [-0.5, 0.5]
            .map(|side| (block(10.0, 2.0, 2.0), Transform::new(frame.rotate(Vec3::X * (side * shift)), frame)));
        let whole = immersion_of(&block(10.0 + shift, 2.0, 2.0), Pose::IDENTITY, v(3.0, -0.5, 0.0));
        let makes = [
            Shape::compound(&parts).unwrap(),
            soup(&parts, |_| false),
            soup(&parts, |part| part == 0),
            soup(&parts, |part| part == 1),
        ];
        for (make, shape) in makes.iter().enumerate() {
            let found = immersion_of(shape, Pose::new(Position::ORIGIN, frame.inverse()), v(3.0, -0.5, 0.0));
            let case = format!("make {make}, {shift} m apart, turned {}", frame != Quat::IDENTITY);
            figures.near(&case, "the volume", found.volume, 2.0 * (10.0 + shift), 0.005);
            figures.near(&case, "the wetted area", found.wetted_area, whole.wetted_area, 0.02);
            figures.near(&case, "the waterline", found.waterline_length, whole.waterline_length, 0.02);
            if frame == Quat::IDENTITY {
                figures.near(&case, "the drag", found.force.x / whole.force.x, 1.0, 0.01);
            }
        }
    }
}

#[test]
fn parts_in_a_heap_displace_their_union() {
    let mut figures = Figures::default();
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let rock = Shape::hull(&[(); 12].map(|()| rng.direction() * 0.6)).unwrap();
        let kinds = [block(1.2, 0.4, 0.6), rock, cube(), ball(0.4), capsule(0.2, 0.5), cylinder(0.3, 0.4)];
        // Even seeds keep to a lattice, so that faces and edges coincide.
        let place = |rng: &mut Rng| match seed % 2 {
            0 => Transform::at(Vec3::from([(); 3].map(|()| 0.2 * rng.below(5) as f32 - 0.4))),
            _ => Transform::new(rng.in_cube(0.5), rng.rotation()),
        };
        let parts: Vec<_> =
            (0..6).map(|_| (kinds[rng.below(if seed < 6 { 3 } else { 6 })].clone(), place(rng))).collect();
        let (heap, level) = (Shape::compound(&parts).unwrap(), rng.range(-0.3, 0.6));
        let (bounds, points) = (heap.bounds(), 60_000);
        let is_wet = |point: Vec3| {
            let probe = Query::overlap(QueryShape::Sphere { radius: 0.0 }, Pose::at(point.to_f64()));
            point.y < level && heap.query(&Pose::IDENTITY, &probe).unwrap().is_some()
        };
        // Roberts' sequence fills a box evenly.
        let sample = |i: u32| {
            Vec3::from(
                [0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902]
                    .map(|it: f64| (f64::from(i) * it).fract() as f32),
            )
        };
        let size = bounds.max - bounds.min;
        let wet = (0..points).filter(|&i| is_wet(bounds.min + sample(i).scaled(size))).count();
        let truth = size.x * size.y * size.z * wet as f32 / points as f32;
        for (name, shape) in [("compound", heap.clone()), ("mesh", soup(&parts, |part| part % 3 == 0))] {
            let found = immersion_of(&shape, Pose::at(point(0.0, -level, 0.0)), Vec3::ZERO);
            figures.near(&format!("{name} {seed}"), "the share of the volume", found.volume / truth, 1.0, 0.015);
        }
    }
}

#[test]
fn a_hull_floats_alike_if_mirrored_repeated_or_two_sided() {
    let mut figures = Figures::default();
    let (vertices, closed) = block(4.0, 1.0, 2.0).tessellate();
    let open: Vec<_> =
        closed.iter().copied().filter(|face| face.iter().any(|&i| vertices[i as usize].y < 0.0)).collect();
    for (name, faces) in [("closed", closed), ("open", open)] {
        let backs: Vec<_> = faces.iter().map(|&[a, b, c]| [c, b, a]).collect();
        // A box that is mirrored in x is the same box, with other diagonals.
        let across = |i: u32| {
            vertices.iter().position(|&it| it == vertices[i as usize].scaled(v(-1.0, 1.0, 1.0))).unwrap() as u32
        };
        let mirrored: Vec<_> = faces.iter().map(|face| face.map(across)).collect();
        for (kind, second) in
            [("repeated", &faces), ("two-sided", &backs), ("two-sided with other diagonals", &mirrored)]
        {
            let found = immersion_of(
                &Shape::mesh(&vertices, &[&faces[..], second].concat()).unwrap(),
                Pose::IDENTITY,
                Vec3::ZERO,
            );
            figures.near(&format!("{name}, {kind}"), "the volume", found.volume, 4.0, 1e-3);
        }
    }
    let hulls = [-2.0, 2.0].map(|z| (block(5.0, 1.0, 1.0), Transform::at(Vec3::Z * z)));
    figures.near(
        "a catamaran",
        "the volume",
        immersion_of(&soup(&hulls, |part| part == 1), Pose::IDENTITY, Vec3::ZERO).volume,
        5.0,
        1e-3,
    );
}

/// A deckless hull along x with its keel at y = 0. The greater the `fineness`, the nearer its sections are to a V.
fn ship(length: f32, beam: f32, depth: f32, fineness: f32) -> Shape {
    let (vertices, triangles) = quilt([24, 24], |station, girth| {
        let (along, across) = (station / 12.0 - 1.0, girth / 12.0 - 1.0);
        let fullness = 1.0 - if along > 0.0 { along * along } else { 0.4 * along * along };
        v(
            0.5 * length * along,
            depth * across * across,
            0.5 * beam * fullness * across.abs().powf(fineness).copysign(across),
        )
    });
    Shape::mesh(&vertices, &triangles).unwrap()
}

#[test]
fn every_level_of_detail_keeps_a_ships_buoyancy_and_metacentric_heights() {
    let mut figures = Figures::default();
    let twins = [-3.0, 3.0].map(|z| (ship(12.0, 1.5, 1.5, 0.8), Transform::at(Vec3::Z * z)));
    let fleet = [
        (ship(150.0, 19.0, 12.0, 0.6), 5.5),
        (ship(9.0, 3.0, 1.4, 1.3), 0.6),
        (soup(&twins, |_| false), 0.7),
        (ship(60.0, 12.0, 5.0, 0.2), 3.9),
    ];
    // Some tools have z up.
    for ((index, (hull, draft)), frame) in fleet
        .iter()
        .enumerate()
        .flat_map(|it| [Quat::IDENTITY, turn(Vec3::X, 90.0) * turn(Vec3::Y, 30.0)].map(|frame| (it, frame)))
    {
        let shape = soup(&[(hull.clone(), Transform::new(Vec3::ZERO, frame))], |_| false);
        let upright = Pose::new(point(0.0, -draft, 0.0), frame.inverse());
        let truth = immersion_of(&shape, upright, Vec3::ZERO);
        let measure = |detail: WaterDetail, tilt: Quat| {
            let mass = MassProperties { mass: 1000.0 * truth.volume, ..cube().mass_properties(1.0) };
            let mut body = FloatingBody::new(
                &shape,
                Pose::new(tilt.rotate(upright.position.to_f32()).to_f64(), tilt * upright.rotation),
                mass,
            );
            let mut results = [truth];
            body.hydrodynamics.detail = detail;
            // Sinks it to its own displacement.
            for _ in 0..12 {
                Water::default()
                    .forces(&WaterStep::default(), &[FluidDef::default()], &[body.clone()], &mut results)
                    .unwrap();
                body.pose.position.y += f64::from((results[0].volume - truth.volume) / truth.waterplane_area);
            }
            body.pose.unapply(results[0].center)
        };
        // The centre of buoyancy moves by the metacentric radius for each radian.
        let radii = |detail| {
            [(Vec3::X, 1.0), (Vec3::Z, 0.1)].map(|(axis, angle)| {
                (measure(detail, turn(axis, angle)) - measure(detail, turn(axis, -angle))).length()
            })
        };
        for detail in [WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes] {
            let case = format!("ship {index} as {detail:?}, turned {}", frame != Quat::IDENTITY);
            figures.at_most(
                &case,
                "the error of the centre",
                (measure(detail, Quat::IDENTITY) - upright.unapply(truth.center)).length(),
                0.005 * draft,
            );
            for (name, (own, exact)) in
                ["heel", "trim"].into_iter().zip(radii(detail).into_iter().zip(radii(WaterDetail::Exact)))
            {
                figures.near(&case, &format!("the share of the metacentric radius in {name}"), own / exact, 1.0, 0.025);
            }
        }
    }
}

#[test]
fn a_tender_destroyer_stays_upright_at_every_level_of_detail() {
    let (mut figures, hull) = (Figures::default(), ship(150.0, 19.0, 12.0, 0.6));
    let [level, heeled] =
        [0.0, 1.0].map(|heel| Pose::new(turn(Vec3::X, heel).rotate(Vec3::Y * -5.5).to_f64(), turn(Vec3::X, heel)));
    let [upright, tilted] = [level, heeled].map(|pose| immersion_of(&hull, pose, Vec3::ZERO));
    let buoyancy = level.unapply(upright.center);
    let metacentre = buoyancy + Vec3::Y * (heeled.unapply(tilted.center).z.abs() / 1f32.to_radians());
    for detail in [WaterDetail::Exact, WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes] {
        let (mut scene, mut def, mut floating) =
            (Scene::empty(), BodyDef::new(BodyType::Dynamic, Position::ORIGIN), BuoyancyDef::default());
        add_water(&mut scene, &[]);
        let mass = 1000.0 * upright.volume;
        (def.state.pose, def.mass.mass, def.mass.center) = (heeled, Some(mass), Some(metacentre - Vec3::Y * 0.8));
        def.mass.inertia = Some(Sym3::from_diagonal(v(50.0, 1400.0, 1400.0) * mass));
        let body = scene.create_body(&def).unwrap();
        (floating.shape, floating.hydrodynamics.detail) = (Some(hull.clone()), detail);
        scene.set_buoyancy(body, &floating).unwrap();
        let [heel, sinkage] = scene.peaks(30.0, 60.0, |scene| {
            let pose = scene.state(body).pose;
            [pose.rotation.rotate(Vec3::Y).z.abs().asin().to_degrees(), (pose.position.y as f32 + 5.5).abs()]
        });
        figures.at_most(&format!("{detail:?}"), "the heel", heel, 1.05);
        figures.at_most(&format!("{detail:?}"), "the change of draft", sinkage, 0.03);
    }
}

/// The water turns at about 1 rad/s. A thin stick also rolls, as the water slips under it at up to 0.15 m/s.
#[test]
fn sticks_ride_a_swell() {
    let mut figures = Figures::default();
    let mut swell = Wave::new(0.3, 8.0, [1.0, 0.0]);
    swell.sharpness = 0.5;
    let sticks = [
        cylinder(0.025, 1.0),
        cylinder(0.005, 1.0),
        capsule(0.002, 1.0),
        block(0.01, 2.0, 0.01),
        block(0.1, 2.0, 0.004),
    ];
    for ((stick, density), hertz) in sticks
        .iter()
        .flat_map(|it| [20.0, 200.0, 800.0].map(|density| (it, density)))
        .flat_map(|it| [(it, 30.0), (it, 60.0)])
    {
        let mut scene = Scene::empty();
        add_water(&mut scene, &[swell]);
        let lay = |i: u8| {
            let lying = dynamic(stick, point(i.into(), 0.3, 20.0 * f32::from(i)))
                .turned(turn(Vec3::Y, 35.0 * f32::from(i)) * turn(Vec3::Z, 90.0));
            scene.add(lying.with_collider(|it| it.density = density))
        };
        let bodies: Vec<_> = (0..4).map(lay).collect();
        scene.pass(hertz, 6.0);
        let [spin] =
            scene.peaks(hertz, 6.0, |scene| [bodies.iter().map(|&body| scene.spin(body).length()).fold(0.0, f32::max)]);
        figures.at_most(
            &format!("{:?} {:?} of {density} kg/m³, {hertz} Hz", stick.kind(), stick.bounds().max.to_array()),
            "the spin",
            spin,
            (0.15 / stick.bounds().max.z).max(20.0),
        );
    }
}

#[test]
fn a_light_slab_sleeps_at_its_own_draft() {
    let mut figures = Figures::default();
    for (density, hertz) in at_each_rate([1.0, 1.5, 2.0, 3.0, 5.0, 15.0, 25.0, 35.0, 40.0, 60.0, 300.0]) {
        for (height, tilt) in [(2.5, 0.0), (0.7, 0.0), (1.5, 20.0)] {
            let mut scene = Scene::empty();
            add_water(&mut scene, &[]);
            let slab = dynamic(&block(2.0, 0.1, 1.0), point(0.0, height, 0.0)).turned(turn(Vec3::Z, tilt));
            let body = scene.add(slab.with_collider(|it| it.density = density));
            scene.pass(hertz, 0.75);
            let [energy] =
                scene.peaks(hertz, 60.0, |scene| [scene.place(body).y + scene.speed(body).powi(2) / (2.0 * 9.81)]);
            let case = format!("{density} kg/m³ from {height} m at {tilt}°, {hertz} Hz");
            figures.at_most(&case, "the energy, as a height", energy, height);
            figures.near(
                &case,
                "the mass displaced over its own",
                (0.05 - scene.place(body).y) / (1e-4 * density),
                1.0,
                0.1,
            );
            figures.at_most(&case, "being awake", (scene.awake(body) && tilt == 0.0).into(), 0.0);
        }
    }
}
