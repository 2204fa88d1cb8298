//! Stacks, chains and bridges keep their shape under their own weight and under loads.

use super::*;

#[test]
fn a_stack_of_boards_keeps_its_height() {
    let mut figures = Figures::default();
    for ((count, side, thickness), hertz) in
        first_at_each_rate([(20, 1.0, 0.02), (50, 1.0, 0.02), (30, 0.3, 0.01), (30, 2.0, 0.05)])
    {
        let (mut scene, board) = (Scene::with_ground(), block(side, thickness, side));
        let lay = |index: usize| scene.add(dynamic(&board, point(0.0, (index as f32 + 0.5) * thickness, 0.0)));
        let boards: Vec<_> = (0..count).map(lay).collect();
        scene.pass(hertz, 10.0);
        let case = format!("{count} boards {side} m square and {thickness} m thick, {hertz} Hz");
        let height = count as f32 * thickness;
        figures.near(&case, "the height", scene.place(boards[count - 1]).y + thickness / 2.0, height, 0.1 * height);
    }
}

#[test]
fn a_jenga_tower_keeps_its_height() {
    let mut figures = Figures::default();
    for ((layers, scale), hertz) in first_at_each_rate([(18, 1.0), (18, 4.0), (10, 0.7)]) {
        let (mut scene, mut top) = (Scene::with_ground(), WORLD);
        let (piece, thickness) = (block(0.075 * scale, 0.015 * scale, 0.0245 * scale), 0.015 * scale);
        for layer in 0..layers {
            let heading = turn(Vec3::Y, 90.0 * (layer % 2) as f32);
            for aside in [-0.025, 0.0, 0.025] {
                let place = heading.rotate(v(0.0, (layer as f32 + 0.5) * thickness, aside * scale));
                top = scene.add(dynamic(&piece, place.to_f64()).turned(heading));
            }
        }
        scene.pass(hertz, 10.0);
        let (case, height) = (format!("{layers} layers at {scale} times life, {hertz} Hz"), layers as f32 * thickness);
        figures.near(&case, "the height", scene.place(top).y + thickness / 2.0, height, 0.1 * height);
    }
}

/// Four capsules that make a ring 0.24 m long, times the scale.
fn ring(scale: f32) -> Shape {
    let (side, end) = (capsule(0.02 * scale, 0.1 * scale), capsule(0.02 * scale, 0.05 * scale));
    let sides = [0.05, -0.05].map(|x| (side.clone(), Transform::at(Vec3::X * (x * scale))));
    let ends = [0.1, -0.1].map(|y| (end.clone(), Transform::new(Vec3::Y * (y * scale), turn(Vec3::Z, 90.0))));
    Shape::compound(&[sides, ends].concat()).unwrap()
}

/// Closed rings cannot part, so the chain stays as long as it was made.
#[test]
fn a_chain_of_rings_hangs_together() {
    let mut figures = Figures::default();
    for ((count, scale), hertz) in first_at_each_rate([(20, 1.0), (10, 0.5), (30, 3.0)]) {
        let (mut scene, mut last, ring, pitch) = (Scene::empty(), WORLD, ring(scale), 0.16 * scale);
        for index in 0..count {
            let make = if index == 0 { fixed } else { dynamic };
            let link = make(&ring, point(0.0, -pitch * index as f32, 0.0));
            last = scene.add(link.turned(turn(Vec3::Y, 90.0 * (index % 2) as f32)));
        }
        scene.pass(hertz, 5.0);
        let (case, length) = (format!("{count} rings at a pitch of {pitch} m, {hertz} Hz"), pitch * (count - 1) as f32);
        figures.near(&case, "the length", -scene.place(last).y, length, 0.049 * length);
    }
}

/// Hinged planks of 5 kg, 0.5 m apart and fixed at both ends, which slope by `end_slope` there. Gives its middle.
fn add_bridge(scene: &mut Scene, planks: usize, end_slope: f32, spring: Spring) -> Vec3 {
    let (mut last, mut edge, mut lowest) = (WORLD, Vec3::ZERO, 0f32);
    for index in 0..planks {
        let slope = Quat::from_axis_angle(Vec3::Z, end_slope * (2.0 * index as f32 / (planks - 1) as f32 - 1.0));
        let span = slope.rotate(Vec3::X * 0.5);
        let plank = scene.add(dynamic(&block(0.48, 0.05, 2.0), (edge + span * 0.5).to_f64()).turned(slope).mass(5.0));
        scene.hinge([last, plank], edge.to_f64(), |def| def.angular[0].drive.spring = spring);
        (last, edge, lowest) = (plank, edge + span, lowest.min(edge.y + span.y));
    }
    scene.hinge([last, WORLD], edge.to_f64(), |def| def.angular[0].drive.spring = spring);
    v(edge.x / 2.0, lowest, 0.0)
}

