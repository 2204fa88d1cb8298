//! How one body moves in still water.

use super::*;
use crate::testing::Rng;

fn undamped(body: FloatingBody) -> FloatingBody {
    with(body, |body| body.hydrodynamics = Hydrodynamics::NONE)
}

/// The mean period in steps, and the height of each crest, of a signal that swings about zero.
fn oscillation(signal: &[f64]) -> (f64, Vec<f64>) {
    let rising = signal.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> = rising.map(|(pair, i)| f64::from(i) + pair[0] / (pair[0] - pair[1])).collect();
    let period = (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
    // A crest lies between steps; the samples on either side give the sine's phase.
    let crest = |three: &[f64]| three[1].hypot((three[2] - three[0]) / (2.0 * (std::f64::consts::TAU / period).sin()));
    (period, signal.windows(3).filter(|three| three[1] > three[0] && three[1] >= three[2]).map(crest).collect())
}

#[test]
fn a_barge_and_a_ball_settle_at_their_drafts() {
    for shape in [barge(), as_hull(&barge()), as_mesh(&barge())] {
        assert_near(0.5 - Mover::World.last(&lake(), &solid(&shape, 500.0, at(1.0)), 15.0).pose.position.y, 0.5, 0.001);
    }
    let ball = solid(&Shape::sphere(0.5).unwrap(), 250.0, at(1.0));
    assert_near(0.5 - Mover::World.last(&lake(), &ball, 15.0).pose.position.y, 0.3264, 0.001);
}

#[test]
fn a_barge_rolls_and_heaves_at_its_natural_periods_and_keeps_its_energy() {
    let heel = Pose::new(Position::ORIGIN, Quat::from_axis_angle(Vec3::X, 2f32.to_radians()));
    let roll: fn(&BodyState) -> f64 = |state| state.pose.rotation.to_rotation_vector().x.into();
    let heave: fn(&BodyState) -> f64 = |state| state.pose.position.y;
    for (pose, signal, amplitude, natural) in [(heel, roll, 2f64.to_radians(), 2.006), (at(-0.05), heave, 0.05, 1.419)]
    {
        for (mover, rate) in MOVERS.into_iter().flat_map(|mover| [30.0, 60.0, 240.0].map(|rate| (mover, rate))) {
            let states = mover.simulate(&lake(), &undamped(solid(&barge(), 500.0, pose)), rate, 20.5 * natural);
            let (period, crests) = oscillation(&states.iter().map(signal).collect::<Vec<_>>());
            assert_near(period / f64::from(rate * natural), 1, 0.01);
            assert!(
                crests.len() >= 20 && crests.iter().all(|crest| (0.95..1.01).contains(&(crest / amplitude))),
                "{mover:?} {rate} {crests:?}"
            );
        }
    }
}

#[test]
fn a_bob_too_quick_for_the_step_keeps_its_energy_too() {
    let raft = Shape::cuboid(Vec3::new(1.0, 0.5, 1.0)).unwrap();
    for (mover, density) in MOVERS.into_iter().flat_map(|mover| [1.0, 10.0, 40.0].map(|density| (mover, density))) {
        let (draft, rest) = (f64::from(density) / 1000.0, 0.5 - f64::from(density) / 1000.0);
        let states = mover.simulate(&lake(), &undamped(solid(&raft, density, at(rest - 0.2 * draft))), 30.0, 20.0);
        let speed = |states: &[BodyState]| states.iter().map(|state| state.linear_velocity.y.abs()).fold(0.0, f32::max);
        let natural = 0.2 * draft * (f64::from(G) / draft).sqrt();
        assert_near(f64::from(speed(&states[..100])) / natural, 1, 0.2 + f64::from(density < 20.0));
        assert_near(speed(&states[500..]) / speed(&states[..100]), 1, 0.05);
    }
}

#[test]
fn added_mass_limits_how_fast_a_light_ball_starts_to_rise() {
    for (mover, (density, acceleration)) in
        MOVERS.into_iter().flat_map(|mover| [(100.0, 14.72), (10.0, 19.04)].map(|case| (mover, case)))
    {
        let mut ball = undamped(solid(&Shape::sphere(0.25).unwrap(), density, at(-5.0)));
        ball.hydrodynamics.added_mass = 1.0;
        assert_near(mover.last(&lake(), &ball, 0.5).linear_velocity.y / 0.5 / acceleration, 1, 0.02);
    }
}

#[test]
fn a_light_ball_that_is_dropped_stays_below_its_start_and_settles() {
    for (mover, rate) in MOVERS.into_iter().flat_map(|mover| [30.0, 60.0].map(|rate| (mover, rate))) {
        let states = mover.simulate(&lake(), &solid(&Shape::sphere(0.25).unwrap(), 10.0, at(2.0)), rate, 8.0);
        assert!(states.iter().all(|state| state.pose.position.y < 2.0));
        assert_near(0.25 - states[states.len() - 1].pose.position.y, 0.0295, 0.001);
    }
}

fn assorted_shapes() -> [Shape; 5] {
    let cuboid = |x, y, z| Shape::cuboid(Vec3::new(x, y, z));
    [
        cuboid(0.5, 0.5, 0.5),
        cuboid(1.0, 0.02, 0.2),
        cuboid(0.02, 0.015, 0.01),
        Shape::sphere(0.25),
        Shape::cylinder(0.2, 0.6),
    ]
    .map(Result::unwrap)
}

#[test]
fn any_density_comes_to_its_balance_at_30_hz() {
    let rng = &mut Rng::new(1);
    for (shape, density) in assorted_shapes()
        .iter()
        .flat_map(|shape| [1.0, 10.0, 100.0, 700.0, 1500.0, 20_000.0].map(|density| (shape, density)))
    {
        for (mover, start) in [(Mover::World, 2.0), (Mover::Host, 2.0), (Mover::World, -2.0)] {
            let mut body = solid(shape, density, Pose::new(at(start).position, rng.rotation()));
            body.angular_velocity = rng.in_cube(2.0);
            let states = mover.simulate(&lake(), &body, 30.0, 20.0);
            let (case, end) = (format!("{shape:?} {density} {mover:?} {start}"), states[states.len() - 1]);
            let highest = states.iter().map(|state| state.pose.position.y).fold(f64::MIN, f64::max);
            assert!(highest < 2.0, "{case}: rose to {highest}");
            if density < 1000.0 {
                let weight = immersion(&lake(), &solid(shape, density, end.pose)).volume * 1000.0;
                assert!(
                    (weight / body.mass.mass - 1.0).abs() < 0.01
                        && end.linear_velocity.y.abs() < 0.01
                        && end.linear_velocity.length() < 0.1,
                    "{case}: {weight} {end:?}"
                );
            } else {
                let terminal =
                    (2.0 * G * (density / 1000.0 - 1.0) * 2.0 * shape.bounds().half_extents().length() / 0.5).sqrt();
                assert!(end.linear_velocity.y < 0.0 && end.linear_velocity.length() < terminal, "{case}: {end:?}");
            }
        }
    }
}

#[test]
fn buoyancy_alone_never_throws_a_body_higher_than_it_fell_from() {
    let rng = &mut Rng::new(2);
    for (shape, density) in
        assorted_shapes().iter().flat_map(|shape| [1.0, 10.0, 100.0, 400.0].map(|density| (shape, density)))
    {
        for mover in MOVERS {
            let body = undamped(solid(shape, density, Pose::new(at(2.0).position, rng.rotation())));
            let highest = mover
                .simulate(&lake(), &body, 30.0, 20.0)
                .iter()
                .map(|state| state.pose.position.y)
                .fold(0.0, f64::max);
            assert!(highest < 2.2, "{shape:?} {density} {mover:?}: rose to {highest}");
        }
    }
}

#[test]
fn a_flat_stone_sinks_more_slowly_than_one_on_edge() {
    let stone = Shape::cuboid(Vec3::new(0.2, 0.02, 0.2)).unwrap();
    let speed = |angle: f32| {
        let pose = Pose::new(at(-1.0).position, Quat::from_axis_angle(Vec3::X, angle.to_radians()));
        -Mover::World.last(&lake(), &solid(&stone, 2500.0, pose), 1.5).linear_velocity.y
    };
    // The terminal speed of a plate whose drag coefficient is 1.17.
    assert_near(speed(0.0) / (2.0 * G * 0.04 * 1.5 / 1.17).sqrt(), 1, 0.03);
    assert!(speed(90.0) > 2.5 * speed(0.0));
}

#[test]
fn a_speck_sinks_in_honey_by_stokes_law() {
    let honey = [with(FluidDef::default(), |fluid| fluid.viscosity = 10.0)];
    let speed =
        -Mover::World.last(&honey, &solid(&Shape::sphere(0.002).unwrap(), 8000.0, at(-1.0)), 1.0).linear_velocity.y;
    assert_near(speed / (2.0 / 9.0 * 7000.0 * G * 0.002 * 0.002 / 10.0), 1, 0.03);
}

#[test]
fn a_keel_resists_leeway_and_lifts_when_under_way() {
    let keel = (Shape::cuboid(Vec3::new(1.5, 0.75, 0.02)).unwrap(), Transform::at(Vec3::Y * -1.25));
    let yacht = Shape::compound(&[(barge(), Transform::IDENTITY), keel]).unwrap();
    let side_force = |shape: &Shape, ahead: f32, lift: f32| {
        let mut body = with(solid(shape, 500.0, at(0.0)), |body| body.linear_velocity = Vec3::new(ahead, 0.0, 0.3));
        (body.hydrodynamics.added_mass, body.hydrodynamics.lift) = (0.0, lift);
        -immersion(&lake(), &body).force.z
    };
    assert!(side_force(&yacht, 0.0, 1.0) > 2.0 * side_force(&barge(), 0.0, 1.0));
    // Half the density times the speed, the leeway, and 7.5 m² of sides.
    assert_near(side_force(&yacht, 4.0, 1.0) - side_force(&yacht, 4.0, 0.0), 500.0 * 4.0 * 0.3 * 7.5, 50.0);
}

#[test]
fn slamming_shares_a_plates_momentum_with_the_water() {
    let plate = Shape::cylinder(1.0, 0.1).unwrap();
    let speed_after = |slamming: f32| {
        let mut body = with(undamped(solid(&plate, 2000.0, at(0.11))), |body| body.linear_velocity.y = -10.0);
        (body.hydrodynamics.slamming, body.hydrodynamics.added_mass) = (slamming, 1.0);
        -Mover::World.simulate(&lake(), &body, 240.0, 0.0125)[2].linear_velocity.y
    };
    // A floating disc carries 4/3 ρ r³ of water.
    let mass = plate.mass_properties(2000.0).mass;
    assert_near(speed_after(1.0), 10.0 * mass / (mass + 1333.0), 0.6);
    assert_near(speed_after(0.0), 10, 0.2);
}

#[test]
fn each_effect_slows_a_body_only_when_it_is_on() {
    let speeds = |hydrodynamics: Hydrodynamics| {
        let mut body = with(solid(&Shape::cuboid(Vec3::splat(0.5)).unwrap(), 1000.0, at(-5.0)), |body| {
            body.hydrodynamics = hydrodynamics
        });
        (body.linear_velocity, body.angular_velocity) = (Vec3::new(2.0, 0.0, 1.0), Vec3::Y);
        let end = Mover::Host.last(&lake(), &body, 1.0);
        end.linear_velocity.length_squared() + end.angular_velocity.length_squared() / 6.0
    };
    assert_near(speeds(Hydrodynamics::NONE), 5.0 + 1.0 / 6.0, 1e-4);
    let switches: [fn(&mut Hydrodynamics); 4] =
        [|h| h.drag = 1.0, |h| h.lift = 1.0, |h| h.friction = 1.0, |h| h.angular_damping = 1.0];
    for switch in switches {
        assert!(speeds(with(Hydrodynamics::NONE, switch)) < 5.14);
    }
}

#[test]
fn extreme_but_allowed_input_gives_finite_forces() {
    let rng = &mut Rng::new(3);
    let power = |rng: &mut Rng, low: f32, high: f32| 10f32.powf(rng.range(low, high));
    for case in 0..400 {
        let size = power(rng, -4.0, 5.0);
        let shape = if case % 2 == 0 {
            Shape::cuboid(Vec3::new(size, size * power(rng, -0.9, 0.9), size))
        } else {
            Shape::capsule(size, size)
        };
        let mut body = held(&shape.unwrap(), Pose::new(rng.in_cube(size).to_f64(), rng.rotation()));
        (body.mass.mass, body.mass.inertia) = (
            power(rng, -11.0, 14.0),
            Sym3::from_diagonal([(); 3].map(|()| power(rng, -3.0, 3.0)).into()) * power(rng, -12.0, 12.0),
        );
        [body.linear_velocity, body.angular_velocity] = [(); 2].map(|()| rng.direction() * power(rng, -9.0, 5.9));
        body.force = rng.direction() * power(rng, -9.0, 17.0);
        body.hydrodynamics.detail = if size > 1.0 { WaterDetail::Probes } else { WaterDetail::Exact };
        let mut fluid = if case % 3 == 0 && size > 1.0 { choppy_sea() } else { FluidDef::default() };
        (fluid.density, fluid.viscosity) = (power(rng, -5.0, 5.0), power(rng, -9.0, 8.0) * (case % 5) as f32);
        let step = with(WaterStep::default(), |step| {
            (step.dt, step.gravity) = (power(rng, -8.0, 0.9), rng.direction() * (case % 7) as f32 * G)
        });
        let found = forces(&step, &[fluid], &body).unwrap();
        assert!(
            found.force.is_finite() && found.torque.is_finite() && found.center.length().is_finite(),
            "{body:?} {found:?}"
        );
    }
}
