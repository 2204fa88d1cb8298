//! Wading, floating and swimming.

use super::*;

/// Of the default capsule, in m³.
const VOLUME: f32 = 0.452_389;

fn lake(things: impl IntoIterator<Item = Thing>, change: impl FnOnce(&mut FluidDef)) -> Scene {
    let (mut scene, mut def) = (Scene::empty(), FluidDef::default());
    change(&mut def);
    scene.create_fluid(&def).unwrap();
    things.into_iter().for_each(|thing| _ = scene.add(thing));
    scene
}

fn immersed(walker: &Walker) -> f32 {
    walker.scene.immersion(walker.state().body).unwrap().volume / VOLUME
}

#[test]
fn it_splashes_once_and_floats_by_its_density() {
    for (density, gravity_scale, mass) in [(900.0, 1.0, 80.0), (700.0, 2.0, 80.0), (900.0, 1.0, 20.0)] {
        let mut def = CharacterDef::new(at(0.0, 1.0, 0.0));
        (def.density, def.gravity_scale, def.mass) = (density, gravity_scale, mass);
        let (mut walker, mut events) = (Walker::described(lake([], |_| {}), &def), 0);
        let mut mean = 0.0;
        for step in 0..3600 {
            walker.walk(Vec3::ZERO, 1);
            events += walker.scene.events().water.len();
            mean += if step < 2400 { 0.0 } else { immersed(&walker) / 1200.0 };
        }
        assert!(events == 1 && walker.state().is_swimming);
        assert_near(mean, density / 1000.0, 0.01);
    }
}

#[test]
fn it_wades_in_swims_across_and_wades_out() {
    let bank = |side: f32| {
        let rotation = Quat::from_axis_angle(Vec3::Z, side * 0.35);
        fixed(&block(40.0, 2.0, 20.0), (rotation.rotate(-Vec3::Y) + Vec3::X * (side * 15.0)).to_f64()).turned(rotation)
    };
    let mut walker = Walker::new(lake([bank(-1.0), bank(1.0)], |_| {}), at(-17.0, 0.8, 0.0));
    let states = walker.walk(Vec3::X * 1.5, 1400);
    for state in &states[30..] {
        assert_near(state.velocity.x, 1.5, 0.1);
        match state.position.x.abs() {
            11.5.. => assert!(state.ground.is_some(), "{state:?}"),
            ..6.0 => assert!(state.is_swimming && (-2.2..-1.0).contains(&state.position.y), "{state:?}"),
            _ => {}
        }
    }
    assert!(walker.feet().y > 0.0 && !walker.state().is_swimming);
}

#[test]
fn it_dives_at_the_speed_that_it_asks_for_and_comes_up_by_itself() {
    let mut walker = Walker::new(lake([], |_| {}), at(0.0, -1.5, 0.0));
    assert_near(walker.walk(-Vec3::Y, 300)[299].position.y, -6.5, 0.2);
    walker.walk(Vec3::ZERO, 600);
    assert!(walker.feet().y > -2.5);
}

#[test]
fn a_current_carries_a_swimmer_but_not_one_who_wades() {
    for (depth, speed) in [(10.0, 1.0), (0.5, 0.0)] {
        let bed = fixed(&block(400.0, 2.0, 400.0), at(0.0, -1.0 - depth, 0.0));
        let mut walker = Walker::new(lake([bed], |def| def.current = Vec3::X), at(0.0, -depth.min(1.5), 0.0));
        assert_near(walker.walk(Vec3::ZERO, 1200)[1199].velocity.x, speed, 0.1 * speed + 1e-3);
    }
}

#[test]
fn one_that_is_immovable_or_does_not_fall_only_gives_events() {
    for immovable in [false, true] {
        let mut def = CharacterDef::new(at(0.0, 0.5, 0.0));
        (def.immovable, def.gravity_scale) = (immovable, 0.0);
        let (mut walker, mut events) = (Walker::described(lake([], |_| {}), &def), 0);
        for _ in 0..60 {
            walker.walk(Vec3::Y * -4.0, 1);
            events += walker.scene.events().water.len();
        }
        assert_near(walker.feet().y, -3.5, 1e-3);
        assert_near(immersed(&walker), 1.0, 1e-3);
        assert_eq!(events, 1);
    }
}

#[test]
fn pushing_its_cargo_does_not_sail_a_boat() {
    for immovable in [false, true] {
        let mut scene = lake([dynamic(&block(0.8, 0.8, 0.8), at(0.8, 0.97, 0.0)).mass(20.0)], |_| {});
        let boat = scene.add(dynamic(&block(5.0, 0.6, 2.0), at(0.0, 0.27, 0.0)).mass(300.0));
        let (mut rail, mut def) = (ColliderDef::default(), CharacterDef::new(at(0.0, 0.57, 0.0)));
        (rail.transform, rail.density, def.immovable) = (Transform::at(v(1.3, 0.8, 0.0)), 1.0, immovable);
        scene.create_collider(boat, &block(0.1, 1.0, 2.0), &rail).unwrap();
        let mut walker = Walker::described(scene, &def);
        walker.walk(Vec3::X * 1.5, 1200);
        assert_near(walker.scene.position(boat).x, 0.0, 0.3);
    }
}