/// Lets a crate go with its centre 0.56 m above the deck.
fn add_crate(scene: &mut Scene, deck: Vec3, mass: f32) -> BodyId {
    scene.add(dynamic(&block(1.5, 1.0, 1.5), (deck + Vec3::Y * 0.56).to_f64()).mass(mass))
}

/// In seconds. Bridges are slow to run, so only the usual one is watched for long.
fn watch_time(planks: usize, hertz: f32) -> f32 {
    if planks == 20 && hertz == 60.0 { 10.0 } else { 3.0 }
}

#[test]
fn a_plank_bridge_carries_a_heavy_crate() {
    let mut figures = Figures::default();
    for ((planks, mass), hertz) in first_at_each_rate([(20, 500.0), (20, 2000.0), (10, 1000.0), (30, 200.0)]) {
        let mut scene = Scene::empty();
        let deck = add_bridge(&mut scene, planks, 0.15, Spring::default());
        let load = add_crate(&mut scene, deck, mass);
        scene.pass(hertz, watch_time(planks, hertz));
        let case = format!("{mass} kg on {planks} planks, {hertz} Hz");
        // A deck that does not stretch sags √(4/3) times as far in a V as in a parabola.
        let (height, expected) = (scene.place(load).y - deck.y, 0.525 + 0.155 * deck.y);
        figures.near(&case, "the height of its centre over the unloaded deck", height, expected, 0.05);
    }
}

/// A taut, level bridge has no height to give up, and the springs are at rest and can hold only microjoules.
#[test]
fn a_taut_bridge_does_not_throw_its_load() {
    let mut figures = Figures::default();
    for ((planks, mass), hertz) in first_at_each_rate([(20, 100.0), (10, 500.0), (14, 20.0)]) {
        for stiffness in [0.0, 0.001] {
            let mut scene = Scene::empty();
            let deck = add_bridge(&mut scene, planks, 0.0, Spring::force(stiffness, 0.0));
            let load = add_crate(&mut scene, deck, mass);
            let start = scene.place(load).y;
            let [rise] = scene.peaks(hertz, watch_time(planks, hertz), |scene| [scene.place(load).y - start]);
            let case = format!("{mass} kg on {planks} planks with springs of {stiffness} N·m/rad, {hertz} Hz");
            figures.at_most(&case, "the rise over its start", rise, 0.02);
        }
    }
}

/// The things on it put it in an island in which a few contacts may give more than the rest.
#[test]
fn a_slab_that_bears_many_things_is_not_pressed_through_a_light_stool() {
    let mut figures = Figures::default();
    for (things, mass) in [(0, 500.0), (18, 200.0), (28, 500.0)] {
        let mut scene = Scene::with_ground();
        let legs = [-0.04, 0.04]
            .into_iter()
            .flat_map(|x| [-0.04, 0.04].map(|z| (block(0.01, 0.05, 0.01), Transform::at(v(x, 0.025, z)))));
        let top = (block(0.1, 0.01, 0.1), Transform::at(v(0.0, 0.055, 0.0)));
        scene.add(dynamic(&Shape::compound(&Vec::from_iter(legs.chain([top]))).unwrap(), at(1.4, 0.0, 0.0)).mass(0.5));
        scene.add(fixed(&block(0.1, 0.06, 2.0), at(-1.4, 0.03, 0.0)));
        let slab = scene.add(dynamic(&block(3.0, 0.08, 1.0), at(0.0, 0.102, 0.0)).mass(mass));
        for thing in 0..things {
            scene.add(dynamic(&block(0.05, 0.05, 0.05), point(0.1 * thing as f32 - 1.35, 0.168, 0.0)));
        }
        let [sunk] = scene.peaks(60.0, 2.0, |scene| [0.06 - scene.state(slab).pose.apply(v(1.4, -0.04, 0.0)).y as f32]);
        figures.at_most(&format!("{things} things on {mass} kg"), "the depth in the stool", sunk, 0.015);
    }
}
